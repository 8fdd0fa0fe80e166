// Ambient occlusion at the scale of a room, from the depths of nearby pixels, at half the resolution. Each texel of a
// 4 × 4 tile looks in other directions, and the lighting averages them. Red is how open a point is; green, its range.

@group(0) @binding(4) var occlusion: texture_storage_2d<rgba16float, write>;

const near_reach = 1.6;  // Metres.

fn point_at(pixel: vec2i) -> vec3f {
  return pixel_ray(pixel) * (near_plane / max(textureLoad(depths, pixel, 0), 1e-6));
}

fn openness(pixel: vec2i, position: vec3f, turn: f32, step: f32) -> f32 {
  let words = textureLoad(surfaces, pixel, 0).xy;
  let normal = rotate(grids[grid_of(words)].rotation, local_normal_of(words));
  let ahead = dot(position, frame.look);
  let reach = near_reach + 0.02 * ahead;
  let pixels = min(reach / ahead, 0.25) / frame.pixel_angle;
  var heading = vec2f(cos(turn * tau), sin(turn * tau));
  var blocked = 0.0;
  for (var i = 0; i < occlusion_taps; i++) {
    let spread = (f32(i) + step) / f32(occlusion_taps);
    let to = point_at(on_screen(pixel + vec2i(heading * (spread * pixels)))) - position;
    let gap = length(to) + 1e-4;
    blocked += saturate(dot(to, normal) / gap - 0.1) * saturate(2.0 - gap / reach);
    heading = mat2x2f(-0.7374, 0.6755, -0.6755, -0.7374) * heading;  // By the golden angle.
  }
  return 1.0 - 1.4 * blocked / f32(occlusion_taps);
}

@compute @workgroup_size(pixel_group, pixel_group)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let pixel = 2 * vec2i(id.xy);
  if any(pixel >= vec2i(frame.pixels)) {
    return;
  }
  let position = point_at(pixel);
  var open = 1.0;
  if length(position) < frame.view_distance {
    let place = f32(i32((id.x & 3u) + 4u * (id.y & 3u))) + frame.noise_phase;
    open = openness(pixel, position, place / 16.0, fract(place * 0.382));
  }
  textureStore(occlusion, id.xy, vec4f(open, length(position), 0.0, 0.0));
}
