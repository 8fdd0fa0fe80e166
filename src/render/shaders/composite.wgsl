@group(0) @binding(0) var image: texture_2d<f32>;
@group(0) @binding(1) var linear: sampler;
@group(0) @binding(2) var<uniform> target_size: vec2f;

struct PicturePoint {
  @builtin(position) position: vec4f,
  @location(0) @interpolate(linear) uv: vec2f,
}

// One triangle that covers the target.
@vertex
fn picture_vertex(@builtin(vertex_index) vertex: u32) -> PicturePoint {
  let uv = vec2f(f32(vertex & 1u), f32(vertex >> 1u)) * 2.0;
  return PicturePoint(vec4f(2.0 * uv.x - 1.0, 1.0 - 2.0 * uv.y, 0.0, 1.0), uv);
}

@fragment
fn picture_fragment(point: PicturePoint) -> @location(0) vec4f {
  return vec4f(textureSample(image, linear, point.uv).rgb, 1.0);
}

struct OverlayPoint {
  @builtin(position) position: vec4f,
  @location(0) @interpolate(linear) uv: vec2f,
  @location(1) @interpolate(linear) color: vec4f,
}

@vertex
fn overlay_vertex(@location(0) pixel: vec2f, @location(1) uv: vec2f, @location(2) color: vec4f) -> OverlayPoint {
  let clip = pixel / target_size * 2.0 - 1.0;
  return OverlayPoint(vec4f(clip.x, -clip.y, 0.0, 1.0), uv, vec4f(color.rgb * color.a, color.a));
}

@fragment
fn overlay_fragment(point: OverlayPoint) -> @location(0) vec4f {
  return textureSample(image, linear, point.uv) * point.color;
}
