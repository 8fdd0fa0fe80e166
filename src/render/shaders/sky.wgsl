// The air, the sun, the moon, the stars and the clouds.

@group(0) @binding(10) var cloud_noise: texture_2d<f32>;
@group(0) @binding(11) var repeating: sampler;

const cloud_base = 1300.0;  // Metres above the eye.
const cloud_thickness = 540.0;
const billow_tiles = 8.0;  // Along a side of the noise,
const billow_side = 64.0;  // and texels along each.

// The air alone, which is also the colour of haze.
fn air_color(direction: vec3f) -> vec3f {
  let low = 1.0 - saturate(direction.y);
  let wide = low * low * low;
  let narrow = wide * wide * wide * low;
  let sunward = saturate(0.5 + 0.5 * dot(direction.xz, frame.sun.xz));
  let horizon = mix(frame.far_horizon.rgb, frame.horizon.rgb, sunward * sunward * sunward);
  let near_light = saturate(dot(direction, frame.light.xyz));
  let glow = wide * 0.05 * near_light * near_light + 0.0016 / (1.008 - near_light) * near_light;
  return mix(mix(frame.zenith.rgb, frame.middle_sky.rgb, wide), horizon, narrow) + frame.direct.rgb * (frame.direct.w * glow);
}

// What lights a surface from one direction if nothing is in the way: the sky, or the ground far off.
fn open_radiance(direction: vec3f) -> vec3f {
  return select(frame.ground.rgb, frame.ambient.rgb, direction.y > 0.0) * (1.0 + 0.3 * dot(direction.xz, frame.light.xz));
}

// The mean of that over all the directions that a surface faces.
fn open_light(normal: vec3f) -> vec3f {
  return mix(frame.ground.rgb, frame.ambient.rgb, 0.5 + 0.5 * normal.y) * (1.0 + 0.2 * dot(normal.xz, frame.light.xz));
}

fn stars(direction: vec3f) -> vec3f {
  let fixed = rotate(frame.star_rotation, direction);
  let at = fixed * 110.0;
  let luck = unpack4x8unorm(cell_hash(vec3i(floor(at))));
  let band = exp(-14.0 * fixed.x * fixed.x);
  let size = max(110.0 * frame.pixel_angle, 0.1);
  let spot = saturate(1.0 - length(fract(at) - 0.5) / min(1.4 * size, 0.5)) * 0.012 / (size * size);
  let star = f32(luck.x > 0.93 - 0.12 * band) * spot * (0.12 + 2.5 * pow(luck.y, 8.0));
  let dust = textureSampleLevel(cloud_noise, repeating, fixed.yz * 0.35 + fixed.x * 0.6, 0.0);
  return star * mix(vec3f(0.7, 0.8, 1.2), vec3f(1.2, 0.95, 0.7), luck.z) + band * dust.r * dust.r * vec3f(0.035, 0.035, 0.06);
}

fn heavenly_bodies(direction: vec3f) -> vec3f {
  let edge = 1.0 / max(frame.pixel_angle, 0.002);
  var color = frame.direct.rgb * (saturate((0.016 - distance(direction, frame.sun.xyz)) * edge) * 30.0);
  let night = saturate(-frame.sun.y * 8.0);
  if night > 0.0 {
    let from_moon = direction + frame.sun.xyz;
    let disc = saturate((0.028 - length(from_moon)) * edge);
    let spot = rotate(frame.star_rotation, from_moon);
    let seas = textureSampleLevel(cloud_noise, repeating, (spot.xy + spot.zx) * 5.0, 0.0).r;
    color = night * mix(stars(direction) * night * saturate(direction.y * 5.0),
                        vec3f(1.5, 1.55, 1.6) * (0.45 + 0.75 * smoothstep(0.35, 0.6, seas)), disc);
  }
  return color * saturate(direction.y * 60.0 + 1.0);
}

// How far within a cloud's outline a place is. Its y runs from 0 to 1 through the layer. Clouds are flat underneath.
fn cloud_mass(place: vec3f) -> f32 {
  return textureSampleLevel(cloud_noise, repeating, place.xz, 0.0).r - frame.cloud_threshold - 0.26 * place.y * place.y -
         0.09 * saturate(1.0 - 8.0 * place.y);
}

// What billows add to that. They repeat `frequency` times within the clouds' own period.
fn cloud_billows(place: vec3f, frequency: f32) -> f32 {
  let at = fract(place * vec3f(1.0, cloud_thickness / cloud_period, 1.0) * frequency);
  let slice = at.y * (billow_tiles * billow_tiles);
  let tile = floor(vec2f(fract(slice / billow_tiles) * billow_tiles, slice / billow_tiles));
  let pair = textureSampleLevel(cloud_noise, repeating, (tile + (0.5 + at.xz * (billow_side - 1.0)) / billow_side) / billow_tiles, 0.0).gb;
  return 0.26 * (mix(pair.x, pair.y, fract(slice)) - 0.5);
}

