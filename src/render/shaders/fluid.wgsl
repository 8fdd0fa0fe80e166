// Fluids: what their surfaces mirror, how they bend and tint what is behind them, and their foam.

@group(0) @binding(29) var fluid_surfaces: texture_2d<u32>;
@group(0) @binding(30) var fluid_depths: texture_depth_2d;
@group(0) @binding(31) var fluid_back_depths: texture_depth_2d;

const foam_color = vec3f(0.62, 0.68, 0.72);

struct Medium {
  color: vec3f,
  extinction: vec3f,  // A metre.
}

fn medium_of(entry: u32) -> Medium {
  let look = look_of(entry);
  let color = max(look.color, vec3f(0.002));
  let murk = clamp(look.murk, 0.002, 0.99);
  return Medium(color, (1.0 - 1.1 * log(color / max(color.r, max(color.g, color.b)))) * murk / (1.0 - murk));
}

// The nearest surface of a fluid in one pixel.
struct FluidHit {
  range: f32,     // `endless` if there is none, or it is hidden.
  entry: u32,
  normal: vec3f,  // With its ripples, and towards the eye.
  foam: f32,
  bubbles: f32,   // Under the surface, 0 to 1.
  back: f32,      // The range at which the fluid ends, unless something stands in it.
}

// Where a point of a surface is in the patterns. They run down what is steep.
fn pattern_place(position: vec3f, steepness: f32) -> vec2f {
  let at = lively.pattern_eye + position;
  return select(at.xz, vec2f(at.x + at.z, 0.25 * at.y + 1.0 * frame.time), steepness > 0.6);
}

fn no_fluid() -> FluidHit {
  return FluidHit(endless, 0u, vec3f(0.0, 1.0, 0.0), 0.0, 0.0, endless);
}

// As if it were calm.
fn find_fluid(pixel: vec2i, ray_length: f32, solid_range: f32) -> FluidHit {
  var hit = no_fluid();
  if lively.has_fluid == 0u {
    return hit;
  }
  let range = range_of(textureLoad(fluid_depths, pixel, 0), ray_length);
  if range >= solid_range {
    return hit;
  }
  let words = textureLoad(fluid_surfaces, pixel, 0).xy;
  let level = unpack2x16snorm(words.x);
  hit.normal = vec3f(level.x, sqrt(saturate(1.0 - dot(level, level))) * select(1.0, -1.0, words.y >> 16u != 0u), level.y);
  hit.range = range;
  hit.entry = words.y & 0xffffu;
  if fluid_backs && lively.immersed_in == 0u {
    hit.back = max(range_of(textureLoad(fluid_back_depths, pixel, 0), ray_length), range);
  } else if hit.normal.y < 0.7 {
    hit.back = range + 0.5;
  }
  return hit;
}

// With its ripples and foam.
fn stirred(calm: FluidHit, direction: vec3f, solid_range: f32) -> FluidHit {
  var hit = calm;
  let range = calm.range;
  let steepness = 1.0 - max(calm.normal.y, 0.0);
  let position = direction * range;
  let footprint = range * frame.pixel_angle * inverseSqrt(abs(direction.y) + steepness + 0.01);
  let eddy = eddy_at(position);
  let at = pattern_place(position, steepness);
  let pattern = carried_ripples(at, eddy.xy * f32(steepness <= 0.6), footprint);
  let depth = (solid_range - range) * abs(direction.y);
  let unrest = saturate(0.35 * length(eddy.xy) + eddy.z);
  let slope = pattern.xy * (0.022 + 0.1 * unrest + 0.02 * saturate(0.4 * depth - 0.8)) +
              swell(at, footprint) * 0.05 * saturate(0.4 * depth - 0.8);
  hit.normal = normalize(calm.normal - vec3f(slope.x, 0.0, slope.y)) * select(1.0, -1.0, lively.immersed_in != 0u);

  // Foam opens into holes as it thins.
  let shore = saturate(1.0 - depth * 7.0) * saturate(depth * 25.0) * 0.22;
  let froth = max((eddy.z * 0.7 + saturate(2.0 * steepness) * unrest * 0.35) * saturate(0.12 + 7.0 * depth + steepness), shore);
  let lace = mix(abs(pattern.z + 0.3 * pattern.x), 0.3, saturate(footprint * 3.0 - 0.3));
  let web = saturate(1.0 - lace / (0.08 + 0.75 * froth * froth));
  hit.foam = 0.8 * web * web * (3.0 - 2.0 * web) * saturate(froth * 3.0);
  hit.bubbles = froth * froth;
  return hit;
}

