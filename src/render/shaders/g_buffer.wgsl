// The bindings and helpers of the passes that read the G-buffer.

@group(0) @binding(0) var<uniform> frame: Shading;
@group(0) @binding(1) var surfaces: texture_2d<u32>;
@group(0) @binding(2) var depths: texture_depth_2d;
@group(0) @binding(3) var<storage, read> grids: array<Grid>;

// From the eye through the point that a pixel sampled, to one metre ahead.
fn pixel_ray(pixel: vec2i) -> vec3f {
  let uv = (vec2f(pixel) + 0.5) * frame.pixel_size;
  return frame.look + frame.right * (uv.x - 1.0 - frame.jitter.x) + frame.up * (1.0 - uv.y - frame.jitter.y);
}

fn on_screen(pixel: vec2i) -> vec2i {
  return clamp(pixel, vec2i(0), vec2i(frame.pixels) - 1);
}

// From 0 to 1, and unlike that of the pixels around.
fn pixel_noise(pixel: vec2i) -> f32 {
  return fract(dot(vec2f(pixel & vec2i(255)), vec2f(0.7548777, 0.5698403)));
}
