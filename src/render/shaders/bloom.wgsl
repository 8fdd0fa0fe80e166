// One step of the bloom. `variant` 0 halves the picture and keeps what is bright; 1 halves that again; 2 doubles it and
// adds `second_source`, which is the step of that size on the way down.

fn bloom_tap(uv: vec2f) -> vec3f {
  let color = textureSampleLevel(source, linear, uv, 0.0).rgb;
  if variant != 0 {
    return color;
  }
  let light = expanded(color);
  let bright = greatest_of(light) / max(frame.bloom_threshold, 1e-3);
  return light * (bright * bright / (1.0 + bright * bright));
}

@compute @workgroup_size(pixel_group, pixel_group)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if is_outside(id.xy) {
    return;
  }
  let uv = (vec2f(id.xy) + 0.5) / vec2f(textureDimensions(output));
  let aside = select(0.9, 0.7, variant == 2) / vec2f(textureDimensions(source));
  var color = 0.25 * (bloom_tap(uv - aside) + bloom_tap(uv + aside) + bloom_tap(uv + vec2f(aside.x, -aside.y)) +
                      bloom_tap(uv + vec2f(-aside.x, aside.y)));
  if variant == 2 {
    color = mix(textureLoad(second_source, id.xy, 0).rgb, color, 0.68);
  }
  textureStore(output, id.xy, vec4f(color, 1.0));
}
