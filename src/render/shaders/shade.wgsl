// How much of the sun and of the sky reach a point. Positions are metres from the eye.

@group(0) @binding(8) var shadow_map: texture_depth_2d;
@group(0) @binding(9) var shadow_test: sampler_comparison;

const penumbra_angle = 0.012;  // Radians.
const widest_filter = 6.0;     // Texels.
const occlusion_reach = 1.6;   // Metres.

// Points that fill the unit disc evenly, turned by `noise`.
fn disc_point(index: i32, count: i32, noise: f32) -> vec2f {
  let angle = f32(index) * 2.3999632 + noise * tau;
  return sqrt((f32(index) + 0.5) / f32(max(count, 1))) * vec2f(cos(angle), sin(angle));
}

fn in_light_axes(v: vec3f) -> vec3f {
  return vec3f(dot(v, frame.light_x.xyz), dot(v, frame.light_y.xyz), dot(v, frame.light.xyz));
}

fn sunlight(position: vec3f, world_normal: vec3f, noise: f32) -> f32 {
  let point = in_light_axes(position);
  let normal = in_light_axes(world_normal);
  var cascade = vec4f(0.0, 0.0, 0.0, 1.0);
  var index = 0.0;
  var outwards = 1.0;
  for (var i = cascade_count - 1; i >= 0; i--) {
    let offset = abs(point.xy - frame.cascades[i].xy);
    let reach = max(offset.x, offset.y) / (frame.cascades[i].w * cascade_used);
    let inside = reach < 1.0;
    cascade = select(cascade, frame.cascades[i], inside);
    index = select(index, f32(i), inside);
    outwards = select(outwards, select(0.0, reach, i == cascade_count - 1), inside);
  }
  if outwards >= 1.0 {
    return 1.0;
  }

  let texel = 2.0 * cascade.w / shadow_side;
  let lifted = point + normal * (1.3 * texel + 0.003) - cascade.xyz;
  let across = 1.0 / f32(max(cascade_count, 1));
  let to_uv = vec2f(0.5 * across, -0.5) / cascade.w;
  let centre = lifted.xy * to_uv + vec2f((index + 0.5) * across, 0.5);
  let depth = lifted.z / shadow_depth + 0.5;
  // Each tap is compared with the surface's own plane at that tap.
  let tilt = -normal.xy / (max(normal.z, 0.1) * shadow_depth);

  var radius = select(1.2 * texel, 0.0, shadow_taps == 1);
  if shadow_taps > 4 {
    var gaps = vec2f(0.0);
    for (var i = 0; i < 8; i++) {
      let offset = disc_point(i, 8, noise) * (widest_filter * texel * f32(i) / 7.0);
      let nearest = textureLoad(shadow_map, vec2i((centre + offset * to_uv) * vec2f(textureDimensions(shadow_map))), 0);
      let gap = (nearest - depth - dot(offset, tilt)) * shadow_depth;
      gaps += select(vec2f(0.0), vec2f(gap, 1.0), gap > 0.0);
    }
    radius = clamp(penumbra_angle * gaps.x / max(gaps.y, 1.0), texel, widest_filter * texel);
  }
  var lit = 0.0;
  for (var i = 0; i < shadow_taps; i++) {
    let offset = select(disc_point(i, shadow_taps, noise) * radius, vec2f(0.0), shadow_taps == 1);
    lit += textureSampleCompareLevel(shadow_map, shadow_test, centre + offset * to_uv, depth + dot(offset, tilt));
  }
  return mix(lit / f32(shadow_taps), 1.0, saturate(outwards * 6.0 - 5.0));
}

// Judged from the depths of nearby pixels.
fn openness(pixel: vec2i, position: vec3f, normal: vec3f, noise: f32) -> f32 {
  let ahead = dot(position, frame.look);
  let reach = occlusion_reach + 0.02 * ahead;
  let pixels = min(reach / ahead, 0.2) / frame.pixel_angle;
  var blocked = 0.0;
  for (var i = 0; i < occlusion_taps; i++) {
    let spread = (f32(i) + fract(noise * 7.0)) / f32(max(occlusion_taps, 1));
    let neighbour = on_screen(pixel + vec2i(disc_point(i, i + 1, noise) * (spread * pixels)));
    let to = pixel_ray(neighbour) * (near_plane / max(textureLoad(depths, neighbour, 0), 1e-9)) - position;
    let gap = length(to) + 1e-4;
    blocked += saturate(dot(to, normal) / gap - 0.1) * saturate(2.0 - gap / reach);
  }
  return 1.0 - min(1.5 * blocked / f32(max(occlusion_taps, 1)), 0.85);
}
