// Blends a window's frame, in `source`, into the earlier ones, each of which sampled another place in its pixels.

// How many pixels away the point that a pixel shows was in the previous frame.
fn motion(pixel: vec2i, depth: f32) -> vec2f {
  var point = pixel_ray(pixel);
  if depth > 0.0 {
    point = earlier_place(textureLoad(surfaces, pixel, 0).xy, point * (near_plane / depth));
  }
  return in_earlier_picture(point).xy - vec2f(pixel) - 0.5;
}

// Catmull-Rom weights of the four texels around a point.
fn cubic_weights(t: f32) -> vec4f {
  let s = 1.0 - t;
  return vec4f(-0.5 * t * s * s, s + t * s * (1.0 - 1.5 * t), t + t * s * (1.0 - 1.5 * s), -0.5 * t * t * s);
}

// A linear filter would blur the history a little more in every frame.
fn sharp_history(at: vec2f) -> vec3f {
  let base = floor(at);
  let across = cubic_weights(at.x - base.x);
  let down = cubic_weights(at.y - base.y);
  let weight_x = vec3f(across.x, across.y + across.z, across.w);
  let weight_y = vec3f(down.x, down.y + down.z, down.w);
  let size = frame.pixels;
  let u = (base.x + 0.5 + vec3f(-1.0, across.z / weight_x.y, 2.0)) / size.x;
  let v = (base.y + 0.5 + vec3f(-1.0, down.z / weight_y.y, 2.0)) / size.y;
  var sum = vec3f(0.0);
  for (var y = 0; y < 3; y++) {
    for (var x = 0; x < 3; x++) {
      sum += textureSampleLevel(second_source, linear, vec2f(u[x], v[y]), 0.0).rgb * weight_x[x] * weight_y[y];
    }
  }
  return sum;
}

fn blend_live(pixel: vec2i, now: vec3f, steadiness: f32) -> vec3f {
  var low = now;
  var high = now;
  // The nearest neighbour decides the motion, so that an edge moves with its object.
  var nearest = pixel;
  var nearest_depth = textureLoad(depths, pixel, 0);
  for (var i = 0; i < 9; i++) {
    let neighbour = on_screen(pixel + vec2i(i % 3, i / 3) - 1);
    let color = textureLoad(source, neighbour, 0).rgb;
    low = min(low, color);
    high = max(high, color);
    let depth = textureLoad(depths, neighbour, 0);
    if depth > nearest_depth {
      nearest = neighbour;
      nearest_depth = depth;
    }
  }
  let before = vec2f(pixel) + motion(nearest, nearest_depth);
  if any(before < vec2f(-0.5)) || any(before > frame.pixels - 0.5) {
    return now;
  }
  // A colour that no neighbour has belongs to something that is no longer there.
  return mix(now, clamp(sharp_history(before), low, high), frame.history_weight * steadiness);
}

@compute @workgroup_size(pixel_group, pixel_group)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if is_outside(id.xy) {
    return;
  }
  let now = textureLoad(source, id.xy, 0);
  textureStore(output, id.xy, vec4f(blend_live(vec2i(id.xy), now.rgb, now.a), 1.0));
}
