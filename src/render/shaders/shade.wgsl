// How much of the sun and of the sky reach a point. Positions are metres from the eye.

@group(0) @binding(8) var shadow_map: texture_depth_2d_array;
@group(0) @binding(9) var shadow_test: sampler_comparison;
@group(0) @binding(10) var occlusion: texture_2d<f32>;

const penumbra_angle = 0.012;  // Radians.
const widest_filter = 6.0;     // Texels.

// Points that fill the unit disc evenly, turned by `noise`.
fn disc_point(index: i32, count: i32, noise: f32) -> vec2f {
  let angle = f32(index) * 2.3999632 + noise * tau;
  return sqrt((f32(index) + 0.5) / f32(max(count, 1))) * vec2f(cos(angle), sin(angle));
}

fn in_light_axes(v: vec3f) -> vec3f {
  return vec3f(dot(v, frame.light_x.xyz), dot(v, frame.light_y.xyz), dot(v, frame.light.xyz));
}

// Where a point is in the shadow map.
struct ShadowPoint {
  uv: vec2f,
  depth: f32,
  layer: i32,
  to_uv: vec2f,  // From metres.
  tilt: vec2f,   // Of the surface's plane, in depth a metre: each tap is compared with the plane at that tap.
}

fn shadow_tap(point: ShadowPoint, offset: vec2f) -> f32 {
  return textureSampleCompareLevel(shadow_map, shadow_test, point.uv + offset * point.to_uv, point.layer,
                                   point.depth + dot(offset, point.tilt));
}

// From how far away the things are that shade a point.
fn penumbra(point: ShadowPoint, texel: f32, noise: f32) -> f32 {
  var gaps = vec2f(0.0);
  for (var i = 0; i < 8; i++) {
    let offset = disc_point(i, 8, noise) * (widest_filter * texel * f32(i) / 7.0);
    let nearest = textureLoad(shadow_map, vec2i(fract(point.uv + offset * point.to_uv) * shadow_side), point.layer, 0);
    let gap = (nearest - point.depth - dot(offset, point.tilt)) * shadow_depth;
    gaps += select(vec2f(0.0), vec2f(gap, 1.0), gap > 0.0);
  }
  return clamp(penumbra_angle * gaps.x / max(gaps.y, 1.0), texel, widest_filter * texel);
}

// 1 at the edge of the part of a cascade that is in use.
fn outwards(point: vec3f, cascade: vec4f) -> f32 {
  let offset = abs(point.xy - cascade.xy);
  return max(offset.x, offset.y) / (cascade.w * cascade_used);
}

// A `rough` answer takes one tap.
fn sunlight(position: vec3f, world_normal: vec3f, noise: f32, rough: bool) -> f32 {
  const last = max(cascade_count - 1, 0);
  let place = in_light_axes(position);
  let fade = saturate(outwards(place, frame.cascades[last]) * 6.0 - 5.0);
  if cascade_count == 0 || fade >= 1.0 {
    return 1.0;
  }
  // Written out, as a software adapter unrolls no loop.
  var eye = frame.cascade_eyes[last];
  eye = select(eye, frame.cascade_eyes[2], last > 2 && outwards(place, frame.cascades[2]) < 1.0);
  eye = select(eye, frame.cascade_eyes[1], last > 1 && outwards(place, frame.cascades[1]) < 1.0);
  eye = select(eye, frame.cascade_eyes[0], last > 0 && outwards(place, frame.cascades[0]) < 1.0);
  let width = eye.w;
  let layer = i32(width > 2.0 * frame.cascades[0].w) + i32(last > 1 && width > 2.0 * frame.cascades[1].w) +
              i32(last > 2 && width > 2.0 * frame.cascades[2].w);

  let texel = width / shadow_side;
  let normal = in_light_axes(world_normal);
  let lifted = place + normal * (1.3 * texel + 0.003);
  let to_uv = vec2f(1.0, -1.0) / width;
  let point = ShadowPoint(eye.xy + lifted.xy * to_uv, eye.z + lifted.z / shadow_depth, layer, to_uv,
                          -normal.xy / (max(normal.z, 0.1) * shadow_depth));
  if shadow_taps == 1 || rough {
    return mix(shadow_tap(point, vec2f(0.0)), 1.0, fade);
  }
  var radius = 1.2 * texel;
  if shadow_taps > 4 {
    radius = penumbra(point, texel, noise);
  }
  var lit = 0.0;
  for (var i = 0; i < shadow_taps; i++) {
    lit += shadow_tap(point, disc_point(i, shadow_taps, noise) * radius);
  }
  return mix(lit / f32(shadow_taps), 1.0, fade);
}

// The openness of four texels and their weight, which is small if they show something else.
fn occlusion_tap(texel: vec2f, range: f32) -> vec2f {
  let tap = textureSampleLevel(occlusion, linear, texel / ceil(frame.pixels / 2.0), 0.0).rg;
  let difference = 25.0 * (tap.g - range) / range;
  return vec2f(tap.r, 1.0) / (1.0 + difference * difference);
}

fn openness(pixel: vec2i, range: f32) -> f32 {
  if occlusion_taps == 0 {
    return 1.0;
  }
  let texel = vec2f((pixel + 1) / 2);  // A corner, so that the four taps cover one whole tile.
  let sum = occlusion_tap(texel - 1.0, range) + occlusion_tap(texel + vec2f(1.0, -1.0), range) +
            occlusion_tap(texel + vec2f(-1.0, 1.0), range) + occlusion_tap(texel + 1.0, range);
  return max((sum.x + 0.01) / (sum.y + 0.01), 0.2);
}
