// From light to display colours.

@group(0) @binding(22) var developed: texture_storage_2d<rgba8unorm, write>;
@group(0) @binding(23) var portal_picture: texture_2d<f32>;

// Frames are blended in this form, in which a glint cannot outweigh the pixels around it.
fn compressed(color: vec3f) -> vec3f {
  return color / (1.0 + min(greatest_of(color), 60.0) * 0.5);
}

fn expanded(color: vec3f) -> vec3f {
  return color / max(1.0 - 0.5 * greatest_of(color), 1.0 / 31.0);
}

// A soft toe and a long shoulder. Very bright colours bleach, as on film.
fn tone_mapped(color: vec3f) -> vec3f {
  let x = color + 0.035 * max(color.r + color.g + color.b - 2.5, 0.0);
  return 1.04 * x * (x + 0.075) / (x * (x + 0.5) + 0.13);
}

// Cool shadows and warm highlights.
fn split_toned(color: vec3f) -> vec3f {
  let brightness = luminance(color);
  let tone = mix(vec3f(0.93, 1.0, 1.1), vec3f(1.06, 1.0, 0.9), smoothstep(0.0, 0.45, brightness));
  return mix(vec3f(brightness), color, frame.saturation) * mix(vec3f(1.0), tone, frame.grading);
}

fn develop(pixel: vec2i, light: vec3f) {
  let outwards = (vec2f(pixel) + 0.5) * frame.pixel_size - 1.0;
  let rim = 0.5 * dot(outwards, outwards);
  var color = light * (1.0 - frame.vignette * rim * (0.4 + 0.6 * rim));
  color = split_toned(select(color, tone_mapped(color), frame.tone_mapping != 0u));
  // Nearly the sRGB curve.
  let root = sqrt(saturate(color));
  color = root * (1.12 - 0.12 * root) + (pixel_noise(pixel) - 0.5) / 255.0;
  if frame.grain > 0.0 {
    color += 0.08 * frame.grain * signed_unit(cell_hash(vec3i(pixel, i32(frame.time * 24.0)))) * (1.1 - luminance(color));
  }
  if frame.has_portal != 0u && (textureLoad(surfaces, pixel, 0).x & portal_bit) != 0u && textureLoad(depths, pixel, 0) > 0.0 {
    color = textureSampleLevel(portal_picture, linear, 0.5 * outwards + 0.5, 0.0).rgb;
    let rim = baked_sun_of(textureLoad(surfaces, pixel, 0).xy);
    color = mix(color, mix(vec3f(0.2, 0.6, 1.0), vec3f(0.9, 1.0, 1.0), rim * rim), rim);
  }
  textureStore(developed, pixel, vec4f(color, 1.0));
}
