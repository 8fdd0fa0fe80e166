// Lights the opaque surfaces. `source` is the ambient occlusion, and `second_source` the lamps' shadows. Unless
// `is_lively`, all that concerns fluids, fire and lamps is compiled away.

// The shares of the sun and of the sky that a fluid above lets through.
struct Filtered {
  sun: vec3f,
  sky: vec3f,
}

fn under_fluid(pixel: vec2i, direction: vec3f, ray_length: f32, range: f32) -> Filtered {
  let immersed = lively.immersed_in != 0u;
  let hit = find_fluid(pixel, ray_length, range);
  if (hit.range < endless) == immersed || range >= hit.back {
    return Filtered(vec3f(1.0), vec3f(1.0));
  }
  let depth = max(select(direction.y * hit.range, lively.eye_depth, immersed) - direction.y * range, 0.0);
  let through = exp(-0.6 * medium_of(select(hit.entry, lively.immersed_in, immersed)).extinction * depth) * 0.8;
  return Filtered(through * caustics(direction * range, depth, range * frame.pixel_angle), through);
}

// Half-Lambert light in four soft bands.
fn cel_bands(facing: f32) -> f32 {
  let level = (0.5 + 0.5 * facing) * 4.0 - 0.5;
  return saturate((floor(level) + smoothstep(0.44, 0.56, fract(level))) / 3.0);
}

fn reflected(material: Material, direction: vec3f, sun: vec3f, sky: f32) -> vec3f {
  let gloss = material.gloss;
  let glancing = 1.0 - saturate(-dot(direction, material.bumped));
  let share = mix(mix(vec3f(0.04), material.albedo, material.metalness), vec3f(gloss), pow(glancing, 5.0) * gloss) * gloss;
  let sharpness = exp2(2.0 + 9.0 * gloss);
  let highlight = pow(saturate(dot(normalize(frame.light.xyz - direction), material.bumped)), sharpness) * sharpness / 8.0;
  return share * (air_color(reflect(direction, material.bumped)) * sky + sun * highlight);
}

// The mean of the lamps' shadows on one surface. The window is exactly a tile wide, so no pattern is left.
fn lamp_shade_at(pixel: vec2i, position: vec3f, normal: vec3f) -> vec3f {
  let last = vec2i(textureDimensions(second_source)) - 1;
  let centre = clamp(pixel, vec2i(3), max(2 * last - 3, vec2i(3)));
  let tolerance = 0.02 + dot(position, frame.look) * frame.pixel_angle * 2.0;
  var sum = vec4f(0.0);
  for (var y = -2; y <= 2; y++) {
    for (var x = -2; x <= 2; x++) {
      let texel = centre / 2 + vec2i(x, y);
      let within = saturate(2.5 - 0.5 * abs(vec2f(2 * texel - centre)));
      let tap = textureLoad(second_source, clamp(texel, vec2i(0), last), 0);
      let apart = dot(pixel_ray(2 * texel) * (4.0 * tap.w) - position, normal) / tolerance;
      let squared = apart * apart;
      sum += vec4f(tap.rgb, 1.0) * (within.x * within.y * f32(tap.w > 0.0) / (1.0 + squared * squared));
    }
  }
  return sum.rgb / max(sum.w, 1e-20);
}

// `rival` is the brightness of the other light there, beside which a little is not worth shading.
fn lamplight(pixel: vec2i, position: vec3f, normal: vec3f, broad_normal: vec3f, rival: f32) -> vec3f {
  let light = unshaded_lamplight(cluster_at(pixel, dot(position, frame.look)), position, normal);
  if lamp_rays == 0 {
    return bearable(light);
  }
  let worth = saturate(luminance(light) / (0.02 * rival + 1e-4) - 1.0);
  if worth <= 0.0 {
    return vec3f(0.0);
  }
  return bearable(luminance(light) * lamp_shade_at(pixel, position, broad_normal)) * worth;
}

// The light from the surface in a pixel, and in w the share of the sky that it sees.
fn lit_surface(pixel: vec2i, direction: vec3f, ray_length: f32, range: f32) -> vec4f {
  let position = direction * range;
  let words = textureLoad(surfaces, pixel, 0).xy;
  let material = material_at(words, position, direction, range);
  let is_plant = kind_of(words) == plant_kind;
  let broad_normal = select(material.normal, broad_normal_of(words), is_plant || material.evenness > 0.0);

  var open = select(select(0.3, 0.42, sky_rays > 0), 0.55, is_plant);
  open = mix(open, 1.0, mix(ambient_of(words), 0.85, 0.8 * material.evenness));
  if occlusion_taps > 0 {
    open *= max(half_size_mean(source, pixel, min(range, 2e5)).r, 0.2);
  }
  var filtered = Filtered(vec3f(1.0), vec3f(1.0));
  if is_lively {
    filtered = under_fluid(pixel, direction, ray_length, range);
  }

  let facing = dot(material.normal, frame.light.xyz);
  var sun = vec3f(0.0);
  if frame.is_indoors == 0u && (facing > 0.0 || material.thinness > 0.0) {
    // Light gets a little way into leaves.
    let is_behind = facing <= 0.0 || is_plant;
    var lit_point = position + frame.light.xyz * select(0.0, 0.3, facing <= 0.0 && !is_plant);
    lit_point.y += 1.3 * material.evenness * grids[grid_of(words)].voxel_size;  // Clear of the next step's shadow.
    let share = sunlight(lit_point, select(material.normal, frame.light.xyz, is_behind), fresh_noise(pixel));
    sun = frame.direct.rgb * filtered.sun * (min(share, baked_sun_of(words)) * under_clouds(position));
  }
  var lambert = saturate(dot(material.bumped, frame.light.xyz)) * saturate(facing * 12.0);
  if cel_shading {
    lambert = cel_bands(facing) * cel_bands(facing) * saturate(facing * 12.0);
    open = 0.4 + 0.6 * cel_bands(2.0 * open - 1.0);
  }
  let against = saturate(dot(direction, frame.light.xyz));
  let glow = material.thinness * (0.12 + 0.75 * against * against) * (1.0 - lambert) * vec3f(1.15, 1.05, 0.5);

  let traced = skylight_at(pixel, position, broad_normal);
  var ambient = open_light(material.bumped) * (traced.rgb + 0.01) * filtered.sky + frame.everywhere.rgb;
  if cel_shading {
    ambient *= 0.45 + 1.0 * cel_bands(facing);
  }
  var light = sun * (lambert + glow) * (0.6 + 0.4 * open) + ambient * open;
  // By moonlight the eye sees little colour.
  var color = mix(material.albedo, vec3f(luminance(material.albedo)), 0.5 * frame.sun.w) * light + material.emission;
  if is_lively && frame.lamp_words > 0u {
    let normal = select(material.bumped, vec3f(0.0), is_plant);
    color += material.albedo * lamplight(pixel, position, normal, broad_normal, luminance(light)) *
             ((0.4 + 0.6 * open) * select(1.0, 0.6, is_plant));
  }
  if reflections && material.gloss > 0.0 {
    color += reflected(material, direction, sun * lambert, open * saturate(2.0 * traced.w));
  }
  return vec4f(min(color, vec3f(1000.0)), traced.w);
}
