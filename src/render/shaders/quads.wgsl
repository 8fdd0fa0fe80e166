// Draws clusters of quads, whose bits talus/mesh/quad.hpp describes.

@group(0) @binding(0) var<storage, read> quads: array<vec2u>;
@group(0) @binding(1) var<uniform> pixel_angle: f32;

// A Cluster.
struct Instance {
  @location(0) x: vec4f,
  @location(1) y: vec4f,
  @location(2) z: vec4f,
  @location(3) first_and_count: vec2u,
  @location(4) grid: vec2u,
}

struct Corner {
  position: vec3f,  // In voxels from the eye.
  outwards: vec3f,  // Away from the quad's centre, along both its edges.
  axis: vec3f,
  face: u32,
  index: u32,
}

// Rasterisers round vertices to 1/256 of a pixel, which opens pinholes where a corner meets another quad's edge.
// Quads overlap by this many pixels instead.
const overlap_pixels = 0.012;

fn find_corner(shape: u32, vertex: u32, instance: Instance) -> Corner {
  let face = (shape >> 25u) & 7u;
  let turn = vertex + (shape >> 28u);
  let ring = vec2u((turn + 1u) >> 1u, turn >> 1u) & vec2u(1u);
  let anticlockwise = ((0x26u >> face) & 1u) != 0u;
  let uv = select(ring.yx, ring, anticlockwise);

  let axis = select(vec3f(0.0), vec3f(1.0), vec3u(face >> 1u) == vec3u(0u, 1u, 2u));
  let u = vec3f(1.0 - axis.x, axis.x, 0.0);
  let v = vec3f(0.0, axis.z, 1.0 - axis.z);
  let side = vec2f(vec2i(uv));
  let along = (unpack_cell(shape >> 15u).xy + 1.0) * side;
  let local = unpack_cell(shape) + axis * f32(i32(face & 1u)) + u * along.x + v * along.y;
  let outwards = u * (2.0 * side.x - 1.0) + v * (2.0 * side.y - 1.0);
  return Corner(local - vec3f(instance.x.w, instance.y.w, instance.z.w), outwards, axis, face, uv.x + 2u * uv.y);
}

fn project(position: vec3f, instance: Instance) -> vec3f {
  return vec3f(dot(instance.x.xyz, position), dot(instance.y.xyz, position), dot(instance.z.xyz, position));
}

// The unused end of a cluster collapses to this point, which is outside every view.
const nowhere = vec4f(2.0, 2.0, 2.0, 1.0);

@vertex
fn depth_vertex(@builtin(vertex_index) vertex: u32, instance: Instance) -> @builtin(position) vec4f {
  let corner = find_corner(quads[instance.first_and_count.x + vertex / 4u].x, vertex, instance);
  let clip = project(corner.position + corner.outwards * 0.01, instance);
  return select(nowhere, vec4f(clip.xy, clip.z + 0.5, 1.0), vertex / 4u < instance.first_and_count.y);
}

struct Surface {
  @builtin(position) position: vec4f,
  @location(0) @interpolate(flat) words: vec2u,
  @location(1) ambient: f32,
}

@vertex
fn surface_vertex(@builtin(vertex_index) vertex: u32, instance: Instance) -> Surface {
  let quad = quads[instance.first_and_count.x + vertex / 4u];
  let corner = find_corner(quad.x, vertex, instance);
  // A slanting face needs a wider margin to gain the same part of a pixel.
  let range = length(corner.position);
  let slant = range / (abs(dot(corner.position, corner.axis)) + 0.02 * range + 1e-9);
  let clip = project(corner.position + corner.outwards * (overlap_pixels * pixel_angle * range * slant), instance);

  var surface: Surface;
  surface.position = select(nowhere, vec4f(clip.xy, near_plane, clip.z), vertex / 4u < instance.first_and_count.y);
  surface.words = vec2u((quad.y & 0x7fffu) | (corner.face << 16u), instance.grid.x << 8u);
  surface.ambient = f32(i32((quad.y >> (16u + 2u * corner.index)) & 3u)) * 85.0;
  return surface;
}

@fragment
fn surface_fragment(surface: Surface) -> @location(0) vec2u {
  return vec2u(surface.words.x, surface.words.y | u32(i32(clamp(surface.ambient + 0.5, 0.0, 255.0))));
}
