// Keeps the light of the opaque surfaces for the passes that look at more than one pixel of it.

@compute @workgroup_size(pixel_group, pixel_group)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if is_outside(id.xy) {
    return;
  }
  let pixel = vec2i(id.xy);
  let depth = textureLoad(depths, pixel, 0);
  if depth > 0.0 {
    let ray = pixel_ray(pixel);
    let ray_length = length(ray);
    textureStore(output, pixel, lit_surface(pixel, ray / ray_length, ray_length, range_of(depth, ray_length)));
  }
}
