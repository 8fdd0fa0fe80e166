// Paints, once, the noise that clouds are made of. It repeats. Red is their mass and alpha that of their shadows; green
// is their billows, and blue the same one layer higher.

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

fn billowy(uv: vec2f) -> f32 {
  var sum = 1.0;
  var weight = 0.62;
  for (var cells = 32u; cells <= 128u; cells *= 2u) {
    sum -= weight * length(patch_at(uv * f32(cells), cells).to_point);
    weight *= 0.55;
  }
  return sum;
}

@compute @workgroup_size(pixel_group, pixel_group)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let uv = (vec2f(id.xy) + 0.5) / vec2f(textureDimensions(output));
  let mass = cloudy(uv);
  // Worlds start in a sunny spell.
  let clearing = smoothstep(0.11, 0.04, length(uv - round(uv)));
  textureStore(output, id.xy, vec4f(mass, billowy(uv), billowy(uv + cloud_layer_shift), mass - 0.5 * clearing));
}
