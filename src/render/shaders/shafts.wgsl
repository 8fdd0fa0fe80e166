// What the nearby air scatters of the sun and the lamps, at half the resolution.

fn sun_shafts(direction: vec3f, range: f32, offset: f32) -> vec3f {
  let enclosed = 1.0 - metered.openness;
  var scattered = 0.0;
  for (var i = 0; i < shaft_steps; i++) {
    // Steps lengthen with distance.
    let share = (f32(i) + offset) / f32(max(shaft_steps, 1));
    let along = range * share * share;
    let position = direction * along;
    let dust = 0.01 * enclosed * saturate(2.0 - along / 12.0);
    scattered += rough_sunlight(position, frame.light.xyz) * (frame.shaft_density + dust) * 2.0 * share;
  }
  let away = 1.0 - dot(direction, frame.light.xyz);
  let phase = 0.12 + 0.35 * enclosed + (0.1 - 0.08 * enclosed) * pow(0.1 + 0.8 * away, -1.3);
  let depth = scattered * range / f32(max(shaft_steps, 1)) * under_clouds(direction * (0.3 * range));
  return frame.direct.rgb * (phase * depth / (1.0 + depth));
}

fn nearest_on_ray(index: u32, direction: vec3f, range: f32) -> vec3f {
  return direction * clamp(dot(lamps[index].position, direction), 0.0, range);
}

fn halo(index: u32, direction: vec3f, range: f32) -> vec3f {
  let gap = (lamps[index].position - nearest_on_ray(index, direction, range)) / lamps[index].reach;
  let far = dot(gap, gap);
  let near = saturate(1.0 - far);
  return lamps[index].color * (near * near * inverseSqrt(1.0 + 900.0 * far) / (1.0 + 12.0 * far));
}

// One lamp, drawn by its share, is asked whether it reaches the ray, and stands for all.
fn lamp_halos(pixel: vec2i, direction: vec3f, range: f32, noise: f32) -> vec3f {
  let cluster = cluster_at(pixel, 0.0);
  var sum = 0.0;
  var chosen = 0u;
  var luck = noise;
  for (var word = 0u; word < frame.lamp_words; word++) {
    for (var left = lamps_in(cluster, word); left != 0u; left &= left - 1u) {
      let index = 32u * word + firstTrailingBit(left);
      let weight = luminance(halo(index, direction, range));
      sum += weight;
      let chance = weight / max(sum, 1e-20);
      chosen = select(chosen, index, luck < chance);
      luck = select((luck - chance) / (1.0 - chance), luck / chance, luck < chance);
    }
  }
  if sum < 0.002 {
    return vec3f(0.0);
  }
  let place = nearest_on_ray(chosen, direction, max(range - 0.1, 0.0)) + direction * 1e-3;
  if lamp_rays > 0 && !sees_lamp(launch_from(place, vec3f(0.0), 0.0, noise), chosen, noise) {
    return vec3f(0.0);
  }
  // However many lamps there are, the air stays clear.
  let mistiness = select(0.014 + 0.012 * frame.sun.w, 0.012, frame.is_indoors != 0u);
  return lamps[chosen].color * (mistiness * sum / (1.0 + 0.4 * sum) / max(luminance(lamps[chosen].color), 1e-6));
}

@compute @workgroup_size(ray_group, ray_group)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if is_outside(id.xy) {
    return;
  }
  let pixel = 2 * vec2i(id.xy);
  let ray = pixel_ray(pixel);
  let direction = normalize(ray);
  let solid_range = range_of(textureLoad(depths, pixel, 0), length(ray));
  let range = min(min(solid_range, find_fluid(pixel, length(ray), solid_range).range), shaft_reach);
  let offset = fract(place_in_tile(id.xy) * 7.0);
  var light = lamp_halos(pixel, direction, range, offset);
  if frame.is_indoors == 0u && cascade_count > 0 {
    light += sun_shafts(direction, range, offset);
  }
  textureStore(output, id.xy, with_range(light * frame.shaft_strength, range));
}
