// Puts before the lit surfaces all that is not opaque: fluids, glass, air and particles. PixelPasses defines
// `opaque_light`, to read them from `source` or to light them here. A sample of a still is blended with those before
// it, in `second_source`.

@group(0) @binding(24) var shafts: texture_2d<f32>;
@group(0) @binding(25) var glass_surfaces: texture_2d<u32>;
@group(0) @binding(26) var glass_depths: texture_depth_2d;

fn through_glass(pixel: vec2i, direction: vec3f, range: f32, behind: vec3f) -> vec3f {
  let words = textureLoad(glass_surfaces, pixel, 0).xy;
  let look = look_of(entry_of(words));
  let normal = broad_normal_of(words);
  let facing = saturate(dot(normal, frame.light.xyz));
  let sun = frame.direct.rgb * (rough_sunlight(direction * range, normal) * saturate(facing * 12.0));
  let sky = 0.02 + 0.98 * metered.openness;
  let own = look.color * (open_light(normal) * sky + sun * facing + frame.everywhere.rgb);
  let tint = mix(vec3f(1.0), look.color / max(greatest_of(look.color), 1e-3), sqrt(look.opacity));
  let cover = saturate(look.opacity * look.opacity + 0.5 * look.wear);
  let bounced = reflect(direction, normal);
  let glint = pow(saturate(dot(bounced, frame.light.xyz)), 600.0) * 60.0;
  let mirror = mix(frame.ground.rgb, air_color(bounced), saturate(0.5 + 6.0 * bounced.y)) * sky + sun * glint;
  let glancing = 1.0 - saturate(-dot(direction, normal));
  return mix(mix(behind * tint, own, cover), mirror, 0.09 + 0.8 * glancing * glancing * glancing * glancing);
}

@compute @workgroup_size(pixel_group, pixel_group)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(workgroup_id) group: vec3u) {
  let pixel = vec2i(id.xy);
  if any(pixel >= vec2i(frame.pixels)) {
    return;
  }
  let ray = pixel_ray(pixel);
  let ray_length = length(ray);
  let direction = ray / ray_length;
  let air = air_color(direction);

  // The opaque surface that shows here, which behind a fluid is that of another pixel.
  var seen = pixel;
  var seen_way = direction;
  var range = range_of(textureLoad(depths, pixel, 0), ray_length);
  var hit = no_fluid();
  let immersed = is_lively && lively.immersed_in != 0u;
  if is_lively {
    hit = find_fluid(pixel, ray_length, range);
    if hit.range < endless {
      hit = stirred(hit, direction, range);
      seen = refracted(pixel, hit, ray_length, range);
      seen_way = normalize(pixel_ray(seen));
      range = range_of(textureLoad(depths, seen, 0), length(pixel_ray(seen)));
    }
  }
  var lit = vec4f(air, 1.0);
  if range < endless {
    lit = opaque_light(seen, seen_way, ray_length, range);
  }
  var color = lit.rgb;
  var nearest = range;
  var steadiness = 1.0;  // How far earlier frames tell what is here now.
  if is_lively && hit.range < endless && !immersed {
    let sky = saturate(max(3.0 * lit.w, metered.openness));
    color = fluid_color(pixel, hit, direction, color, max(min(range, hit.back) - hit.range, 0.0), sky);
    nearest = hit.range;
    steadiness = 0.85;
  }
  let sky_share = smoothstep(0.6, 1.0, nearest / frame.view_distance);
  if sky_share < 1.0 {
    color = hazed(color, air, direction, nearest);
  }
  if sky_share > 0.0 {
    color = mix(color, sky_color(direction, air, pixel), sky_share);
  }
  if sees_through_glass && frame.has_glass != 0u {
    let glass_range = range_of(textureLoad(glass_depths, pixel, 0), ray_length);
    if glass_range < nearest {
      color = mix(color, through_glass(pixel, direction, glass_range, color), air_clearness(direction, glass_range).g);
    }
  }
  if immersed {
    color = immersed_color(hit, direction, color, range);
    nearest = min(range, hit.range);
  } else if shaft_steps > 0 {
    color += half_size_mean(shafts, pixel, min(nearest, shaft_reach));
  }
  if is_lively {
    let particles = particles_in(group.xy, pixel, direction, nearest, air);
    color = color * (1.0 - particles.w) + particles.rgb;
    steadiness *= 1.0 - 0.5 * saturate(particles.w * 2.0);
  }

  color *= frame.exposure * metered.gain;
  if !has_lens {
    develop(pixel, color);
    return;
  }
  color = compressed(color);
  if frame.is_still != 0u && frame.history_weight > 0.0 {
    color = mix(color, textureLoad(second_source, pixel, 0).rgb, frame.history_weight);
  }
  textureStore(output, pixel, vec4f(color, steadiness));
}
