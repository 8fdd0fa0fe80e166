// One invocation a quad (talus/mesh/quad.hpp describes their bits): projects it, and lists it if it can be seen.
// A camera sifts twice: first the quads that it saw in the previous frame, then all against the depths of those.
// `stage` is one of these:
const seen_before = 0;
const unhidden = 1;
const casters = 2;

struct Draw {
  index_count: u32,
  batches: atomic<u32>,
  zero_offsets: array<u32, 3>,
  quads: atomic<u32>,
}

@group(0) @binding(1) var<uniform> job: MeshJob;
@group(0) @binding(2) var<storage, read> cluster_counts: array<u32, max_pages>;
@group(0) @binding(3) var<storage, read> clusters: array<Cluster>;
@group(0) @binding(4) var<storage, read_write> quads: array<vec2u>;
@group(0) @binding(5) var<storage, read> pyramid: array<f32>;
@group(0) @binding(6) var<storage, read_write> draw: Draw;
@group(0) @binding(7) var<storage, read_write> sifted: array<Sifted>;
@group(0) @binding(8) var<storage, read_write> glass_draw: Draw;
@group(0) @binding(9) var<storage, read_write> sifted_glass: array<Sifted>;

const seen_bit = 0x80000000u;  // Of a quad's second word, in which the mesher leaves it clear.

// Rasterisers round vertices to 1/256 of a pixel, which opens pinholes where a corner meets another quad's edge.
// Quads overlap by this many pixels instead.
const overlap_pixels = 0.012;

// Caps are drawn this much farther away, in the same pixels, or that overlap would poke through level ground.
const cap_distance = 1.004;

// Four corners, anticlockwise.
struct Corners {
  x: vec4f,
  y: vec4f,
  z: vec4f,
}

fn least(v: vec4f) -> f32 {
  return min(min(v.x, v.y), min(v.z, v.w));
}

fn greatest(v: vec4f) -> f32 {
  return max(max(v.x, v.y), max(v.z, v.w));
}

// All at the origin for a quad that faces away.
fn project(shape: u32, cluster: Cluster, is_cap: bool) -> Corners {
  let face = (shape >> 25u) & 7u;
  let axis = face_axis(face);
  let u = vec3f(1.0 - axis.x, axis.x, 0.0);
  let v = vec3f(0.0, axis.z, 1.0 - axis.z);
  let positive = f32(i32(face & 1u));
  let origin = unpack_cell(shape) + axis * positive - vec3f(cluster.eye_x, cluster.eye_y, cluster.eye_z);
  let size = unpack_cell(shape >> 15u).xy + 1.0;
  let height = dot(origin, axis);

  let far_u = select(vec4f(0.0, 1.0, 1.0, 0.0), vec4f(0.0, 0.0, 1.0, 1.0), is_mirrored(face));
  let far_v = far_u.xwzy;
  var along_u = dot(origin, u) + size.x * far_u;
  var along_v = dot(origin, v) + size.y * far_v;
  var margin = vec4f(0.01);
  var scale = 1.0;
  if stage != casters {
    // A slanting face needs a wider margin to gain the same part of a pixel.
    let squared = along_u * along_u + along_v * along_v + height * height;
    margin = overlap_pixels * view.pixel_angle * squared / (abs(height) + 0.02 * sqrt(squared) + 1e-9);
    scale = select(0.0, select(1.0, cap_distance, is_cap), height * (0.5 - positive) > 0.0);
  }
  along_u = (along_u + margin * (2.0 * far_u - 1.0)) * scale;
  along_v = (along_v + margin * (2.0 * far_v - 1.0)) * scale;
  let rows = mat3x3f(cluster.row_x, cluster.row_y, cluster.row_z);
  let base = (axis * (height * scale)) * rows;
  let step_u = u * rows;
  let step_v = v * rows;
  return Corners(base.x + step_u.x * along_u + step_v.x * along_v, base.y + step_u.y * along_u + step_v.y * along_v,
                 base.z + step_u.z * along_u + step_v.z * along_v);
}

// The first and the last pixel whose centres are within the corners' rectangle, counted from the top left.
fn covered_pixels(x: vec4f, y: vec4f) -> vec4i {
  let low = (vec2f(least(x), -greatest(y)) * 0.5 + 0.5) * view.pixels - 0.51;
  let high = (vec2f(greatest(x), -least(y)) * 0.5 + 0.5) * view.pixels - 0.49;
  return vec4i(vec4f(ceil(clamp(low, vec2f(0.0), view.pixels)), floor(clamp(high, vec2f(-1.0), view.pixels - 1.0))));
}

fn farthest_in_row(row: i32, columns: vec3i) -> f32 {
  return min(min(pyramid[row + columns.x], pyramid[row + columns.y]), pyramid[row + columns.z]);
}

