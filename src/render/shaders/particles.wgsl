// Blends the particles of a tile, nearest first.

@group(0) @binding(32) var<storage, read> billboards: array<Billboard>;
@group(0) @binding(33) var<storage, read> tiles: array<u32>;

// As in Particle::Shape.
const puff = 0u;
const grain = 1u;
const flame = 2u;
const spark = 3u;
const mote = 4u;

// One particle, or all those so far, in one pixel. Colours are multiplied by the cover.
struct Veil {
  color: vec3f,
  cover: f32,
}

// With its slopes in xy.
fn billow(at: vec2f) -> vec3f {
  var sum = sloped_noise(at, 256u);
  if noise_octaves > 2 {
    let fine = sloped_noise(vec2f(1.8 * at.x + 1.3 * at.y, 1.8 * at.y - 1.3 * at.x), 256u);
    sum += 0.45 * vec3f(fine.xy * 1.4, fine.z);
  }
  return sum;
}

// `sun_in_view` is in the axes of the picture, as is the normal.
fn lit_veil(billboard: Billboard, normal: vec3f, sun_in_view: vec3f, cover: f32) -> Veil {
  // Thin edges shine against the light.
  let rim = saturate(sun_in_view.z) * sun_in_view.z * (1.0 - 0.8 * cover);
  let facing = saturate(0.45 + 0.6 * dot(normal, sun_in_view)) + rim;
  let light = frame.ambient.rgb * (billboard.sky * (0.95 + 0.3 * normal.y)) + frame.everywhere.rgb +
              billboard.lamplight * (0.42 - 0.36 * normal.y) + frame.direct.rgb * (facing * (0.08 * billboard.sky + 0.92 * billboard.sun));
  return Veil(billboard.color * light * cover, cover);
}

fn puff_veil(billboard: Billboard, at: vec2f, sun_in_view: vec3f) -> Veil {
  let lumps = billow(at * 1.7 + billboard.seed - vec2f(0.0, 1.2 * billboard.age));
  let round = 1.0 - dot(at, at);
  let density = saturate(round * (1.15 + 0.75 * lumps.z) - 0.2 * billboard.age);
  let normal = normalize(vec3f(at * 1.2 - 0.3 * lumps.xy, -0.6));
  let veil = lit_veil(billboard, normal, sun_in_view, density * density * (3.0 - 2.0 * density));
  // Its underside and its creases are in its own shade.
  return Veil(veil.color * (0.8 + 0.32 * normal.y + 0.12 * lumps.z), veil.cover);
}

// From a dull red through orange to a yellow that bleaches.
fn fire_color(heat: f32) -> vec3f {
  let squared = heat * heat;
  return vec3f(0.9 + 5.0 * heat, 0.06 + 0.3 * heat + 1.9 * squared, 0.005 + 0.3 * squared * squared);
}

// Creased, from about -1 to 1.
fn turbulence(at: vec2f) -> f32 {
  var sum = 0.9 - 2.0 * abs(value_noise(at, 256u));
  if noise_octaves > 2 {
    let fine = vec2f(2.1 * at.x + 0.9 * at.y, 2.1 * at.y - 0.9 * at.x);
    sum += 0.4 - abs(value_noise(fine, 256u)) + 0.2 * value_noise(2.3 * fine.yx, 256u);
  }
  return sum;
}

// A tongue is widest low down, and frays at its tip.
fn tongue_veil(billboard: Billboard, at: vec2f) -> Veil {
  let flow = billboard.seed - vec2f(0.0, 2.2 * billboard.age);
  let high = saturate(0.5 + 0.5 * at.y);
  let across = at.x + 0.55 * high * value_noise(at * vec2f(0.8, 2.2) + flow.yx, 256u);
  let licks = turbulence(vec2f(2.1 * across, 1.2 * at.y) + flow);
  let outline = 1.0 - across * across * (1.0 + 2.5 * high) - at.y * at.y;
  let body = outline * (0.85 + (0.2 + 0.65 * high) * licks) - 0.12 - 0.55 * billboard.age * billboard.age;
  let cover = saturate(min(body * mix(1.2, 6.0, high), (1.0 - dot(at, at)) * 8.0));
  let heat = saturate(body * (1.1 - 0.7 * billboard.age) * (1.0 - 0.3 * high));
  return Veil(fire_color(heat) * billboard.color * (0.6 * cover), 0.7 * cover);
}

