// Traces the skylight. The texels of each 5 × 5 tile share out an even fan of rays, which the blur then joins. In a
// window it is also blended with that of the previous frame, in `source`, and where it can be takes half the rays.

@group(0) @binding(34) var new_guide: texture_storage_2d<rg32uint, write>;

const tile_texels = 25;

// What comes back from a hit: its light, and the share of the light around that it would add to that.
struct Bounce {
  light: vec3f,
  albedo: vec3f,
}

fn bounce_from(hit: Hit, position: vec3f) -> Bounce {
  let look = look_of(occupants[hit.brick]);
  let albedo = min(look.color, vec3f(0.8));
  var light = frame.everywhere.rgb;
  let facing = dot(hit.normal, frame.light.xyz);
  if facing > 0.0 {
    // With no shadow map there is no telling whether the sun gets in.
    light += frame.direct.rgb * (facing * rough_sunlight(position, hit.normal) * f32(cascade_count > 0) * under_clouds(position));
  }
  if look.pattern == foliage {
    light += 0.7 * frame.ambient.rgb + 0.15 * frame.direct.rgb;
  }
  var bounce = Bounce(albedo * light, albedo);
  if look.pattern == foliage {
    bounce.light += 0.14 * frame.ambient.rgb;  // Through the gaps.
  }
  if has_strips(look) && hit.normal.y != 0.0 {
    bounce.light += strip_light(look.recipe, position) * select(0.12, 1.0, hit.normal.y < 0.0);
  }
  return bounce;
}

fn gathered(launch: Launch, normal: vec3f, texel: vec2u, rays: i32) -> vec4f {
  let side = normalize(cross(normal, select(vec3f(0.0, 1.0, 0.0), vec3f(1.0, 0.0, 0.0), abs(normal.y) > 0.9)));
  let axes = mat3x3f(side, cross(normal, side), normal);
  let first = i32(texel.x % 5u + 5u * (texel.y % 5u));
  var light = vec3f(0.0);
  var albedo = vec3f(0.0);
  var open = 0.0;
  for (var ray = 0; ray < rays; ray++) {
    let index = f32(ray * tile_texels + first * 7 % tile_texels);
    let low = fract((index + 0.5) / f32(rays * tile_texels) + frame.ray_shift.x) * 0.99;
    let angle = (index * 0.618034 + frame.ray_shift.y) * tau;
    let direction = axes * vec3f(sqrt(low) * vec2f(cos(angle), sin(angle)), sqrt(1.0 - low));
    let hit = trace(launch, direction, endless, true);
    if hit.range == endless {
      light += open_radiance(direction);
      open += 1.0;
    } else {
      let bounce = bounce_from(hit, launch.origin + direction * hit.range);
      light += bounce.light;
      albedo += bounce.albedo;
    }
  }
  // What was hit is taken to be lit as this point is, which sums all further bounces.
  let count = f32(rays);
  return vec4f(light / (count - albedo) / open_light(normal), open / count);
}

// Negative if the previous frame did not show the point.
fn earlier_light(words: vec2u, position: vec3f, normal: vec3f) -> vec4f {
  let before = in_earlier_picture(earlier_place(words, position));
  if frame.is_still == 0u && all(before.xy >= vec2f(0.0)) && all(before.xy < frame.pixels) {
    let texel = vec2i(before.xy) / ray_spacing;
    let earlier = textureLoad(guide, texel, 0).xy;
    if abs(bitcast<f32>(earlier.x) - before.z) < 0.04 * before.z + 0.05 && dot(unpack4x8snorm(earlier.y).xyz, normal) > 0.5 {
      return textureLoad(source, texel, 0);
    }
  }
  return vec4f(-1.0);
}

@compute @workgroup_size(ray_group, ray_group)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if is_outside(id.xy) {
    return;
  }
  let pixel = traced_pixel(vec2i(id.xy));
  let position = point_at(pixel);
  let ahead = dot(position, frame.look);
  let words = textureLoad(surfaces, pixel, 0).xy;
  var normal = vec3f(0.0, 1.0, 0.0);
  var light = vec4f(1.0);
  if ahead < 0.5 * endless {
    normal = broad_normal_of(words);
  }
  let share = saturate((f32(occupancy_levels - 1) - 0.25 - level_needed(position)) * 2.0);
  if share > 0.0 {
    let launch = launch_from(position, normal, lift_of(words), fract(place_in_tile(id.xy) * 5.0));
    let earlier = earlier_light(words, position, normal);
    let is_known = earlier.w >= 0.0;
    light = mix(light, gathered(launch, normal, id.xy, max(select(sky_rays, sky_rays / 2, is_known), 1)), share);
    light = select(light, mix(light, earlier, frame.skylight_history), is_known);
  }
  textureStore(output, id.xy, min(light, vec4f(1000.0)));
  textureStore(new_guide, id.xy, vec4u(bitcast<u32>(ahead), pack4x8snorm(vec4f(normal, 0.0)), 0u, 0u));
}
