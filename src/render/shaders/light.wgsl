// From the G-buffer to display colours: surfaces, fluids, fog, particles and tone mapping. Unless `is_lively`, all that
// concerns fluids, particles and lamps is compiled away.

@group(0) @binding(4) var linear: sampler;
@group(0) @binding(5) var picture: texture_storage_2d<rgba8unorm, write>;

// A soft toe and a long shoulder, then nearly the sRGB curve.
fn tone_map(color: vec3f) -> vec3f {
  // Very bright colours bleach, as on film.
  let x = color + 0.02 * max(color.r + color.g + color.b - 3.0, 0.0);
  let root = sqrt(saturate(1.04 * x * (x + 0.09) / (x * (x + 0.5) + 0.13)));
  return root * (1.12 - 0.12 * root);
}

@compute @workgroup_size(pixel_group, pixel_group)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(workgroup_id) group: vec3u) {
  if any(vec2i(id.xy) >= vec2i(frame.pixels)) {
    return;
  }
  let pixel = vec2i(id.xy);
  let ray = pixel_ray(pixel);
  let ray_length = length(ray);
  let direction = ray / ray_length;
  let air = air_color(direction);
  let noise = fract(pixel_noise(pixel) + frame.noise_phase);

  // The opaque surface that shows here, which behind a fluid is that of another pixel.
  var seen = pixel;
  var range = range_of(textureLoad(depths, pixel, 0), ray_length);
  var seen_way = direction;
  var tile = Tile(0u, 0u, 0u);
  var hit = FluidHit(endless, 0u, vec3f(0.0), 0.0, 0.0, endless);
  var lighting = Lighting(vec3f(1.0), vec3f(1.0), 0u, false);
  let immersed = is_lively && lively.immersed_in != 0u;
  if is_lively {
    tile = tile_of(group.xy);
    lighting.lamps = tile.lamps;
    hit = hit_fluid(pixel, direction, ray_length, range);
    if hit.range < endless {
      seen = refracted(pixel, hit, ray_length, range);
      seen_way = normalize(pixel_ray(seen));
      range = range_of(textureLoad(depths, seen, 0), length(pixel_ray(seen)));
    }
    if (hit.range < endless) != immersed && range < hit.back {
      let surface = select(direction.y * hit.range, lively.eye_depth, immersed);
      lighting = lighting_under(medium_of(select(hit.entry, lively.immersed_in, immersed)), seen_way * range,
                                max(surface - seen_way.y * range, 0.0), tile.lamps);
    }
  }

  var color = air;
  if range < endless {
    color = surface_color(seen, seen_way * range, seen_way, range, lighting);
  }
  var nearest = range;
  var steadiness = 1.0;  // How far earlier frames tell what is here now.
  if is_lively && hit.range < endless && !immersed {
    color = fluid_color(hit, direction, color, max(min(range, hit.back) - hit.range, 0.0), noise, tile.lamps);
    nearest = hit.range;
    steadiness = 0.85;
  }
  color = hazed(color, air, min(nearest, frame.view_distance));
  let sky_share = smoothstep(0.6, 1.0, nearest / frame.view_distance);
  if sky_share > 0.0 {
    color = mix(color, sky_color(direction, air), sky_share);
  }
  if is_lively {
    if immersed {
      color = immersed_color(hit, direction, color, range);
      nearest = min(range, hit.range);
    }
    let particles = particles_in(tile, pixel, direction, nearest, air, noise);
    color = color * (1.0 - particles.w) + particles.rgb + lamp_halos(tile.lamps, direction, nearest);
    steadiness *= 1.0 - 0.5 * saturate(particles.w * 2.0);
  }
  let dither = (pixel_noise(pixel) - 0.5) / 255.0;
  textureStore(picture, pixel, vec4f(tone_map(color) + dither, steadiness));
}
