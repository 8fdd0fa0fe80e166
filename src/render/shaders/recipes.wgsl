// The colours that a level's materials take from height, slope and noise, and their light strips.

@group(0) @binding(18) var<storage, read> palette: array<vec4u>;
@group(0) @binding(19) var<storage, read> recipes: array<RecipeRecord>;

// As in gen::Recipe::Type.
const plain_recipe = 0u;
const surface_recipe = 1u;
const zoned_recipe = 2u;

fn look_of(entry: u32) -> Look {
  return unpack_look(palette[entry]);
}

// A place that a recipe colours.
struct Site {
  at: vec3f,  // Metres. It repeats within `recipe_period` in x and z.
  up: f32,
  footprint: f32,  // The size of a pixel there.
  range: f32,
}

// Noise with features of 1 / `frequency` metres, which is a power of two. It fades before they are finer than a pixel.
fn stain(site: Site, frequency: f32, stretch: f32) -> f32 {
  let share = saturate(1.5 - 3.0 * site.footprint * frequency);
  if share <= 0.0 {
    return 0.0;
  }
  let at = site.at * frequency;
  return share * solid_noise(vec3f(at.x + at.z, at.y * stretch, at.x - at.z), u32(recipe_period * frequency));
}

fn ramp(first: f32, last: f32, value: f32) -> f32 {
  let t = saturate((value - first) / select(last - first, 1e-4, last == first));
  return t * t * (3.0 - 2.0 * t);
}

fn weathered(id: u32, site: Site, noise: vec4f) -> vec3f {
  let recipe = &recipes[id];
  let near = exp(-site.range * (*recipe).detail_fade);
  let wall = saturate(1.0 - abs(site.up));
  var color = (*recipe).base * (1.0 + (*recipe).grain * near * (0.3 * noise.x + 0.22 * noise.y));

  let band = (*recipe).band;
  let course = fract(site.at.y * band.x + (*recipe).band_warp * (0.3 * noise.z + 0.06 * noise.y));
  let groove = 1.0 - ramp(band.z, band.w, course) * ramp(1.0, 0.94, course);
  color *= 1.0 - band.y * wall * (groove - 0.3) * 1.6 * saturate(1.5 - 4.0 * site.footprint * band.x);

  var runs = 0.0;
  if (*recipe).streaks + (*recipe).grime.w > 0.0 {
    runs = wall * (0.6 * stain(site, 1.0, 0.06) + 0.5 * stain(site, 0.125, 0.1));
  }
  color *= 1.0 - (*recipe).streaks * saturate(0.2 + 1.2 * runs) * 0.8;
  let dirt = smoothstep(-0.35, 0.8, 0.55 * noise.z + 0.35 * noise.w + 0.25 * noise.y + 0.55 * runs);
  color *= mix(vec3f(1.0), (*recipe).grime.rgb, (*recipe).grime.w * dirt);
  let damp = 0.5 * noise.z + 0.35 * noise.y + 0.25 * noise.x + 0.45 * site.up;
  return mix(color, (*recipe).moss.rgb, saturate(1.6 * (*recipe).moss.w) * smoothstep(0.1, 0.55, damp));
}

// `noise` has features of 0.25, 1, 8 and 64 metres; it is zero without surface detail.
fn landscape(id: u32, site: Site, noise: vec4f) -> vec3f {
  let recipe = &recipes[id];
  var broad = 0.0;
  if surface_detail {
    broad = stain(site, 1.0 / 512.0, 1.0);
  }
  let ragged = 0.5 * broad + 0.4 * noise.w + 0.15 * noise.z + 0.04 * noise.y;
  let zones = (*recipe).zones;
  let height = site.at.y + ragged * (*recipe).border;
  // A shore is not as ragged as a snow line.
  let mid = ramp(zones.x, zones.x + zones.y, site.at.y + ragged * min((*recipe).border, zones.y));
  let high = ramp(zones.z, zones.z + zones.w, height);
  let steep = ramp((*recipe).steep.x, (*recipe).steep.y, site.up + 0.06 * noise.z + 0.04 * noise.y);
  let hue = smoothstep(-0.6, 0.6, 0.45 * broad + 0.55 * noise.w + 0.4 * noise.z + 0.2 * noise.y);
  var strata = 0.0;
  if surface_detail && max(high, steep) > 0.0 {
    let layer = site.at.y * (*recipe).strata.x + 1.2 * noise.w + 0.25 * noise.z;
    strata = value_noise(vec2f(layer, 0.5), 1024u) * saturate(1.5 - 3.0 * site.footprint * (*recipe).strata.x) +
             0.6 * value_noise(vec2f(layer * 0.125, 3.5), 1024u) * saturate(1.5 - 0.4 * site.footprint * (*recipe).strata.x);
  }
  let rock = (*recipe).high_0 * (1.0 + 0.2 * (*recipe).strata.y * strata);
  let grain = 1.0 + exp(-site.range * (*recipe).detail_fade) * (0.1 * noise.x + 0.1 * noise.y) + 0.08 * noise.z;

  if (*recipe).kind == zoned_recipe {
    let second_hue = hue * f32(surface_detail);
    var color = mix((*recipe).base, mix((*recipe).mid_0, (*recipe).mid_1, second_hue), mid);
    color = mix(color, mix(rock, (*recipe).high_1, second_hue * 0.7), high);
    color = mix(color, (*recipe).peak, ramp((*recipe).peak_zone.x, (*recipe).peak_zone.x + (*recipe).peak_zone.y, height));
    return mix(color, rock, steep) * grain;
  }
  var crowns = 0.0;
  if surface_detail {
    crowns = stain(site, (*recipe).crowns.x, 1.0) * (*recipe).crowns.y;
  }
  var canopy = mix((*recipe).mid_0, (*recipe).mid_1, saturate(0.2 + 0.6 * hue + 0.3 * crowns));
  canopy = mix(canopy, (*recipe).peak, (*recipe).patch_amount * smoothstep(0.1, 0.6, 0.7 * noise.w - 0.5 * broad + 0.3 * noise.z));
  return mix(mix((*recipe).base, canopy, mid), rock, max(high, steep)) * grain;
}