// A fireball cools into soot, first at its rim and on its billows.
fn fireball_veil(billboard: Billboard, at: vec2f) -> Veil {
  let round = 1.0 - dot(at, at);
  let swirl = billow(at * 1.9 + billboard.seed - vec2f(0.0, 1.5 * billboard.age));
  let billows = turbulence(at * (1.6 + 0.7 * (1.0 - round)) + 0.12 * swirl.xy + billboard.seed.yx);
  let cover = saturate(round * (2.6 + 1.2 * swirl.z + 0.9 * billows) - 0.5 - 0.9 * billboard.age);
  let heat = saturate(round * (0.95 + 0.3 * swirl.z - 0.4 * billows) + 0.22 - 1.25 * billboard.age);
  let soot = (frame.ambient.rgb + 0.3 * frame.direct.rgb) * (0.05 + 0.025 * billows + 0.02 * at.y);
  let glow = fire_color(heat) * billboard.color * (0.7 * smoothstep(0.0, 0.4, heat));
  return Veil((soot + glow) * cover, 0.95 * cover);
}

fn veil_of(billboard: Billboard, at: vec2f, sun_in_view: vec3f) -> Veil {
  if billboard.shape == puff {
    return puff_veil(billboard, at, sun_in_view);
  }
  if billboard.shape == flame {
    if length(billboard.axes.xy) > 1.1 * length(billboard.axes.zw) {
      return tongue_veil(billboard, at);
    }
    return fireball_veil(billboard, at);
  }
  let cover = saturate(3.0 - 3.0 * dot(at, at));
  if billboard.shape == grain {
    return lit_veil(billboard, normalize(vec3f(at, -0.6)), sun_in_view, cover);
  }
  if billboard.shape == mote {
    // Outside, they show only against the sun.
    let shine = max(0.35 * pow(saturate(sun_in_view.z), 4.0), 1.0 - metered.openness);
    return Veil(billboard.color * (frame.direct.rgb * billboard.sun * shine + 0.1 * billboard.lamplight) * cover, 1e-4 * cover);
  }
  return Veil(billboard.color * cover, 0.5 * cover);
}

// The particles within `range` of a pixel's ray: their light, and in w how much of what is behind they hide.
fn particles_in(group: vec2u, pixel: vec2i, direction: vec3f, range: f32, air: vec3f) -> vec4f {
  let header = 2u * (group.y / lively.tile_groups * lively.tiles_across + group.x / lively.tile_groups);
  let end = tiles[header + 1u];
  let point = vec2f(pixel) + 0.5 + vec2f(-1.0, 1.0) * frame.jitter / frame.pixel_size;
  let sun_in_view = frame.light.xyz * mat3x3f(normalize(frame.right), normalize(frame.up), frame.look);
  var all = Veil(vec3f(0.0), 0.0);
  var place = 0.0;  // Their range, weighted by cover.
  for (var listing = tiles[header]; listing < end && all.cover < 0.985; listing++) {
    let index = tiles[listing];
    let offset = point - billboards[index].centre;
    let at = vec2f(dot(offset, billboards[index].axes.xy), dot(offset, billboards[index].axes.zw));
    if dot(at, at) >= 1.0 {
      continue;
    }
    let billboard = billboards[index];
    // It fades where it meets a surface, instead of being cut by it.
    let sunk = select(0.25, 0.9, billboard.shape == flame);
    let share = saturate((range - billboard.range) / billboard.radius + sunk) * billboard.opacity * (1.0 - all.cover);
    if share <= 0.0 {
      continue;
    }
    let veil = veil_of(billboard, at, sun_in_view);
    all = Veil(all.color + veil.color * share, all.cover + veil.cover * share);
    place += billboard.range * veil.cover * share;
  }
  if all.cover <= 0.0 {
    return vec4f(0.0);
  }
  return vec4f(hazed(all.color, air * all.cover, direction, min(place / all.cover, range)), all.cover);
}