fn is_hidden(pixels: vec4i, depth: f32) -> bool {
  // The finest level at which three texels each way cover the pixels.
  let span = max(pixels.z - pixels.x, pixels.w - pixels.y);
  let level = u32(i32(span > 4) + i32(span > 8) + i32(span > 16) + i32(span > 32));
  let texels = pixels >> vec4u(level + 1u);
  let middle = min(texels.xy + 1, texels.zw);
  let columns = vec3i(texels.x, middle.x, texels.z);
  let farthest = min(min(farthest_in_row(pyramid_index(vec2i(0, texels.y), level), columns),
                         farthest_in_row(pyramid_index(vec2i(0, middle.y), level), columns)),
                     farthest_in_row(pyramid_index(vec2i(0, texels.w), level), columns));
  return span <= 64 && depth * 1.0001 < farthest;
}

fn can_be_seen(corners: Corners) -> bool {
  if stage == casters {
    let pixels = covered_pixels(corners.x, corners.y);
    return all(pixels.xy <= pixels.zw) && touches_tiles(vec2f(least(corners.x), least(corners.y)),
                                                        vec2f(greatest(corners.x), greatest(corners.y)));
  }
  if is_before_portal(corners.x, corners.y, corners.z) {
    return false;
  }
  let nearest = least(corners.z);
  if nearest < near_plane {
    return greatest(corners.z) > near_plane;
  }
  let inverse = 1.0 / corners.z;
  let pixels = covered_pixels(corners.x * inverse, corners.y * inverse);
  return all(pixels.xy <= pixels.zw) && (stage == seen_before || !is_hidden(pixels, near_plane / nearest));
}

fn listing(quad: vec2u, grid: u32, corners: Corners) -> Sifted {
  let face = (quad.x >> 25u) & 7u;
  let order = select(vec4u(16u, 18u, 22u, 20u), vec4u(16u, 20u, 22u, 18u), is_mirrored(face));
  var light = (vec4u(quad.y) >> order) & vec4u(3u);
  var c = corners;
  // Triangles share the first and third corners, so a flipped quad starts one corner on.
  let flipped = ((quad.x >> 28u) & 1u) != 0u;
  light = select(light, light.yzwx, flipped);
  c = Corners(select(c.x, c.x.yzwx, flipped), select(c.y, c.y.yzwx, flipped), select(c.z, c.z.yzwx, flipped));
  let look = (quad.y & 0x7fffu) | (face << 16u) | (dot(light, vec4u(1u, 4u, 16u, 64u)) << 24u);
  return Sifted(vec3f(c.x.x, c.y.x, c.z.x), look, vec3f(c.x.y, c.y.y, c.z.y), grid, vec4f(c.x.z, c.y.z, c.z.z, 0.0),
                vec4f(c.x.w, c.y.w, c.z.w, 0.0));
}

fn emit(quad: Sifted) {
  let index = atomicAdd(&draw.quads, 1u);
  if index < arrayLength(&sifted) {
    sifted[index] = quad;
    if index % batch_quads == 0u {
      atomicAdd(&draw.batches, 1u);
    }
  }
}

fn emit_glass(quad: Sifted) {
  let index = atomicAdd(&glass_draw.quads, 1u);
  if index < arrayLength(&sifted_glass) {
    sifted_glass[index] = quad;
    if index % batch_quads == 0u {
      atomicAdd(&glass_draw.batches, 1u);
    }
  }
}

fn sift(cluster: Cluster, index: u32) {
  let quad = quads[index];
  let was_seen = (quad.y & seen_bit) != 0u;
  // Glass hides nothing and casts no shadow.
  let is_glass = (quad.x & clear_quad_bit) != 0u && job.has_glass != 0u;
  if (stage == seen_before && !was_seen) || (stage != unhidden && is_glass) {
    return;
  }
  let corners = project(quad.x, cluster, index >= cluster.first_cap);
  let is_seen = can_be_seen(corners);
  if stage == unhidden && is_seen != was_seen {
    quads[index].y = quad.y ^ seen_bit;
  }
  if is_seen && (is_glass || !(stage == unhidden && was_seen)) {
    let listed = listing(quad, cluster.grid, corners);
    if stage == unhidden && is_glass {
      emit_glass(listed);
    } else {
      emit(listed);
    }
  }
}

@compute @workgroup_size(cluster_quads)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(num_workgroups) groups: vec3u,
        @builtin(local_invocation_index) lane: u32) {
  let first = view.first_cluster[job.page];
  let count = cluster_counts[job.page];
  for (var i = group.x; i < count; i += groups.x) {
    let cluster = clusters[first + i];
    if lane < cluster.quad_count {
      sift(cluster, cluster.first_quad + lane);
    }
  }
}