// The normal of steep land with the gullies that its net is too coarse to hold. Each size of them lies still, and
// fades in and out with distance.
fn with_crags(normal: vec3f, site: Site) -> vec3f {
  let steepness = smoothstep(0.97, 0.7, normal.y);
  let octave = clamp(log2(site.range / 130.0), 0.0, 7.0);
  var slope = vec2f(0.0);
  for (var i = 0; i < 4 && steepness > 0.0; i++) {
    let size = exp2(floor(octave) + f32(i));
    let at = site.at / size;
    let noise = sloped_noise(vec2f(at.x + at.z, at.x - at.z) + at.y * vec2f(0.3, -0.2), u32(recipe_period / size));
    let weight = saturate(f32(i + 1) - fract(octave)) * saturate(f32(3 - i) + fract(octave));
    slope += vec2f(noise.x + noise.y, noise.x - noise.y) * (weight * clamp(8.0 * noise.z, -1.0, 1.0));
  }
  return normalize(normal + vec3f(slope.x, 0.0, slope.y) * (0.11 * steepness));
}

fn recipe_color(look: Look, site: Site) -> vec3f {
  let kind = recipes[look.recipe].kind;
  var color = recipes[look.recipe].base;
  var noise = vec4f(0.0);
  if surface_detail && (kind != surface_recipe || recipes[look.recipe].is_stained != 0u) {
    noise = vec4f(stain(site, 4.0, 1.0), stain(site, 1.0, 1.0), stain(site, 0.125, 1.0), stain(site, 1.0 / 64.0, 1.0));
    if kind == surface_recipe {
      color = weathered(look.recipe, site, noise);
    }
  }
  if kind != surface_recipe {
    color = landscape(look.recipe, site, noise);
  }
  return max(color, vec3f(0.0)) * (1.0 - 0.45 * look.wear);
}

// How much of a lit strip is at a point, seen `blur` metres wide. As gen::Recipe::Strips::lit.
fn strip_cover(id: u32, position: vec3f, blur: f32) -> f32 {
  let recipe = &recipes[id];
  let spacing = (*recipe).strip_spacing;
  let across = (*recipe).strip_eye + position.z / spacing;
  let strip = (*recipe).first_strip + bitcast<u32>(i32(floor(across)));
  let storey = bitcast<u32>(i32(floor((frame.eye_height + position.y) / (*recipe).storey_height)));
  var bits = 374761393u * strip + 668265263u * storey + 2842855745u;
  bits = 1274126177u * (bits ^ (bits >> 13u));
  let is_lit = f32(i32((bits ^ (bits >> 16u)) & 0xffffffu)) / 16777216.0 >= 1.0 - (*recipe).strip_chance;
  let width = clamp(blur, 0.04, spacing);
  let aside = abs(fract(across) - 0.5) * spacing;
  let cover = saturate((min(aside + 0.5 * width, 0.5) - max(aside - 0.5 * width, -0.5)) / width);
  return mix(cover * f32(is_lit), (*recipe).strip_chance / spacing, saturate(blur / spacing - 1.0));
}

fn has_strips(look: Look) -> bool {
  return recipes[look.recipe].strip_chance > 0.0;
}

// What a ceiling gives to the room. It is far more than its strips show, as they would dazzle.
fn strip_light(id: u32, position: vec3f) -> vec3f {
  let spacing = recipes[id].strip_spacing;
  return recipes[id].strip_color * (strip_cover(id, position, 0.5 * spacing) * min(spacing, 14.0) * 0.55);
}

fn strip_emission(id: u32, position: vec3f, up: f32, footprint: f32) -> vec3f {
  let ceiling = ramp(-0.55, -0.85, up);
  let floor_glow = ramp(0.55, 0.85, up) * recipes[id].strip_glow;
  // What shows on a floor is the pool of light under a strip.
  let blur = max(footprint, select(0.0, 2.5, up > 0.0));
  return recipes[id].strip_color * (strip_cover(id, position, blur) * (2.0 * ceiling + 0.6 * floor_glow));
}
