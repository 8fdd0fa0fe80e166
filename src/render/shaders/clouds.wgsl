// Paints the upper half of the sky, once, in a stereographic projection. Red is how much cloud there is, and green how
// much of that is open to the light from above.

@group(0) @binding(0) var clouds: texture_storage_2d<rgba8unorm, write>;

const thickness = 0.2;  // Of the layer, whose base is at a height of 1.

// Rounded lumps with creases between them, from about -1 to 1.
fn billows(start: vec2f) -> f32 {
  var at = start;
  var sum = -0.8;
  var weight = 1.0;
  for (var octave = 0; octave < 4; octave++) {
    sum += weight * abs(value_noise(at, 1024u));
    at = vec2f(1.7 * at.x + 1.3 * at.y, 1.7 * at.y - 1.3 * at.x) + 17.0;
    weight *= 0.55;
  }
  return sum;
}

@compute @workgroup_size(pixel_group, pixel_group)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let flat = (vec2f(id.xy) + 0.5) / vec2f(textureDimensions(clouds)) * 2.0 - 1.0;
  let squared = dot(flat, flat);
  if squared >= 1.0 {
    textureStore(clouds, id.xy, vec4f(0.0));
    return;
  }
  let direction = vec3f(2.0 * flat.x, 1.0 - squared, 2.0 * flat.y) / (1.0 + squared);
  // The layer curves down to meet the horizon.
  let slope = direction.xz / (direction.y + 0.16);
  let steps = max(i32(textureDimensions(clouds).x) / 56, 10);
  let offset = 0.5 + 0.12 * signed_unit(scramble(scramble(id.x * 0x9e3779b1u) + id.y * 0xc2b2ae3du));

  var clear = 1.0;
  var bright = 0.0;
  for (var i = 0; i < steps; i++) {
    let height = (f32(i) + offset) / f32(steps);
    let at = slope * (1.0 + thickness * height) + vec2f(41.3, 7.9);
    let mass = 0.42 * value_noise(at * 1.3, 1024u) + 0.28 * value_noise(vec2f(at.x + at.y, at.x - at.y) * 2.3, 1024u);
    if mass < 0.0 {
      continue;
    }
    // Flat below and heaped above.
    let lumps = billows(at * 6.0 + height * 0.9);
    let depth = mass + 0.17 * lumps - 0.17 - 0.32 * height * height - 0.06 * max(1.0 - 6.0 * height, 0.0);
    let stopped = clear * saturate(depth * 60.0 / f32(steps));
    bright += stopped * saturate(0.42 + 1.1 * height + 0.35 * lumps - 1.9 * depth);
    clear -= stopped;
  }
  textureStore(clouds, id.xy, vec4f(vec2f(1.0 - clear, bright) * smoothstep(0.02, 0.2, direction.y), 0.0, 1.0));
}
