// How much of the lamps' light gets past walls, at half the resolution. The texels of a 4 × 4 tile ask other lamps, or
// other points of one, and the lighting averages them. Each holds the light that arrives over the luminance of all
// that might, and how far ahead it is; that is 0 if no lamp faces it.

fn lamp_shade(pixel: vec2i, noise: f32) -> vec4f {
  let position = point_at(pixel);
  let ahead = dot(position, frame.look);
  if ahead > 0.5 * endless {
    return vec4f(0.0);
  }
  let words = textureLoad(surfaces, pixel, 0).xy;
  let broad_normal = broad_normal_of(words);
  let normal = select(broad_normal, vec3f(0.0), kind_of(words) == plant_kind);
  let cluster = cluster_at(pixel, ahead);
  let light = unshaded_lamplight(cluster, position, normal);
  if luminance(light) < 1e-5 {
    return vec4f(0.0);
  }
  let launch = launch_from(position, broad_normal, lift_of(words), fract(noise * 11.0));
  let rays = rays_for_lamplight(light, luminance(frame.ambient.rgb * metered.openness));
  return with_range(shaded_lamplight(light, cluster, position, normal, launch, noise, rays) / luminance(light), ahead);
}

@compute @workgroup_size(ray_group, ray_group)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if is_outside(id.xy) {
    return;
  }
  textureStore(output, id.xy, lamp_shade(2 * vec2i(id.xy), place_in_tile(id.xy)));
}
