// The two words that the G-buffer holds for a pixel.
//
//     x  bits 0-14    the palette entry
//        bit 15       it is a window onto another world, and shows Frame::portal_picture
//        bits 16-18   a cube's face, 0 to 5, or one of the kinds below
//        bits 19-23   a plant's tint
//        bits 24-31   how much of the sun is hidden by what the shadow map may not hold
//     y  bits 0-7     ambient light, from enclosed to open
//        bits 8-31    a cube's grid; otherwise the normal, in the world's axes
//
// A figure is painted: in x, bit 23 is set, bits 19-22 are its finish, and its colour replaces the entry and the sun.

const smooth_kind = 6u;
const plant_kind = 7u;
const portal_bit = 0x8000u;

// 24 bits, as a point of an octahedron. It need not be of unit length.
fn pack_normal(normal: vec3f) -> u32 {
  let n = normal / (abs(normal.x) + abs(normal.y) + abs(normal.z) + 1e-20);
  let flat = select(n.xz, (1.0 - abs(n.zx)) * select(vec2f(-1.0), vec2f(1.0), n.xz >= vec2f(0.0)), n.y < 0.0);
  let bits = vec2u(vec2i(flat * 2047.0 + 2048.5));
  return bits.x | (bits.y << 12u);
}

fn unpack_normal(bits: u32) -> vec3f {
  let flat = (vec2f(vec2i(vec2u(bits, bits >> 12u) & vec2u(4095u))) - 2048.0) / 2047.0;
  let y = 1.0 - abs(flat.x) - abs(flat.y);
  let level = flat + select(vec2f(1.0), vec2f(-1.0), flat >= vec2f(0.0)) * max(-y, 0.0);
  return normalize(vec3f(level.x, y, level.y));
}

// For a surface that stands still in the world. `sun` and `ambient` are the shares of each that reach it, 0 to 1.
fn smooth_surface(entry: u32, normal: vec3f, sun: f32, ambient: f32) -> vec2u {
  let bytes = vec2u(vec2i(saturate(vec2f(1.0 - sun, ambient)) * 255.0 + 0.5));
  return vec2u((entry & 0x7fffu) | (smooth_kind << 16u) | (bytes.x << 24u), (pack_normal(normal) << 8u) | bytes.y);
}

// The glow of its rim takes the place of the sun.
fn portal_surface(rim: f32) -> vec2u {
  return smooth_surface(0u, vec3f(0.0, 1.0, 0.0), rim, 1.0) | vec2u(portal_bit, 0u);
}

// For the fluids' own buffer.
fn fluid_surface(entry: u32, normal: vec3f) -> vec2u {
  return vec2u(pack2x16snorm(normal.xz), (entry & 0x7fffu) | select(0u, 0x10000u, normal.y < 0.0));
}

// The finishes below 9 tilt the normal for a bevel, in threes along a face's two axes.
const level_finish = 4u;
const card_finish = 9u;
const glowing_finish = 10u;

// `color` is sRGB.
fn painted_word(color: vec3f, kind: u32, finish: u32) -> u32 {
  let bits = vec3u(vec3i(saturate(color) * vec3f(255.0, 255.0, 127.0) + 0.5));
  return bits.r | (bits.b << 8u) | (kind << 16u) | ((16u + finish) << 19u) | (bits.g << 24u);
}

fn is_painted(words: vec2u) -> bool {
  return (words.x & 0x800000u) != 0u && kind_of(words) != plant_kind;
}

fn paint_of(words: vec2u) -> vec3f {
  let color = unpack4x8unorm(words.x).rag * vec3f(1.0, 1.0, 255.0 / 127.0);
  return color * color * (0.75 + 0.25 * color);
}

fn entry_of(words: vec2u) -> u32 {
  return select(words.x & 0x7fffu, 0u, is_painted(words));
}

fn kind_of(words: vec2u) -> u32 {
  return (words.x >> 16u) & 7u;
}

// Grid 0 is the world's own.
fn grid_of(words: vec2u) -> u32 {
  return select(0u, words.y >> 8u, kind_of(words) < smooth_kind);
}

fn face_normal(face: u32) -> vec3f {
  return select(-face_axis(face), face_axis(face), (face & 1u) != 0u);
}

// In the axes of its grid.
fn local_normal_of(words: vec2u) -> vec3f {
  if kind_of(words) < smooth_kind {
    return face_normal(kind_of(words));
  }
  return unpack_normal(words.y >> 8u);
}

fn ambient_of(words: vec2u) -> f32 {
  return f32(i32(words.y & 255u)) / 255.0;
}

fn baked_sun_of(words: vec2u) -> f32 {
  return select(1.0 - f32(i32(words.x >> 24u)) / 255.0, 1.0, is_painted(words));
}
