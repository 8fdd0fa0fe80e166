// The three words of a vertex. Its position is in cells from its grid's first sample.
//
//     x  bits 0-11, 12-23   x and z, in 64ths
//        bits 24-31         how far it is aside from a painted line; with no line, 255 where it was carved
//     y  bits 0-13          y, in 256ths
//        bits 14-29         the normal
//        bits 30-31         which of the net's paints the line has, or 0
//     z  bits 0-14          the palette entry
//        bits 15-27         the vertex of the coarser level that it morphs into, or `no_parent`
//        bits 28-31         how much of the sun reaches it
//
// A quad is four indices of 15 bits. From `net_max_vertices` on, they name a point on a side of the chunk instead.
// The top bit of the first tells whether the quad was seen lately, and those of the others give its face.

const no_parent = 0x1fffu;
const across_steps = 11.0;  // In the half width of a line.

// In 256ths of a cell.
fn vertex_place(vertex: vec3u) -> vec3u {
  return vec3u((vertex.x & 0xfffu) << 2u, vertex.y & 0x3fffu, ((vertex.x >> 12u) & 0xfffu) << 2u);
}

// Where caps pass through a buried cell. Those of neighbours overlap.
fn buried_place(cell: vec3u) -> vec3u {
  return cell * 256u + select(vec3u(128u), vec3u(256u), cell == vec3u(32u));
}

fn pack_short_normal(normal: vec3f) -> u32 {
  let n = normal / (abs(normal.x) + abs(normal.y) + abs(normal.z) + 1e-20);
  let flat = select(n.xz, (1.0 - abs(n.zx)) * select(vec2f(-1.0), vec2f(1.0), n.xz >= vec2f(0.0)), n.y < 0.0);
  let bits = vec2u(vec2i(flat * 127.0 + 128.5));
  return bits.x | (bits.y << 8u);
}

fn unpack_short_normal(bits: u32) -> vec3f {
  let flat = (vec2f(vec2i(vec2u(bits, bits >> 8u) & vec2u(255u))) - 128.0) / 127.0;
  let y = 1.0 - abs(flat.x) - abs(flat.y);
  let level = flat + select(vec2f(1.0), vec2f(-1.0), flat >= vec2f(0.0)) * max(-y, 0.0);
  return normalize(vec3f(level.x, y, level.y));
}

// The axes along which a face's corners are counted: anticlockwise around its axis.
fn face_u(face: u32) -> vec3u {
  return vec3u(face_axis(face).zxy);
}

fn face_v(face: u32) -> vec3u {
  return vec3u(face_axis(face).yzx);
}