// The pixel that is seen through a surface.
fn refracted(pixel: vec2i, hit: FluidHit, ray_length: f32, solid_range: f32) -> vec2i {
  let tilt = vec3f(hit.normal.x, 0.0, hit.normal.z);
  let bend = vec2f(dot(tilt, normalize(frame.right)), -dot(tilt, normalize(frame.up + frame.look)));
  let shift = clamp(bend, vec2f(-0.2), vec2f(0.2)) * min(solid_range - hit.range, 1.5) * 0.9 / hit.range;
  let seen = on_screen(pixel + vec2i(round(clamp(shift, vec2f(-0.03), vec2f(0.03)) / frame.pixel_angle)));
  // What stands before the surface must not show in it.
  return select(pixel, seen, range_of(textureLoad(depths, seen, 0), ray_length) > hit.range);
}

// `color` through `thickness` metres of a fluid that `light` falls on.
fn through_medium(medium: Medium, color: vec3f, thickness: f32, light: vec3f) -> vec3f {
  let clear = exp(-medium.extinction * thickness);
  // A murky fluid sends back more, as less light gets deep enough to be absorbed.
  let scattered = mix(0.36, 1.0, saturate(0.3 * medium.extinction.g - 0.1));
  return color * clear + medium.color * light * (scattered * (1.0 - clear.g));
}

fn daylight_on_fluid(sun: f32, sky: f32) -> vec3f {
  return frame.ambient.rgb * sky + frame.everywhere.rgb + frame.direct.rgb * (saturate(frame.light.y + 0.1) * (0.3 * sky + 0.7 * sun));
}

// How far a point is behind what the picture shows there.
fn sunk_by(seen: vec3f) -> f32 {
  return seen.z - range_of(textureLoad(depths, on_screen(vec2i(seen.xy)), 0), 1.0);
}

// What the picture shows along a reflected ray, and in w how far to trust that.
fn mirrored(origin: vec3f, direction: vec3f, range: f32, noise: f32) -> vec4f {
  let first = 0.1 + 0.004 * range;
  let growth = pow(min(frame.view_distance, 600.0 + 4.0 * range) / first, 1.0 / f32(max(mirror_steps, 1)));
  var near = 0.0;
  var far = first * pow(growth, noise);
  var found = false;
  for (var step = 0; step < mirror_steps && !found; step++) {
    let seen = in_picture(origin + direction * far);
    if seen.z < near_plane || any(seen.xy < vec2f(0.0)) || any(seen.xy > frame.pixels) {
      break;
    }
    let sunk = sunk_by(seen);
    found = sunk > 0.0 && sunk < 1.5 * (far - near) + 0.4;
    if !found {
      near = far;
      far *= growth;
    }
  }
  if !found {
    return vec4f(0.0);
  }
  for (var halving = 0; halving < 4; halving++) {
    let middle = 0.5 * (near + far);
    if sunk_by(in_picture(origin + direction * middle)) > 0.0 {
      far = middle;
    } else {
      near = middle;
    }
  }
  let seen = in_picture(origin + direction * far);
  let pixel = on_screen(vec2i(seen.xy));
  let color = select(air_color(direction), textureLoad(source, pixel, 0).rgb, textureLoad(depths, pixel, 0) > 0.0);
  let edge = min(seen.xy, frame.pixels - seen.xy) / frame.pixels;
  return vec4f(hazed(color, air_color(direction), direction, far), saturate(min(40.0 * edge.x + 0.5, 12.0 * edge.y)));
}

