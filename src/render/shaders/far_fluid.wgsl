// Draws the sea, the lakes and the rivers of nets.

@group(0) @binding(0) var<uniform> view: FluidView;
@group(0) @binding(1) var<uniform> far: FarView;
@group(0) @binding(2) var<storage, read> quads: array<NetFluidQuad>;
@group(0) @binding(3) var<storage, read> pool: array<u32>;

const overlap_cells = 0.02;  // Closes the pinholes at T-junctions.

struct FluidPoint {
  @builtin(position) position: vec4f,
  @location(0) @interpolate(flat) entry: u32,
}

@vertex
fn fluid_vertex(@builtin(vertex_index) vertex: u32) -> FluidPoint {
  let quad = quads[vertex / 6u];
  let lod = quad.word >> 27u;
  let word = quad.word & 0x7ffffffu;
  let corner = (0xe24u >> (2u * (vertex % 6u))) & 3u;
  let is_far = vec2<bool>(corner >= 2u, corner == 1u || corner == 2u);
  let rectangle = vec4i((vec4u(pool[word]) >> vec4u(0u, 8u, 16u, 24u)) & vec4u(255u));
  let whole = quad.origin.xz + (select(rectangle.xy, rectangle.zw, is_far) << vec2u(lod));
  let overlap = select(vec2f(-overlap_cells), vec2f(overlap_cells), is_far) * f32(1 << lod);
  // Fluids lie on the corners of voxels, as those of cubes do.
  let flat = (vec2f(whole) + (overlap - far.eye_fraction.xz - 0.5)) * far.voxel_size;
  let at = vec3f(flat.x, bitcast<f32>(pool[word + 2u + corner]) - far.eye_height, flat.y);
  return FluidPoint(vec4f(dot(at, view.row_x.xyz), dot(at, view.row_y.xyz), near_plane, dot(at, view.row_z)), pool[word + 1u]);
}

@fragment
fn fluid_fragment(point: FluidPoint) -> @location(0) vec2u {
  return fluid_surface(point.entry, vec3f(0.0, 1.0, 0.0));
}
