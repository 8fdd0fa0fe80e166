@group(0) @binding(7) var clouds: texture_2d<f32>;

// The air alone, which is also the colour of fog.
fn air_color(direction: vec3f) -> vec3f {
  let low = 1.0 - saturate(direction.y);
  let squared = low * low;
  let haze = squared * squared * (0.45 + 0.55 * squared * squared);
  let near_light = saturate(dot(direction, frame.light.xyz));
  let wide = near_light * near_light * near_light;
  let narrow = wide * wide * wide;
  let glow = wide * (0.03 + 0.16 * haze) + 0.16 * narrow * narrow * narrow;
  return mix(frame.zenith.rgb, frame.horizon.rgb, haze) + frame.direct.rgb * glow;
}

fn stars(direction: vec3f) -> f32 {
  let at = direction * 160.0;
  let cell = bitcast<vec3u>(vec3i(floor(at)));
  let luck = signed_unit(scramble(scramble(dot(cell, vec3u(0x9e3779b1u, 0xc2b2ae3du, 0x27d4eb2fu)))));
  return saturate(luck * 50.0 - 49.0) * saturate(1.0 - 3.0 * length(fract(at) - 0.5));
}

fn behind_clouds(direction: vec3f, color: vec3f) -> vec3f {
  let uv = direction.xz / (1.0 + max(direction.y, 0.0)) * 0.5 + 0.5;
  let cloud = textureSampleLevel(clouds, linear, uv, 0.0).rg * f32(direction.y > 0.0);
  let shaded = frame.ambient.rgb * 0.8 + frame.horizon.rgb * 0.25 + frame.direct.rgb * 0.08;
  return color * (1.0 - cloud.r) + shaded * cloud.r + frame.direct.rgb * (cloud.g * 1.25);
}

fn sky_color(direction: vec3f, air: vec3f) -> vec3f {
  let disc = saturate((dot(direction, frame.light.xyz) - 0.99978) * 14000.0);
  var color = air + frame.direct.rgb * (disc * 12.0 * saturate(direction.y * 60.0 + 1.0));
  if frame.sun.y < -0.05 {
    color += stars(direction) * saturate(-frame.sun.y * 5.0 - 0.25) * saturate(direction.y * 5.0) * 1.5;
  }
  return behind_clouds(direction, color);
}

// `color` as it looks from `range` metres away, through the air.
fn hazed(color: vec3f, air: vec3f, range: f32) -> vec3f {
  let far = range / frame.view_distance;
  return mix(air, color, exp(-(0.3 * far + 0.45 * far * far) * vec3f(0.8, 0.95, 1.15)));
}
