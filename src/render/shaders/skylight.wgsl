// The traced light of the sky and of what the sun and the strips light. It is held at one texel for every `ray_spacing`
// pixels, as a multiple of `open_light`, with the share of the sky in view in w.

@group(0) @binding(20) var skylight: texture_2d<f32>;
@group(0) @binding(21) var guide: texture_2d<u32>;  // For each texel: how far ahead its surface is, and its normal.

fn traced_pixel(texel: vec2i) -> vec2i {
  return on_screen(texel * ray_spacing + ray_spacing / 2);
}

// How likely a texel is to be lit as a point of a surface is.
fn likeness(texel: vec2i, position: vec3f, normal: vec3f) -> f32 {
  let words = textureLoad(guide, texel, 0).xy;
  let gap = pixel_ray(traced_pixel(texel)) * bitcast<f32>(words.x) - position;
  let ahead = dot(position, frame.look);
  let apart = (abs(dot(gap, normal)) + 0.05 * length(gap)) / (0.03 + ahead * frame.pixel_angle * f32(3 * ray_spacing));
  let parallel = saturate(dot(unpack4x8snorm(words.y).xyz, normal));
  let squared = apart * apart;
  return (0.03 + parallel * parallel) / (1.0 + squared * squared);
}

fn skylight_at(pixel: vec2i, position: vec3f, normal: vec3f) -> vec4f {
  if sky_rays == 0 {
    return vec4f(1.0);
  }
  let place = vec2f(pixel - ray_spacing / 2) / f32(ray_spacing);
  let first = vec2i(floor(place));
  let last = vec2i(textureDimensions(skylight)) - 1;
  var sum = vec4f(0.0);
  var weights = 1e-30;
  for (var i = 0; i < 4; i++) {
    let corner = first + vec2i(i & 1, i >> 1u);
    let near = 1.02 - abs(place - vec2f(corner));
    let texel = clamp(corner, vec2i(0), last);
    let weight = near.x * near.y * likeness(texel, position, normal);
    sum += textureLoad(skylight, texel, 0) * weight;
    weights += weight;
  }
  return sum / weights;
}