// The light of the clouds in a direction, and in w how much of the sky they hide.
fn clouds_towards(direction: vec3f, air: vec3f, steps: i32, offset: f32) -> vec4f {
  if steps == 0 || direction.y <= 0.01 {
    return vec4f(0.0);
  }
  // The layer curves down to meet the horizon.
  let slope = direction.xz / ((direction.y + 0.07) * cloud_period);
  let sunward = frame.light.xyz * vec3f(90.0 / cloud_period, 90.0 / cloud_thickness, 90.0 / cloud_period);
  let stride = select(1.0 / f32(steps), 0.3, steps == 1);
  // With few steps, soft edges hide that they are slices.
  let density = min(stride * 420.0, select(24.0, 15.0, steps < 16));
  // Or they would close up along the horizon, and hide every sunset.
  let thinning = 0.1 * saturate(1.0 - 5.0 * direction.y);
  var clear = 1.0;
  var lit = vec2f(0.0);  // By the sun and by the sky.
  for (var i = 0; i < steps && clear > 0.02; i++) {
    let share = (f32(i) + offset) * stride;
    let height = select(share * (0.45 + 0.55 * share), share, steps == 1);
    let uv = frame.cloud_eyes.xy + slope * (cloud_base + cloud_thickness * height);
    let place = vec3f(uv.x, height, uv.y);
    let mass = cloud_mass(place) - thinning;
    if mass > -0.08 {
      var depth = mass + cloud_billows(place, 5.0);
      var shade = 0.5 * depth - 0.02;
      var far_shade = 0.0;
      if steps > 1 {
        let fine = 0.4 * cloud_billows(place, 19.0);
        depth += fine;
        shade = cloud_mass(place + sunward) + cloud_billows(place + sunward, 5.0) + 0.5 * fine;
        far_shade = cloud_mass(place + 3.5 * sunward);
      }
      let stopped = clear * saturate(depth * density);
      let hidden = max(shade + 0.02, 0.0) + 0.7 * max(far_shade, 0.0);
      lit += stopped * vec2f(0.76 * exp(-20.0 * hidden) + 0.24 * exp(-3.0 * hidden), 0.75 + 0.45 * height - 1.2 * min(mass, 0.2));
      clear -= stopped;
    }
  }
  let towards = saturate(dot(direction, frame.light.xyz));
  let color = frame.cloud_light.rgb * (lit.x * (0.85 + 0.03 / (1.04 - towards))) +
              (frame.ambient.rgb * (0.8 * frame.direct.w) + frame.middle_sky.rgb * 0.16) * lit.y;
  let cover = 1.0 - clear;
  return vec4f(mix(air * cover, color, smoothstep(-0.06, 0.26, direction.y)), cover) * smoothstep(0.01, 0.06, direction.y);
}

fn sky_color(direction: vec3f, air: vec3f, pixel: vec2i) -> vec3f {
  if frame.is_indoors != 0u {
    return air;
  }
  // The few samples of a picture would leave noise as grain.
  let offset = select(fresh_noise(pixel), fract(frame.noise_phase + 0.5), frame.is_still != 0u);
  let cloud = clouds_towards(direction, air, cloud_steps, select(offset, 0.5, cloud_steps == 1));
  return (air + heavenly_bodies(direction) * saturate(1.0 - 1.05 * cloud.w)) * (1.0 - cloud.w) + cloud.rgb;
}

// The share of the sun that the clouds let through.
fn under_clouds(position: vec3f) -> f32 {
  if !cloud_shadows {
    return 1.0;
  }
  let mass = textureSampleLevel(cloud_noise, repeating, frame.cloud_eyes.zw + position.xz / cloud_shadow_period, 0.0).a;
  // They fade before it shows that they repeat.
  return 1.0 - 0.72 * saturate(1.3 - length(position) / (4.0 * cloud_shadow_period)) * smoothstep(-0.07, 0.0, mass - frame.cloud_threshold);
}

// The share of each colour that gets through `range` metres of air, which thins with height.
fn air_clearness(direction: vec3f, range: f32) -> vec3f {
  let climb = max(direction.y * range * frame.haze_thinning, -max(frame.eye_height * frame.haze_thinning, 0.0) - 0.1);
  let mean_density = select((1.0 - exp(-climb)) / climb, 1.0, abs(climb) < 0.01);
  let far = range / frame.view_distance;
  let mist = frame.mist * range / (range + 500.0);
  return exp(-(frame.haze.w * range * mean_density + mist + 0.45 * far * far) * vec3f(0.72, 0.95, 1.3));
}

// `color` as it looks from `range` metres away. The air close by is as dark as the eye's own surroundings.
fn hazed(color: vec3f, air: vec3f, direction: vec3f, range: f32) -> vec3f {
  let lit = mix(metered.openness, 1.0, saturate(range / 120.0 - 0.15));
  return mix(air * frame.haze.rgb * lit, color, air_clearness(direction, range));
}
