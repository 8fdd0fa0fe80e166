// Clears the tiles of a cascade that are about to be redrawn.

@vertex
fn tile_vertex(@builtin(vertex_index) vertex: u32) -> @builtin(position) vec4f {
  let tile = vec2u(vertex / 6u % shadow_tiles, vertex / 6u / shadow_tiles);
  let chosen = (view.tiles[tile.y / 4u][tile.y % 4u] >> tile.x) & 1u;
  let corner = (vec2u(0x16u, 0x34u) >> vec2u(vertex % 6u)) & vec2u(chosen);
  return vec4f(vec2f(tile + corner) * 2.0 / f32(shadow_tiles) - 1.0, 0.0, 1.0);
}
