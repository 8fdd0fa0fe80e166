// Draws clusters of fluid quads (talus/mesh/fluid_mesher.hpp describes their bits).

@group(0) @binding(0) var<uniform> view: FluidView;
@group(0) @binding(1) var<storage, read> clusters: array<FluidCluster>;
@group(0) @binding(2) var<storage, read> quads: array<u32>;  // Six words each.
@group(0) @binding(3) var<storage, read> grids: array<Grid>;

// Merged quads overlap by this many pixels, which closes the pinholes at their T-junctions.
const overlap_pixels = 0.02;

struct FluidPoint {
  @builtin(position) position: vec4f,
  @location(0) @interpolate(flat) entry: u32,
  @location(1) normal: vec3f,
}

fn fluid_point(vertex: u32, from_behind: bool) -> FluidPoint {
  let cluster = clusters[vertex / (4u * fluid_cluster_quads)];
  let slot = vertex / 4u % fluid_cluster_quads;
  if slot >= cluster.quad_count {
    return FluidPoint(vec4f(2.0, 2.0, 2.0, 1.0), 0u, vec3f(0.0));
  }
  let first = (cluster.first_quad + slot) * 6u;
  let shape = quads[first];
  let face = (shape >> 25u) & 7u;
  let index = (select(0xb4u, 0x78u, is_mirrored(face) != from_behind) >> (2u * (vertex & 3u))) & 3u;
  let corner = quads[first + 2u + index];

  let axis = face_axis(face);
  let u = vec3f(1.0 - axis.x, axis.x, 0.0);
  let v = vec3f(0.0, axis.z, 1.0 - axis.z);
  let far = vec2f(vec2i(vec2u(index & 1u, index >> 1u)));
  let size = unpack_cell(shape >> 15u).xy + 1.0;
  let grid = &grids[cluster.grid];
  // Whole voxels first, so that quads which share a corner agree on it exactly.
  let whole = vec3f(cluster.chunk * 32 - (*grid).eye_cell) + unpack_cell(shape) + axis * f32(i32(face & 1u)) +
              u * (size.x * far.x) + v * (size.y * far.y);
  let fields = vec3f(vec3i(vec3u(corner, corner >> 10u, corner >> 5u) & vec3u(31u, 127u, 31u)));
  var at = (whole + (fields / vec3f(32.0, 64.0, 32.0) - vec3f(0.5, 1.0, 0.5) - (*grid).eye_fraction)) * (*grid).voxel_size;
  if size.x * size.y > 1.0 {
    let squared = dot(at, at);
    let margin = overlap_pixels * view.pixel_angle * squared / (abs(at.y) + 0.02 * sqrt(squared) + 1e-9);
    at += (u * (2.0 * far.x - 1.0) + v * (2.0 * far.y - 1.0)) * margin;
  }

  let level = (vec2f(vec2i(vec2u(corner >> 17u, corner >> 24u) & vec2u(127u))) - 64.0) / 63.0;
  let rise = sqrt(saturate(1.0 - dot(level, level))) * select(1.0, -1.0, corner >> 31u != 0u);
  return FluidPoint(vec4f(dot(at, view.row_x.xyz), dot(at, view.row_y.xyz), near_plane, dot(at, view.row_z)),
                    quads[first + 1u] & 0x7fffu, vec3f(level.x, rise, level.y));
}

@vertex
fn front_vertex(@builtin(vertex_index) vertex: u32) -> FluidPoint {
  return fluid_point(vertex, false);
}

@vertex
fn back_vertex(@builtin(vertex_index) vertex: u32) -> FluidPoint {
  return fluid_point(vertex, true);
}

@fragment
fn fluid_fragment(point: FluidPoint) -> @location(0) vec2u {
  return fluid_surface(point.entry, point.normal);
}
