// A palette entry, as Looks packs it.

// As in Pattern.
const bricks = 1u;
const planks = 2u;
const cobbles = 3u;
const bark = 4u;
const shingles = 5u;
const ore = 6u;
const foliage = 7u;
const turf = 8u;

struct Look {
  color: vec3f,
  jitter: f32,
  emission: vec3f,
  is_burning: bool,
  roughness: f32,
  metalness: f32,
  murk: f32,
  opacity: f32,
  pattern: u32,
  recipe: u32,  // 0 is none.
  up: f32,
  wear: f32,
}

fn unpack_look(words: vec4u) -> Look {
  let paint = unpack4x8unorm(words.x);
  let glow = unpack4x8unorm(words.y);
  let finish = unpack4x8unorm(words.z);
  let state = unpack4x8unorm(words.w);
  return Look(paint.rgb * paint.rgb, paint.a, glow.rgb * glow.rgb * max_emission, glow.a > 0.0, finish.x, finish.y,
              finish.z, finish.w, words.w & 255u, (words.w >> 8u) & 255u, 2.0 * state.z - 1.0, state.w);
}

fn is_aglow(words: vec4u) -> bool {
  return words.y != 0u;
}
