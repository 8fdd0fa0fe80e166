// Ambient occlusion from the depths of nearby pixels, at half the resolution. Each texel of a 4 × 4 tile looks in other
// directions, and the lighting averages them.

fn openness(pixel: vec2i, position: vec3f, turn: f32, offset: f32) -> f32 {
  let normal = broad_normal_of(textureLoad(surfaces, pixel, 0).xy);
  let ahead = dot(position, frame.look);
  let reach = frame.occlusion_radius * (1.0 + 0.03 * ahead);
  let pixels = min(reach / ahead, 0.25) / frame.pixel_angle;
  var heading = vec2f(cos(turn * tau), sin(turn * tau));
  var blocked = 0.0;
  for (var i = 0; i < occlusion_taps; i++) {
    let spread = (f32(i) + offset) / f32(max(occlusion_taps, 1));
    let to = point_at(on_screen(pixel + vec2i(heading * (spread * pixels)))) - position;
    let gap = length(to) + 1e-4;
    blocked += saturate(dot(to, normal) / gap - 0.1) * saturate(2.0 - gap / reach);
    heading = mat2x2f(-0.7374, 0.6755, -0.6755, -0.7374) * heading;  // By the golden angle.
  }
  return 1.0 - frame.occlusion_strength * blocked / f32(max(occlusion_taps, 1));
}

@compute @workgroup_size(pixel_group, pixel_group)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if is_outside(id.xy) {
    return;
  }
  let pixel = 2 * vec2i(id.xy);
  let position = point_at(pixel);
  var open = 1.0;
  if length(position) < frame.view_distance {
    let place = place_in_tile(id.xy);
    open = openness(pixel, position, place, fract(place * 6.112));
  }
  textureStore(output, id.xy, with_range(vec3f(open), length(position)));
}
