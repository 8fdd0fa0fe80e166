// The passes that work on pixels share one numbering of bindings, which PixelPasses fills. Here are those of the
// G-buffer and those that differ from pass to pass. Positions are metres from the eye.

@group(0) @binding(0) var<uniform> frame: Shading;
@group(0) @binding(1) var surfaces: texture_2d<u32>;
@group(0) @binding(2) var depths: texture_depth_2d;
@group(0) @binding(3) var<storage, read> grids: array<Grid>;
@group(0) @binding(4) var linear: sampler;
@group(0) @binding(5) var output: texture_storage_2d<rgba16float, write>;
@group(0) @binding(6) var source: texture_2d<f32>;
@group(0) @binding(7) var second_source: texture_2d<f32>;
@group(0) @binding(8) var<uniform> variant: i32;
@group(0) @binding(9) var<uniform> metered: Metered;

const endless = 1e7;  // Metres to the sky.

// From the eye through a point of the picture, to one metre ahead.
fn ray_through(point: vec2f) -> vec3f {
  let uv = point * frame.pixel_size;
  return frame.look + frame.right * (uv.x - 1.0 - frame.jitter.x) + frame.up * (1.0 - uv.y - frame.jitter.y);
}

fn pixel_ray(pixel: vec2i) -> vec3f {
  return ray_through(vec2f(pixel) + 0.5);
}

// How far along a ray a depth is.
fn range_of(depth: f32, ray_length: f32) -> f32 {
  return select(endless, ray_length * near_plane / depth, depth > 0.0);
}

fn point_at(pixel: vec2i) -> vec3f {
  return pixel_ray(pixel) * range_of(textureLoad(depths, pixel, 0), 1.0);
}

// Where a point is in the picture, in pixels, and how far ahead.
fn in_picture(point: vec3f) -> vec3f {
  let ahead = dot(point, frame.look);
  let clip = vec2f(dot(point, frame.right) / dot(frame.right, frame.right), dot(point, frame.up) / dot(frame.up, frame.up));
  return vec3f((vec2f(1.0, -1.0) * (clip / ahead + frame.jitter) + 1.0) / frame.pixel_size, ahead);
}

// The same in the previous frame, less the difference in jitter.
fn in_earlier_picture(point: vec3f) -> vec3f {
  let ahead = max(dot(point, frame.previous_z.xyz), 1e-6);
  let clip = vec2f(dot(point, frame.previous_x.xyz), dot(point, frame.previous_y.xyz)) / ahead + frame.jitter;
  return vec3f((vec2f(clip.x, -clip.y) * 0.5 + 0.5) * frame.pixels, ahead);
}

fn earlier_place(words: vec2u, position: vec3f) -> vec3f {
  let grid = &grids[grid_of(words)];
  return rotate((*grid).motion_rotation, position) + (*grid).motion_shift.xyz;
}

// Plants count as the ground that they stand on.
fn broad_normal_of(words: vec2u) -> vec3f {
  return select(rotate(grids[grid_of(words)].rotation, local_normal_of(words)), vec3f(0.0, 1.0, 0.0),
                kind_of(words) == plant_kind);
}

fn on_screen(pixel: vec2i) -> vec2i {
  return clamp(pixel, vec2i(0), vec2i(frame.pixels) - 1);
}

fn is_outside(texel: vec2u) -> bool {
  return any(texel >= textureDimensions(output));
}

// From 0 to 1, and unlike that of the pixels around.
fn pixel_noise(pixel: vec2i) -> f32 {
  return fract(dot(vec2f(pixel & vec2i(255)), vec2f(0.7548777, 0.5698403)));
}

// The same, and unlike that of the frames before.
fn fresh_noise(pixel: vec2i) -> f32 {
  return fract(pixel_noise(pixel) + frame.noise_phase);
}

// Points that fill the unit disc evenly, turned by `noise`.
fn disc_point(index: i32, count: i32, noise: f32) -> vec2f {
  let angle = f32(index) * 2.3999632 + noise * tau;
  return sqrt((f32(index) + 0.5) / f32(max(count, 1))) * vec2f(cos(angle), sin(angle));
}

// Textures of half the picture's size hold a value, and in w a quarter of the range, which 16 bits then reach.
fn with_range(value: vec3f, range: f32) -> vec4f {
  return vec4f(value, min(0.25 * range, 60000.0));
}

// Four texels of one, and in w their weight, which is small if they show something else.
fn half_size_tap(image: texture_2d<f32>, corner: vec2f, range: f32) -> vec4f {
  let tap = textureSampleLevel(image, linear, corner / ceil(frame.pixels / 2.0), 0.0);
  let difference = 25.0 * (4.0 * tap.w - range) / range;
  return vec4f(tap.rgb, 1.0) / (1.0 + difference * difference);
}

// The mean of the 4 × 4 texels around a pixel, each of which looked elsewhere.
fn half_size_mean(image: texture_2d<f32>, pixel: vec2i, range: f32) -> vec3f {
  let corner = vec2f((pixel + 1) / 2);
  let sum = half_size_tap(image, corner - 1.0, range) + half_size_tap(image, corner + vec2f(1.0, -1.0), range) +
            half_size_tap(image, corner + vec2f(-1.0, 1.0), range) + half_size_tap(image, corner + 1.0, range);
  return sum.rgb / max(sum.w, 1e-20);
}

// Which of such 16 texels one is, from 0 to 1.
fn place_in_tile(texel: vec2u) -> f32 {
  return (f32(i32((texel.x & 3u) + 4u * (texel.y & 3u))) + frame.noise_phase) / 16.0;
}
