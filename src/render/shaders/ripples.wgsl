// What moves on and under a fluid's surface. Every pattern repeats within `ripple_period`, in metres and in seconds.

@group(0) @binding(27) var<uniform> lively: Lively;
@group(0) @binding(28) var eddies: texture_2d<f32>;

// The velocity in xy, and the foam in z.
fn eddy_at(position: vec3f) -> vec3f {
  let texel = lively.eddy_eye + position.xz * lively.eddies_a_metre;
  if any(texel < vec2f(0.5)) || any(texel > lively.eddy_texels - 0.5) {
    return vec3f(0.0);
  }
  let eddy = textureSampleLevel(eddies, linear, texel / f32(eddy_side), 0.0).rgb;
  return vec3f((eddy.xy * 255.0 - 128.0) / 127.0 * max_eddy_speed, eddy.z);
}

// Waves of about 1 / `frequency` metres, turned by `turn`, with their slopes in the unturned axes.
fn wave(at: vec2f, turn: vec2f, frequency: f32, drift: vec2f, footprint: f32) -> vec3f {
  let axes = mat2x2f(turn, vec2f(-turn.y, turn.x));
  let noise = sloped_noise(at * axes * frequency + drift * frame.time, 32u);
  return vec3f(axes * noise.xy / length(turn), noise.z) * saturate(1.6 - 3.0 * footprint * frequency * length(turn));
}

// The slopes of the ripples in xy, and in z a pattern from about -1 to 1 for foam to follow. `footprint` is the size of
// a pixel in metres.
fn ripples(at: vec2f, footprint: f32) -> vec3f {
  var sum = wave(at, vec2f(2.0, 1.0), 0.5, vec2f(0.5, 0.25), footprint) * vec3f(0.9, 0.9, 0.4) +
            wave(at, vec2f(1.0, -1.0), 2.0, vec2f(-0.75, 0.875), footprint) * vec3f(0.7, 0.7, 0.5);
  if noise_octaves > 2 {
    sum += wave(at, vec2f(1.0, 3.0), 2.0, vec2f(1.25, -1.125), footprint) * vec3f(0.45, 0.45, 0.45);
  }
  if noise_octaves > 3 {
    sum += wave(at, vec2f(3.0, -2.0), 4.0, vec2f(-1.5, -1.75), footprint) * vec3f(0.25, 0.25, 0.35);
  }
  return sum;
}

// Ripples that are carried along. Two copies take turns, each starting again while the other hides it.
fn carried_ripples(at: vec2f, velocity: vec2f, footprint: f32) -> vec3f {
  const rate = 2.0;  // Turns a second.
  let phase = fract(frame.time * rate);
  var sum = ripples(at - velocity * ((phase - 0.5) / rate), footprint);
  if any(abs(velocity) > vec2f(0.02)) {
    let other = ripples(at - velocity * ((fract(phase + 0.5) - 0.5) / rate), footprint);
    sum = mix(sum, other, smoothstep(0.2, 0.8, abs(2.0 * phase - 1.0)));
  }
  return sum;
}

// Long waves, which are all that shows from afar.
fn swell(at: vec2f, footprint: f32) -> vec2f {
  return wave(at, vec2f(1.0, 1.0), 0.125, vec2f(0.125, -0.25), footprint * 0.25).xy;
}

// Scales the sunlight that ripples focus on a bed `depth` metres down.
fn caustics(position: vec3f, depth: f32, footprint: f32) -> f32 {
  let at = lively.pattern_eye.xz + position.xz + frame.light.xz * depth;
  let first = value_noise(vec2f(at.x + at.y, at.x - at.y) * 2.0 + frame.time * vec2f(0.625, 0.25), 32u);
  let second = value_noise(vec2f(2.0 * at.x + at.y, at.x - 2.0 * at.y) - frame.time * vec2f(0.375, 0.5), 32u);
  let ridge = saturate(1.0 - 1.6 * abs(first + second));
  return 1.0 + (2.2 * ridge * ridge * ridge - 0.4) * saturate(depth * 3.0) * saturate(1.3 - 6.0 * footprint);
}
