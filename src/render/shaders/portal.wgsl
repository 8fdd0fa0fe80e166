// Draws a portal's window into the G-buffer.

@group(0) @binding(0) var<uniform> portal: PortalCorners;

struct WindowPoint {
  @builtin(position) position: vec4f,
  @location(0) place: vec2f,  // From -1 to 1.
}

@vertex
fn window_vertex(@builtin(vertex_index) vertex: u32) -> WindowPoint {
  let corner = (0xe24u >> (2u * vertex)) & 3u;
  return WindowPoint(portal.corners[corner], vec2f(vec2i(vec2u(corner + 1u, corner) & vec2u(2u))) - 1.0);
}

@fragment
fn window_fragment(point: WindowPoint) -> @location(0) vec2u {
  let edges = exp(40.0 * (abs(point.place) - 0.99));
  return portal_surface(saturate(edges.x + edges.y));
}