fn foam_lit(hit: FluidHit, medium: Medium, sun: f32, sky: f32, lamplight: vec3f) -> vec3f {
  let facing = 0.45 + 0.55 * saturate(dot(hit.normal, frame.light.xyz));
  let stain = saturate(medium.extinction.g * 0.15);
  return mix(foam_color, 3.0 * medium.color, stain) *
         (1.15 * frame.ambient.rgb * sky + frame.direct.rgb * (facing * sun) + lamplight);
}

// A surface from above. `behind` is the colour of what is `thickness` metres into the fluid.
fn fluid_color(pixel: vec2i, hit: FluidHit, direction: vec3f, behind: vec3f, thickness: f32, sky: f32) -> vec3f {
  let position = direction * hit.range;
  let medium = medium_of(hit.entry);
  let noise = fresh_noise(pixel);
  let sun = rough_sunlight(position, vec3f(0.0, 1.0, 0.0)) * under_clouds(position);
  let lamplight = 0.5 * bearable(unshaded_lamplight(cluster_at(pixel, dot(position, frame.look)), position, hit.normal));
  let foam = foam_lit(hit, medium, sun, sky, lamplight);
  let milky = foam * (0.16 + 0.5 * medium.color / max(medium.color.r, max(medium.color.g, medium.color.b)));
  let body = mix(through_medium(medium, behind, thickness, daylight_on_fluid(sun, sky)), milky,
                 0.6 * hit.bubbles * saturate(3.0 * thickness));

  var bounced = reflect(direction, hit.normal);
  bounced = normalize(vec3f(bounced.x, max(abs(bounced.y), 0.01), bounced.z));
  // Ripples too small to see tilt a far surface towards the eye, and blur the clouds and the sun's glint in it.
  let blur = saturate(hit.range * frame.pixel_angle * 4.0);
  let clear_sky = air_color(normalize(bounced + vec3f(0.0, 0.15 * blur, 0.0)));
  let cloud = clouds_towards(bounced, clear_sky, min(cloud_steps, 1), 0.5) * (0.65 - 0.5 * blur) * f32(frame.is_indoors == 0u);
  var mirror = (clear_sky * (1.0 - cloud.w) + cloud.rgb) * sky;
  if mirror_steps > 0 {
    let scene = mirrored(position, bounced, hit.range, noise);
    mirror = mix(mirror, scene.rgb, scene.w);
  }
  let glancing = 1.0 - saturate(-dot(direction, hit.normal) + 0.1 * blur);
  let share = 0.03 + 0.85 * glancing * glancing * glancing * glancing;
  let sharpness = mix(2400.0, 160.0, blur);
  let glint = pow(saturate(dot(normalize(frame.light.xyz - direction), hit.normal)), sharpness) * sharpness * 0.08;
  let color = mix(body, mirror + frame.direct.rgb * (glint * sun), share);
  return mix(color, foam, hit.foam);
}

// What an eye within a fluid sees of `color`, which is `range` metres away or else beyond the surface.
fn immersed_color(hit: FluidHit, direction: vec3f, color: vec3f, range: f32) -> vec3f {
  let medium = medium_of(lively.immersed_in);
  let light = daylight_on_fluid(1.0, 1.0) * exp(-0.3 * medium.extinction * lively.eye_depth) * (1.15 + 0.6 * direction.y);
  var seen = color;
  if hit.range < endless {
    // Outside a cone, the surface mirrors the depths.
    let window = smoothstep(0.4, 0.68, -dot(direction, hit.normal));
    seen = mix(mix(medium.color * light * (0.45 + 2.0 * hit.normal.x), color, window), foam_color * light, 0.5 * hit.foam);
  }
  return through_medium(medium, seen, 0.55 * min(range, hit.range), light);
}
