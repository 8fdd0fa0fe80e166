// What an opaque surface is made of, before any light falls on it.

struct Material {
  albedo: vec3f,
  emission: vec3f,
  normal: vec3f,
  bumped: vec3f,  // The normal with the pattern's relief.
  gloss: f32,
  metalness: f32,
  thinness: f32,  // How much light comes through from behind.
  evenness: f32,  // How far it is lit as a slope, and not as steps.
}

// Scales a colour from voxel to voxel and in wider patches. `at` and `footprint`, the size of a pixel, are in voxels.
// Each scale fades out before it is too fine for the pixels.
fn variation(at: vec3f, footprint: f32, jitter: f32, blockiness: f32) -> vec3f {
  let voxel = floor(at);
  let bits = cell_hash(vec3i(voxel) & vec3i(i32(pattern_period) - 1));
  let sharp = saturate(1.5 - 1.7 * footprint) * blockiness;
  let grain = vec2f(signed_unit(bits), signed_unit(bits << 12u)) * sharp;

  let spot = mix(at, voxel + 0.5, sharp);
  let flat = spot.xz + spot.y * vec2f(1.0, -0.5);
  var mottle = 0.0;
  if footprint < 6.0 {
    mottle = value_noise(flat / 8.0, pattern_period / 16u) * saturate(1.5 - 0.25 * footprint);
  }
  let drift = value_noise(vec2f(flat.x + flat.y, flat.x - flat.y) / 128.0, pattern_period / 256u) *
              saturate(1.5 - 0.02 * footprint);
  let brightness = 1.3 * grain.x + 0.7 * mottle + 0.9 * drift;
  let warmth = 0.45 * grain.y + 0.3 * mottle + 0.9 * drift;
  return max(1.0 + jitter * (brightness + warmth * vec3f(1.0, 0.0, -1.0)), vec3f(0.0));
}

// Scales the glow of a burning voxel: some of its coals smoulder and some flare, each at its own pace.
fn flicker(at: vec3f, footprint: f32) -> vec3f {
  let bits = cell_hash(vec3i(floor(at.zxy)) & vec3i(i32(pattern_period) - 1));
  let pulse = abs(2.0 * fract(frame.time * (0.5 + 0.25 * f32(i32(bits & 3u))) + signed_unit(bits << 9u)) - 1.0);
  let drift = solid_noise(at * 0.25, pattern_period / 4u);
  let heat = mix(0.52, saturate(0.3 + 0.3 * signed_unit(bits) + 0.25 * pulse + 0.3 * drift), saturate(1.5 - footprint));
  return vec3f(2.2, 2.6 * heat, 2.6 * heat) * (heat * heat);
}

// Blades are darker at the root and drier at the tip. Tints from `first_petal_tint` on are petals.
fn plant_color(ground: vec3f, words: vec2u) -> vec3f {
  let tint = i32((words.x >> 19u) & 31u);
  if tint >= i32(first_petal_tint) {
    var petals = array(vec3f(0.85, 0.82, 0.72), vec3f(0.9, 0.62, 0.04), vec3f(0.7, 0.06, 0.03), vec3f(0.25, 0.22, 0.8));
    return petals[tint & 3];
  }
  let dryness = f32(tint) / f32(first_petal_tint - 1u);
  let height = ambient_of(words);
  return ground * mix(vec3f(0.8, 0.86, 0.9), mix(vec3f(1.0, 1.2, 1.1), vec3f(2.0, 1.5, 1.3), dryness * dryness), height);
}

// Paint is chosen by eye on white, and would glare beside what is as dark as soil and leaves.
const paint_albedo = 0.62;

fn paint(material: ptr<function, Material>, words: vec2u, rotation: vec4f) {
  let finish = i32((words.x >> 19u) & 15u);
  (*material).albedo = paint_of(words) * paint_albedo;
  if finish == i32(glowing_finish) {
    (*material).emission = (*material).albedo / (frame.exposure * metered.gain);
    (*material).albedo *= 0.2;
  } else if finish == i32(card_finish) {
    // A drawing has its own shading, so it takes the sun from any side.
    (*material).normal = normalize((*material).normal + 1.3 * frame.light.xyz);
    (*material).bumped = (*material).normal;
    // And it stays legible in the dark.
    (*material).emission = 0.2 * (*material).albedo / (frame.exposure * metered.gain);
  } else if finish != i32(level_finish) {
    let axis = face_axis(kind_of(words));
    let tilt = axis.zxy * f32(finish % 3 - 1) + axis.yzx * f32(finish / 3 - 1);
    (*material).bumped = normalize((*material).normal + 0.7 * rotate(rotation, tilt));
    (*material).albedo *= 1.12;
  }
}

