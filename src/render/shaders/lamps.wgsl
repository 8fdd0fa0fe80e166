// Points of light. The view is cut into columns, rows and slices, each with a bit for every lamp that reaches it; a
// cluster's lamps are those that its column, its row and its slice share.

@group(0) @binding(16) var<storage, read> lamps: array<LampRecord>;
@group(0) @binding(17) var<storage, read> lamp_masks: array<u32>;

// Where the three masks start. With `ahead` 0 it is the whole of a pixel's ray.
fn cluster_at(pixel: vec2i, ahead: f32) -> vec3u {
  let place = vec2u(vec2i(vec2f(pixel) * frame.pixel_size * (0.5 * f32(lamp_cuts))));
  let slice = select(u32(i32(clamp(log2(ahead) * lamp_slices_a_doubling, 0.0, f32(lamp_cuts - 1u)))), lamp_cuts, ahead <= 0.0);
  return vec3u(place.x, lamp_cuts + place.y, 2u * lamp_cuts + slice) * frame.lamp_words;
}

fn lamps_in(cluster: vec3u, word: u32) -> u32 {
  return lamp_masks[cluster.x + word] & lamp_masks[cluster.y + word] & lamp_masks[cluster.z + word];
}

// What a lamp gives if nothing is in the way. With no normal, it is the light from every side.
fn lamp_share(index: u32, position: vec3f, normal: vec3f) -> vec3f {
  let gap = (lamps[index].position - position) / lamps[index].reach;
  let far = dot(gap, gap);
  let near = saturate(1.0 - far);
  let facing = select(saturate((dot(gap, normal) + 0.012) * inverseSqrt(far + 0.0004)), 1.0, all(normal == vec3f(0.0)));
  return lamps[index].color * (near * near * facing / (1.0 + 40.0 * far));
}

fn unshaded_lamplight(cluster: vec3u, position: vec3f, normal: vec3f) -> vec3f {
  var light = vec3f(0.0);
  for (var word = 0u; word < frame.lamp_words; word++) {
    for (var left = lamps_in(cluster, word); left != 0u; left &= left - 1u) {
      light += lamp_share(32u * word + firstTrailingBit(left), position, normal);
    }
  }
  return light;
}

fn sees_lamp(launch: Launch, index: u32, noise: f32) -> bool {
  let lamp = lamps[index];
  let aside = fract(noise * vec3f(3.0, 7.0, 27.0)) - 0.5;
  let to_lamp = lamp.position + aside * lamp.radius - launch.origin;
  let range = length(to_lamp);
  let own_cell = select(1.0 / frame.occupancy_eyes[min(launch.level, 3)].w, 0.0, launch.level == 0);
  return trace(launch, to_lamp / range, range - lamp.radius - own_cell, false).range == endless;
}

// `rival` is the brightness of the other light there. In a window, the noise of fewer rays is lost in that.
fn rays_for_lamplight(light: vec3f, rival: f32) -> i32 {
  let share = select(luminance(light) / (luminance(light) + 2.0 * rival + 1e-6), 1.0, frame.is_still != 0u);
  return max(i32(ceil(share * f32(lamp_rays))), 1);
}

// What is left of `unshaded` behind walls. However many lamps there are it takes so many `rays`, which go to each in
// proportion to its light.
fn shaded_lamplight(unshaded: vec3f, cluster: vec3u, position: vec3f, normal: vec3f, launch: Launch, noise: f32,
                    rays: i32) -> vec3f {
  let portion = luminance(unshaded) / f32(rays);
  let marks = (vec4f(0.0, 1.0, 2.0, 3.0) + noise) * portion;
  let last_mark = (f32(rays - 1) + noise) * portion;
  var chosen = vec4u(0u);
  var sum = 0.0;
  for (var word = 0u; word < frame.lamp_words; word++) {
    for (var left = lamps_in(cluster, word); left != 0u && sum <= last_mark; left &= left - 1u) {
      let index = 32u * word + firstTrailingBit(left);
      chosen = select(chosen, vec4u(index), marks >= vec4f(sum));
      sum += luminance(lamp_share(index, position, normal));
    }
  }
  var light = vec3f(0.0);
  var earlier = 0xffffu;
  var is_seen = false;
  for (var ray = 0; ray < rays; ray++) {
    if chosen.x != earlier {
      is_seen = sees_lamp(launch, chosen.x, noise);
    }
    light += lamps[chosen.x].color * (f32(is_seen) * portion / max(luminance(lamps[chosen.x].color), 1e-6));
    earlier = chosen.x;
    chosen = chosen.yzwx;
  }
  return light;
}

// Or a room full of fire would be blank.
fn bearable(light: vec3f) -> vec3f {
  return light / (1.0 + 0.2 * greatest_of(light));
}
