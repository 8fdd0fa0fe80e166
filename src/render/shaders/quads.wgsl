// Draws sifted quads, `batch_quads` to an instance.

@group(0) @binding(0) var<storage, read> sifted: array<vec4u>;  // A Sifted is four of these.
@group(0) @binding(1) var<uniform> draw: array<vec4u, 2>;

// The unused end of the last batch collapses to this point, which is outside every view.
const nowhere = vec4f(2.0, 2.0, 2.0, 1.0);

fn is_listed(vertex: u32) -> bool {
  return vertex / 4u < draw[1].y;
}

@vertex
fn depth_vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) batch: u32) -> @builtin(position) vec4f {
  let vertex = batch * batch_quads * 4u + index;
  let corner = bitcast<vec3f>(sifted[vertex].xyz);
  return select(nowhere, vec4f(corner.xy, corner.z + 0.5, 1.0), is_listed(vertex));
}

struct Surface {
  @builtin(position) position: vec4f,
  @location(0) @interpolate(flat) words: vec2u,
  @location(1) ambient: f32,
}

@vertex
fn surface_vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) batch: u32) -> Surface {
  let vertex = batch * batch_quads * 4u + index;
  let corner = bitcast<vec3f>(sifted[vertex].xyz);
  let look = sifted[vertex & ~3u].w;
  let grid = sifted[(vertex & ~3u) + 1u].w;
  return Surface(select(nowhere, vec4f(corner.xy, near_plane, corner.z), is_listed(vertex)),
                 vec2u(look & 0xffffffu, grid << 8u), f32(i32((look >> (24u + 2u * (index & 3u))) & 3u)) * 85.0);
}

@fragment
fn surface_fragment(surface: Surface) -> @location(0) vec2u {
  return vec2u(surface.words.x, surface.words.y | u32(i32(clamp(surface.ambient + 0.5, 0.0, 255.0))));
}
