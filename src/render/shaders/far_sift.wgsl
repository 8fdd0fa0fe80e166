// What the passes that sift nets and props share. They work as sift.wgsl does, on quads with a look at each corner.

struct FarDraw {
  index_count: u32,
  batches: atomic<u32>,
  zero_offsets: array<u32, 3>,
  quads: atomic<u32>,
  models: atomic<u32>,
}

@group(0) @binding(1) var<uniform> far: FarView;
@group(0) @binding(2) var<storage, read> pyramid: array<f32>;
@group(0) @binding(3) var<storage, read_write> draw: FarDraw;
@group(0) @binding(4) var<storage, read_write> sifted: array<vec4u>;  // Five for a quad.

const most_texels = 600;  // Of the pyramid, that are read for one quad.

// Clip x, y and the view's third row at four corners, anticlockwise.
struct Projected {
  x: vec4f,
  y: vec4f,
  z: vec4f,
}

fn lowest(v: vec4f) -> f32 {
  return min(min(v.x, v.y), min(v.z, v.w));
}

fn highest(v: vec4f) -> f32 {
  return max(max(v.x, v.y), max(v.z, v.w));
}

// From metres from the eye.
fn project_corners(corners: mat4x3f) -> Projected {
  let rows = transpose(corners);
  let x = rows[0] - view.origin.x;
  let y = rows[1] - view.origin.y;
  let z = rows[2] - view.origin.z;
  return Projected(x * view.row_x.x + y * view.row_x.y + z * view.row_x.z,
                   x * view.row_y.x + y * view.row_y.y + z * view.row_y.z,
                   x * view.row_z.x + y * view.row_z.y + z * view.row_z.z);
}

fn is_behind_depths(pixels: vec4i, depth: f32) -> bool {
  let span = max(pixels.z - pixels.x, pixels.w - pixels.y);
  let level = u32(i32(span > 4) + i32(span > 8) + i32(span > 16) + i32(span > 32));
  let texels = pixels >> vec4u(level + 1u);
  var is_hidden = (texels.z - texels.x) * (texels.w - texels.y) < most_texels;
  for (var at = texels.xy; at.y <= texels.w && is_hidden;) {
    is_hidden = depth * 1.0001 < pyramid[pyramid_index(at, level)];
    at = select(vec2i(at.x + 1, at.y), vec2i(texels.x, at.y + 1), at.x == texels.z);
  }
  return is_hidden;
}

fn is_in_sight(quad: Projected, tests_depth: bool) -> bool {
  let is_cascade = view.is_cascade != 0u;
  let nearest = lowest(quad.z);
  if is_before_portal(quad.x, quad.y, quad.z) {
    return false;
  }
  if !is_cascade && nearest < near_plane {
    return highest(quad.z) > near_plane && highest(quad.z - quad.x) > 0.0 && highest(quad.z + quad.x) > 0.0 &&
           highest(quad.z - quad.y) > 0.0 && highest(quad.z + quad.y) > 0.0;
  }
  let scale = select(1.0 / quad.z, vec4f(1.0), is_cascade);
  let x = quad.x * scale;
  let y = quad.y * scale;
  let areas = (x.yz - x.x) * (y.zw - y.x) - (x.zw - x.x) * (y.yz - y.x);
  let low = (vec2f(lowest(x), -highest(y)) * 0.5 + 0.5) * view.pixels - 0.51;
  let high = (vec2f(highest(x), -lowest(y)) * 0.5 + 0.5) * view.pixels - 0.49;
  let pixels = vec4i(vec4f(ceil(clamp(low, vec2f(0.0), view.pixels)), floor(clamp(high, vec2f(-1.0), view.pixels - 1.0))));
  // The rasteriser rounds the corners, which can turn a sliver that barely faces away.
  let sliver = (high.x - low.x + high.y - low.y) * 0.03 / (view.pixels.x * view.pixels.y);
  if max(areas.x, areas.y) <= -sliver || all(areas == vec2f(0.0)) || any(pixels.xy > pixels.zw) {
    return false;
  }
  if is_cascade {
    return touches_tiles(vec2f(lowest(x), lowest(y)), vec2f(highest(x), highest(y)));
  }
  return !(tests_depth && is_behind_depths(pixels, near_plane / nearest));
}

// `sun` is 0 to 1, and `across` as in a vertex.
fn corner_shading(normal: u32, sun: f32, across: f32) -> u32 {
  return (normal & 0xffffu) | (u32(i32(sun * 255.0 + 0.5)) << 16u) | (u32(i32(across + 0.5)) << 24u);
}

fn list_quad(quad: Projected, shading: vec4u, entries: vec4u, paint: u32) {
  let index = atomicAdd(&draw.quads, 1u);
  if index >= arrayLength(&sifted) / 5u {
    return;
  }
  if index % batch_quads == 0u {
    atomicAdd(&draw.batches, 1u);
  }
  let x = bitcast<vec4u>(quad.x);
  let y = bitcast<vec4u>(quad.y);
  let z = bitcast<vec4u>(quad.z);
  sifted[5u * index] = vec4u(x.x, y.x, z.x, shading.x);
  sifted[5u * index + 1u] = vec4u(x.y, y.y, z.y, shading.y);
  sifted[5u * index + 2u] = vec4u(x.z, y.z, z.z, shading.z);
  sifted[5u * index + 3u] = vec4u(x.w, y.w, z.w, shading.w);
  sifted[5u * index + 4u] = vec4u(entries.xz | (entries.yw << vec2u(16u)), paint, 0u);
}
