// Blurs the skylight over 5 × 5 texels of one surface, which are `variant` apart.

@compute @workgroup_size(ray_group, ray_group)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if is_outside(id.xy) {
    return;
  }
  let centre = vec2i(id.xy);
  let words = textureLoad(guide, centre, 0).xy;
  let position = pixel_ray(traced_pixel(centre)) * bitcast<f32>(words.x);
  if level_needed(position) > f32(occupancy_levels - 1) {
    textureStore(output, centre, vec4f(1.0));
    return;
  }
  let normal = unpack4x8snorm(words.y).xyz;
  let last = vec2i(textureDimensions(output)) - 1;
  var sum = vec4f(0.0);
  var weights = 1e-30;
  for (var y = -2; y <= 2; y++) {
    for (var x = -2; x <= 2; x++) {
      let texel = centre + vec2i(x, y) * variant;
      let within = clamp(texel, vec2i(0), last);
      // The first blur must weigh a tile's texels alike.
      let near = select(1.0 / f32(1 + x * x + y * y), 1.0, variant == 1);
      let weight = likeness(within, position, normal) * near * f32(all(texel == within));
      sum += textureLoad(source, within, 0) * weight;
      weights += weight;
    }
  }
  textureStore(output, centre, sum / weights);
}
