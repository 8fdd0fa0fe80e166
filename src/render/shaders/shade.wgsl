// How much of the sun reaches a point.

@group(0) @binding(12) var shadow_map: texture_depth_2d_array;
@group(0) @binding(13) var shadow_test: sampler_comparison;

const penumbra_angle = 0.012;  // Radians.
const widest_filter = 6.0;     // Texels.

// Each has the axes of the light as it was when it was last drawn.
struct Cascade {
  across: vec4f,  // With the centre in w,
  up: vec4f,
  light: vec3f,
  eye: vec4f,
  layer: i32,
}

fn cascade_of(layer: i32) -> Cascade {
  return Cascade(frame.cascade_x[layer], frame.cascade_y[layer], frame.cascade_z[layer].xyz, frame.cascade_eyes[layer], layer);
}

// 1 at the edge of the part of a cascade that is in use.
fn outwards(position: vec3f, cascade: Cascade) -> f32 {
  let offset = abs(vec2f(dot(position, cascade.across.xyz) - cascade.across.w, dot(position, cascade.up.xyz) - cascade.up.w));
  return 2.0 * max(offset.x, offset.y) / (cascade.eye.w * cascade_used);
}

// Where a point is in the shadow map.
struct ShadowPoint {
  uv: vec2f,
  depth: f32,
  layer: i32,
  to_uv: vec2f,  // From metres.
  tilt: vec2f,   // Of the surface's plane, in depth a metre: each tap is compared with the plane at that tap.
  texel: f32,    // Metres.
  fade: f32,     // 1 beyond the last cascade.
}

fn shadow_point(position: vec3f, world_normal: vec3f) -> ShadowPoint {
  const last = max(cascade_count - 1, 0);
  var cascade = cascade_of(last);
  let beyond = max(outwards(position, cascade), abs(dot(position, cascade.light)) * (6.0 / shadow_depth));
  // Written out, as a software adapter unrolls no loop.
  if last > 2 && outwards(position, cascade_of(2)) < 1.0 {
    cascade = cascade_of(2);
  }
  if last > 1 && outwards(position, cascade_of(1)) < 1.0 {
    cascade = cascade_of(1);
  }
  if last > 0 && outwards(position, cascade_of(0)) < 1.0 {
    cascade = cascade_of(0);
  }
  let axes = mat3x3f(cascade.across.xyz, cascade.up.xyz, cascade.light);
  let texel = cascade.eye.w / shadow_side;
  let normal = world_normal * axes;
  let lifted = position * axes + normal * (1.3 * texel + 0.003);
  let to_uv = vec2f(1.0, -1.0) / cascade.eye.w;
  return ShadowPoint(cascade.eye.xy + lifted.xy * to_uv, cascade.eye.z + lifted.z / shadow_depth, cascade.layer, to_uv,
                     -normal.xy / (max(normal.z, 0.1) * shadow_depth), texel,
                     select(saturate(beyond * 6.0 - 5.0), 1.0, cascade_count == 0 || frame.is_indoors != 0u));
}

fn shadow_tap(point: ShadowPoint, offset: vec2f) -> f32 {
  return textureSampleCompareLevel(shadow_map, shadow_test, point.uv + offset * point.to_uv, point.layer,
                                   point.depth + dot(offset, point.tilt));
}

// From how far away the things are that shade a point.
fn penumbra(point: ShadowPoint, noise: f32) -> f32 {
  var gaps = vec2f(0.0);
  for (var i = 0; i < 8; i++) {
    let offset = disc_point(i, 8, noise) * (widest_filter * point.texel * f32(i) / 7.0);
    let nearest = textureLoad(shadow_map, vec2i(fract(point.uv + offset * point.to_uv) * shadow_side), point.layer, 0);
    let gap = (nearest - point.depth - dot(offset, point.tilt)) * shadow_depth;
    gaps += select(vec2f(0.0), vec2f(gap, 1.0), gap > 0.0);
  }
  return clamp(penumbra_angle * gaps.x / max(gaps.y, 1.0), point.texel, widest_filter * point.texel);
}

// With one tap.
fn rough_sunlight(position: vec3f, normal: vec3f) -> f32 {
  let point = shadow_point(position, normal);
  return mix(shadow_tap(point, vec2f(0.0)), 1.0, point.fade);
}

// Beyond the cascades, only what the picture shows can cast a shadow.
fn pictured_sunlight(position: vec3f, normal: vec3f, noise: f32) -> f32 {
  const steps = 14;
  let range = length(position);
  let start = position + normal * (2.0 * range * frame.pixel_angle);
  for (var i = 0; i < steps; i++) {
    let share = (f32(i) + noise) / f32(steps);
    let reach = range * (0.002 + 0.12 * share * share);
    let seen = in_picture(start + frame.light.xyz * reach);
    let sunk = seen.z - range_of(textureLoad(depths, on_screen(vec2i(seen.xy)), 0), 1.0);
    if sunk > 0.004 * range && sunk < 0.012 * range + 0.5 * reach && all(seen.xy > vec2f(0.0)) && all(seen.xy < frame.pixels) {
      return 0.0;
    }
  }
  return 1.0;
}

fn sunlight(position: vec3f, normal: vec3f, noise: f32) -> f32 {
  let point = shadow_point(position, normal);
  var beyond = 1.0;
  if shadow_taps > 1 && cascade_count > 0 && point.fade > 0.0 {
    beyond = pictured_sunlight(position, normal, noise);
  }
  if point.fade >= 1.0 {
    return beyond;
  }
  if shadow_taps == 1 {
    return mix(shadow_tap(point, vec2f(0.0)), 1.0, point.fade);
  }
  var radius = 1.2 * point.texel;
  if shadow_taps > 4 {
    radius = penumbra(point, noise);
  }
  var lit = 0.0;
  for (var i = 0; i < shadow_taps; i++) {
    lit += shadow_tap(point, disc_point(i, shadow_taps, noise) * radius);
  }
  return mix(lit / f32(shadow_taps), beyond, point.fade);
}
