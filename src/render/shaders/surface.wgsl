// The colour of an opaque voxel under the sun, the sky and the lamps.

@group(0) @binding(6) var palette: texture_2d<f32>;

const ground_color = vec3f(0.24, 0.22, 0.13);  // What bounces light up from below.

fn look_of(entry: u32, layer: u32) -> vec4f {
  return textureLoad(palette, vec2u(entry % palette_width, entry / palette_width * palette_layers + layer), 0);
}

// Scales a colour from voxel to voxel and in wider patches. `at` and `footprint`, the size of a pixel, are in voxels.
// Each scale fades out before it is too fine for the pixels.
fn variation(at: vec3f, footprint: f32, jitter: f32) -> vec3f {
  let voxel = floor(at);
  let cell = bitcast<vec3u>(vec3i(voxel)) & vec3u(pattern_period - 1u);
  let bits = scramble(scramble(dot(cell, vec3u(0x9e3779b1u, 0xc2b2ae3du, 0x27d4eb2fu))));
  let sharp = saturate(1.5 - 1.7 * footprint);
  let grain = vec2f(signed_unit(bits), signed_unit(bits << 12u)) * sharp;

  let spot = mix(at, voxel + 0.5, sharp);
  let flat = spot.xz + spot.y * vec2f(1.0, -0.5);
  let mottle = value_noise(flat / 8.0, pattern_period / 16u) * saturate(1.5 - 0.25 * footprint);
  let drift = value_noise(vec2f(flat.x + flat.y, flat.x - flat.y) / 128.0, pattern_period / 256u) *
              saturate(1.5 - 0.02 * footprint);
  let brightness = 1.3 * grain.x + 0.7 * mottle + 0.8 * drift;
  let warmth = 0.45 * grain.y + 0.2 * mottle + 0.55 * drift;
  return max(1.0 + jitter * (brightness + warmth * vec3f(1.0, 0.0, -1.0)), vec3f(0.0));
}

fn reflected(entry: u32, albedo: vec3f, direction: vec3f, normal: vec3f, sun: f32, open: f32) -> vec3f {
  let finish = look_of(entry, 2u);
  let gloss = 1.0 - finish.x;
  let glancing = 1.0 - saturate(-dot(direction, normal));
  let head_on = mix(vec3f(0.04), albedo, finish.y);
  let share = mix(head_on, vec3f(gloss), pow(glancing, 5.0) * gloss) * gloss;
  let sharpness = exp2(2.0 + 9.0 * gloss);
  let highlight = pow(saturate(dot(normalize(frame.light.xyz - direction), normal)), sharpness) * sharpness / 8.0;
  return share * (air_color(reflect(direction, normal)) * open + frame.direct.rgb * (highlight * sun));
}

// Scales the glow of a burning voxel: some of its coals smoulder and some flare, each at its own pace.
fn flicker(at: vec3f, footprint: f32) -> vec3f {
  let cell = bitcast<vec3u>(vec3i(floor(at))) & vec3u(pattern_period - 1u);
  let bits = scramble(scramble(dot(cell, vec3u(0xc2b2ae3du, 0x27d4eb2fu, 0x9e3779b1u))));
  let pulse = abs(2.0 * fract(lively.time * (0.5 + 0.25 * f32(i32(bits & 3u))) + signed_unit(bits << 9u)) - 1.0);
  let heat = mix(0.6, saturate(0.3 + 0.5 * signed_unit(bits) + 0.4 * pulse), saturate(1.5 - footprint));
  return vec3f(1.6, 2.2 * heat, 2.2 * heat) * (heat * heat);
}

// How a surface is to be lit.
struct Lighting {
  sun: vec3f,  // The shares of it and of the sky that a fluid above lets through.
  sky: vec3f,
  lamps: u32,
  rough: bool,  // Enough for a reflection.
}

fn surface_color(pixel: vec2i, position: vec3f, direction: vec3f, range: f32, lighting: Lighting) -> vec3f {
  let words = textureLoad(surfaces, pixel, 0).xy;
  let entry = entry_of(words);
  let grid = &grids[grid_of(words)];
  let rotation = (*grid).rotation;
  let pattern_scale = (*grid).pattern_scale;
  let local_normal = local_normal_of(words);
  let normal = rotate(rotation, local_normal);

  let look = look_of(entry, 0u);
  let cell = unrotate(rotation, position) * pattern_scale + (*grid).pattern_eye - 0.5 * local_normal;
  let footprint = range * frame.pixel_angle * pattern_scale * inverseSqrt(abs(dot(direction, normal)) + 0.01);
  let albedo = look.rgb * look.rgb * variation(cell, footprint, look.a);

  let noise = fract(pixel_noise(pixel) + frame.noise_phase);
  var sun = saturate(dot(normal, frame.light.xyz));
  if sun > 0.0 {
    sun *= min(sunlight(position, normal, noise, lighting.rough), baked_sun_of(words));
  }
  let corners = f32(i32(words.y & 255u)) / 255.0;
  var open = 0.3 + 0.7 * corners;
  if !lighting.rough {
    open *= openness(pixel, range);
  }

  let bounce = ground_color * (frame.direct.rgb * saturate(frame.light.y) + frame.ambient.rgb);
  let ambient = mix(bounce, frame.ambient.rgb, 0.55 + 0.45 * normal.y) *
                (1.0 + 0.2 * dot(normal.xz, frame.light.xz));
  var light = frame.direct.rgb * lighting.sun * (sun * (0.6 + 0.4 * open)) + ambient * lighting.sky * open;
  let glow = look_of(entry, 1u);
  var emitted = glow.rgb * glow.rgb * max_emission;
  if is_lively {
    light += lamplight(lighting.lamps, position, normal) * (0.4 + 0.6 * open);
    if glow.a > 0.0 {
      let coals = max(floor(8.0 / pattern_scale), 1.0);  // Along a voxel's edge.
      emitted *= flicker((cell + 0.01 * local_normal) * coals, footprint * coals);
    }
  }
  var color = albedo * light + emitted;
  if reflections && !lighting.rough {
    color += reflected(entry, albedo, direction, normal, sun, open);
  }
  return color;
}
