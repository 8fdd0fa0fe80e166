// Part of every shader.

const tau = 6.2831853;

fn rotate(q: vec4f, v: vec3f) -> vec3f {
  return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v);
}

fn unrotate(q: vec4f, v: vec3f) -> vec3f {
  return rotate(vec4f(-q.xyz, q.w), v);
}

// Three numbers of five bits each.
fn unpack_cell(bits: u32) -> vec3f {
  return vec3f(vec3i(vec3u(bits, bits >> 5u, bits >> 10u) & vec3u(31u)));
}

fn face_axis(face: u32) -> vec3f {
  return select(vec3f(0.0), vec3f(1.0), vec3u(face >> 1u) == vec3u(0u, 1u, 2u));
}

// Whether a quad's corners 0, 1, 3, 2 run clockwise.
fn is_mirrored(face: u32) -> bool {
  return ((0x19u >> face) & 1u) != 0u;
}

fn scramble(seed: u32) -> u32 {
  let mixed = (seed ^ (seed >> 15u)) * 0x85ebca77u;
  return mixed ^ (mixed >> 13u);
}

// From -1 to 1.
fn signed_unit(bits: u32) -> f32 {
  return f32(bitcast<i32>(bits)) * (1.0 / 2147483648.0);
}

// The values at the corners of the cell that starts at `corner`. They repeat after `period` cells, a power of two.
fn lattice_values(corner: vec2f, period: u32) -> vec4f {
  let low = bitcast<vec2u>(vec2i(corner));
  let ends = vec4u(low, low + 1u) & vec4u(period - 1u);
  let keys = ends * vec4u(0x9e3779b1u, 0xc2b2ae3du, 0x9e3779b1u, 0xc2b2ae3du);
  return vec4f(signed_unit(scramble(keys.x + keys.y)), signed_unit(scramble(keys.z + keys.y)),
               signed_unit(scramble(keys.x + keys.w)), signed_unit(scramble(keys.z + keys.w)));
}

// Smooth, from -1 to 1.
fn value_noise(at: vec2f, period: u32) -> f32 {
  let corner = floor(at);
  let t = at - corner;
  let ease = t * t * (3.0 - 2.0 * t);
  let values = lattice_values(corner, period);
  let rows = mix(values.xz, values.yw, ease.x);
  return mix(rows.x, rows.y, ease.y);
}

// The same in z, with its slopes in x and y.
fn sloped_noise(at: vec2f, period: u32) -> vec3f {
  let corner = floor(at);
  let t = at - corner;
  let ease = t * t * (3.0 - 2.0 * t);
  let values = lattice_values(corner, period);
  let rows = mix(values.xz, values.yw, ease.x);
  let steps = values.yw - values.xz;
  return vec3f(vec2f(mix(steps.x, steps.y, ease.y), rows.y - rows.x) * 6.0 * t * (1.0 - t), mix(rows.x, rows.y, ease.y));
}

fn cell_hash(cell: vec3i) -> u32 {
  return scramble(scramble(dot(bitcast<vec3u>(cell), vec3u(0x9e3779b1u, 0xc2b2ae3du, 0x27d4eb2fu))));
}

// Smooth, from -1 to 1: layers of 2D noise.
fn solid_noise(at: vec3f, period: u32) -> f32 {
  let layer = floor(at.y);
  let t = at.y - layer;
  let shift = fract(layer / 256.0) * 256.0 * vec2f(37.0, 17.0);
  let corner = floor(at.xz);
  let values = mix(lattice_values(corner + shift, period), lattice_values(corner + shift + vec2f(37.0, 17.0), period),
                   t * t * (3.0 - 2.0 * t));
  let ease = smoothstep(vec2f(0.0), vec2f(1.0), at.xz - corner);
  let rows = mix(values.xz, values.yw, ease.x);
  return mix(rows.x, rows.y, ease.y);
}

// The nearest of points that are scattered one to a cell.
struct Patch {
  to_point: vec2f,
  margin: f32,  // How much farther the next nearest is.
  bits: u32,
}

fn patch_at(at: vec2f, period: u32) -> Patch {
  let corner = floor(at);
  var nearest = Patch(vec2f(9.0), 9.0, 0u);
  var least = 9.0;
  var next = 9.0;
  for (var i = 0; i < 9; i++) {
    let cell = corner + vec2f(vec2i(i % 3, i / 3) - 1);
    let bits = cell_hash(vec3i(vec2i(cell) & vec2i(i32(period) - 1), 5));
    let to_point = cell + 0.1 + 0.8 * unpack4x8unorm(bits).xy - at;
    let gap = length(to_point);
    next = min(next, max(gap, least));
    if gap < least {
      least = gap;
      nearest = Patch(to_point, 0.0, bits);
    }
  }
  nearest.margin = next - least;
  return nearest;
}

fn luminance(color: vec3f) -> f32 {
  return dot(color, vec3f(0.25, 0.65, 0.1));
}

fn greatest_of(v: vec3f) -> f32 {
  return max(v.x, max(v.y, v.z));
}
