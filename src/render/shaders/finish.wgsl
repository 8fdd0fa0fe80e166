// The lens: sharpness, tilt-shift and bloom. `source` is the blended frames, and `second_source` the bloom.

fn blurred(uv: vec2f, radius: f32, noise: f32) -> vec3f {
  const taps = 32;
  var sum = vec3f(0.0);
  for (var i = 0; i < taps; i++) {
    sum += textureSampleLevel(source, linear, uv + disc_point(i, taps, noise) * radius / frame.pixels, 0.0).rgb;
  }
  return sum / f32(taps);
}

// Gives back some of what blending frames took, without going beyond the colours around.
fn sharpened(pixel: vec2i, color: vec3f) -> vec3f {
  let a = textureLoad(source, on_screen(pixel + vec2i(1, 0)), 0).rgb;
  let b = textureLoad(source, on_screen(pixel - vec2i(1, 0)), 0).rgb;
  let c = textureLoad(source, on_screen(pixel + vec2i(0, 1)), 0).rgb;
  let d = textureLoad(source, on_screen(pixel - vec2i(0, 1)), 0).rgb;
  return clamp(color + 0.1 * (4.0 * color - a - b - c - d), min(color, min(min(a, b), min(c, d))),
               max(color, max(max(a, b), max(c, d))));
}

@compute @workgroup_size(pixel_group, pixel_group)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let pixel = vec2i(id.xy);
  if any(pixel >= vec2i(frame.pixels)) {
    return;
  }
  let uv = (vec2f(pixel) + 0.5) / frame.pixels;
  var color = textureLoad(source, pixel, 0).rgb;
  let radius = frame.tilt_shift * 0.016 * frame.pixels.y * smoothstep(0.1, 0.5, abs(uv.y - 0.52));
  if radius > 0.4 {
    color = blurred(uv, radius, pixel_noise(pixel));
  } else if reflections {
    color = sharpened(pixel, color);
  }
  color = expanded(color);
  if frame.bloom_strength > 0.0 {
    color += textureSampleLevel(second_source, linear, uv, 0.0).rgb * frame.bloom_strength;
  }
  develop(pixel, color);
}
