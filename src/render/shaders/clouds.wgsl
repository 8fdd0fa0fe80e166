// Paints, once, the noise that clouds are made of. It repeats. Red is their mass and alpha that of their shadows. Green
// holds their billows in three dimensions, as a tile for each slice, and blue the next slice.

fn cloudy(uv: vec2f) -> f32 {
  var sum = 0.5;
  var weight = 0.27;
  for (var cells = 8u; cells <= 128u; cells *= 2u) {
    // Turning every other octave hides the lattice.
    let turned = select(uv, vec2f(uv.x + uv.y, uv.x - uv.y), (cells & 0x50u) != 0u);
    sum += weight * value_noise(turned * f32(cells) + 0.37, cells);
    weight *= 0.47;
  }
  return sum;
}

// To the nearest of balls that are scattered one to a cell, of which `cells` make a period.
fn gap_to_ball(place: vec3f, cells: i32) -> f32 {
  let at = place * f32(cells);
  let corner = floor(at - 0.5);
  var least = 0.8;
  for (var i = 0; i < 8; i++) {
    let cell = vec3i(corner) + vec3i(i & 1, (i >> 1u) & 1, i >> 2u);
    let to_ball = vec3f(cell) + 0.15 + 0.7 * unpack4x8unorm(cell_hash(cell & vec3i(cells - 1))).xyz - at;
    least = min(least, dot(to_ball, to_ball));
  }
  return least;
}

fn billowy(place: vec3f) -> f32 {
  return 0.86 - 0.72 * gap_to_ball(place, 4) - 0.42 * gap_to_ball(place + 0.3, 8);
}

@compute @workgroup_size(pixel_group, pixel_group)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let uv = (vec2f(id.xy) + 0.5) / vec2f(textureDimensions(output));
  let mass = cloudy(uv);
  // Worlds start in a sunny spell.
  let clearing = smoothstep(0.11, 0.04, length(uv - round(uv)));
  let tile = floor(uv * billow_tiles);
  let within = (vec2f(id.xy) - tile * billow_side) / (billow_side - 1.0);
  const slice = vec3f(0.0, 1.0 / (billow_tiles * billow_tiles), 0.0);
  let place = vec3f(within.x, 0.0, within.y) + slice * (tile.x + billow_tiles * tile.y);
  textureStore(output, id.xy, vec4f(mass, billowy(place), billowy(place + slice), mass - 0.5 * clearing));
}