// The lit and the shaded steps of a hillside make furrows where they are small, and a moiré where they are far. `up` is
// the y of the slope's normal.
fn even_out(material: ptr<function, Material>, range: f32, voxels_a_metre: f32, up: f32) {
  let smallness = 0.6 * saturate(0.2 * voxels_a_metre - 1.0);
  let evenness = mix(smallness, 1.0, saturate((range * voxels_a_metre - 40.0) / 70.0)) * f32((*material).normal.y > -0.5);
  (*material).evenness = evenness;
  (*material).normal = normalize((*material).normal + vec3f(0.0, 4.0 * evenness * evenness * max(up * up * up, 0.12), 0.0));
  (*material).bumped = normalize(mix((*material).bumped, (*material).normal, evenness));
}

fn material_at(words: vec2u, position: vec3f, direction: vec3f, range: f32) -> Material {
  let look = look_of(entry_of(words));
  let grid = &grids[grid_of(words)];
  let rotation = (*grid).rotation;
  let pattern_scale = (*grid).pattern_scale;
  let is_cube = kind_of(words) < smooth_kind;
  let is_plant = kind_of(words) == plant_kind;
  let facing = local_normal_of(words);
  let normal = rotate(rotation, facing);
  let local = unrotate(rotation, position);
  let cell = local * pattern_scale + (*grid).pattern_eye - facing * select(0.0, 0.5, is_cube);
  let footprint = range * frame.pixel_angle * inverseSqrt(abs(dot(direction, normal)) + 0.01);

  // What glows dazzles more at night.
  var material = Material(look.color, look.emission * select(1.0 + 1.5 * frame.sun.w, 1.0, look.is_burning), normal, normal, 1.0 - look.roughness, look.metalness,
                          select(select(0.0, 0.5, look.pattern == foliage), 0.8, is_plant), 0.0);
  var is_land = look.pattern == turf;
  if look.recipe != 0u {
    // A software adapter reads a buffer one pixel at a time, so what needs no place does not look it up.
    let kind = recipes[look.recipe].kind;
    if kind == surface_recipe && !surface_detail {
      material.albedo = recipes[look.recipe].base * (1.0 - 0.45 * look.wear);
    } else if kind != plain_recipe {
      let up = select(facing.y, look.up, is_plant || (is_cube && kind != surface_recipe));
      var site = Site(local + (*grid).recipe_eye, up, footprint, range);
      is_land = is_land || kind != surface_recipe;
      if surface_detail && kind != surface_recipe && kind_of(words) == smooth_kind {
        material.bumped = with_crags(normal, site);
        site.up = mix(up, material.bumped.y, 0.7);
      }
      material.albedo = recipe_color(look, site);
    }
    if has_strips(look) && (*grid).role != body_role {
      material.emission += strip_emission(look.recipe, position, normal.y, footprint);
    }
  }
  let is_laid = surface_detail && look.pattern != 0u && look.pattern < foliage;
  material.albedo *= variation(cell, footprint * pattern_scale, look.jitter, select(0.0, select(1.0, 0.45, is_laid), is_cube));

  if is_plant {
    material.albedo = plant_color(material.albedo, words);
  } else if surface_detail && (look.pattern != 0u || look.wear > 0.0) {
    let units = exp2(round(log2(10.0 / pattern_scale)));  // In a voxel.
    let steep = abs(facing);
    let across = select(vec3f(1.0, 0.0, 0.0), vec3f(0.0, 0.0, 1.0), steep.x > max(steep.y, steep.z));
    let upwards = select(vec3f(0.0, 1.0, 0.0), vec3f(0.0, 0.0, 1.0), steep.y > max(steep.x, steep.z));
    let at = vec2f(dot(cell, across), dot(cell, upwards)) * units;
    let blur = footprint * pattern_scale * units;
    let relief = relief_of(look.pattern, at, blur, material.albedo);
    material.albedo *= relief.tint;
    material.bumped = normalize(material.bumped + rotate(rotation, across * relief.slope.x + upwards * relief.slope.y));
    if look.wear > 0.0 {
      material.albedo *= cracked(at, look.wear, blur);
    }
  }
  if is_painted(words) {
    paint(&material, words, rotation);
  } else if is_land && is_cube && (*grid).role != body_role {
    even_out(&material, range, pattern_scale, select(look.up, 1.0, look.pattern == turf));
  }
  if is_lively && look.is_burning {
    let coals = max(floor(8.0 / pattern_scale), 1.0);  // Along a voxel's edge.
    material.emission *= flicker((cell + 0.01 * facing) * coals, footprint * pattern_scale * coals);
  }
  return material;
}
