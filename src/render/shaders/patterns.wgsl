// Detail that is drawn on a surface. Lengths are in units of about a decimetre, and every pattern repeats within
// `pattern_period` of them. Each fades to its mean before it is finer than a pixel.

struct Relief {
  tint: vec3f,
  slope: vec2f,  // The way that the normal leans.
}

// 1 within `half_width` of a line, as a pixel of `footprint` sees it.
fn seam(gap: f32, half_width: f32, footprint: f32) -> f32 {
  let width = max(footprint, 0.25 * half_width);
  return saturate((min(gap + 0.5 * width, half_width) - max(gap - 0.5 * width, -half_width)) / width);
}

// Rectangles in rows, each row shifted along.
struct Course {
  within: vec2f,   // From the middle of one.
  to_edge: vec2f,
  luck: vec4f,     // From -1 to 1.
}

fn course_at(at: vec2f, size: vec2f, shift: f32) -> Course {
  let row = floor(at.y / size.y);
  let place = vec2f(at.x / size.x + fract(row * shift), at.y / size.y);
  let within = (fract(place) - 0.5) * size;
  let cell = vec2i(floor(place)) & (vec2i(f32(pattern_period) / size) - 1);
  return Course(within, 0.5 * size - abs(within), unpack4x8snorm(cell_hash(vec3i(cell, 1))));
}

fn bevel(course: Course, width: f32) -> vec2f {
  return sign(course.within) * saturate(1.0 - course.to_edge / width);
}

fn tinted(luck: vec4f, amount: f32) -> vec3f {
  return 1.0 + amount * (luck.x + 0.3 * luck.y * vec3f(1.0, 0.0, -1.0));
}

fn coursed_relief(pattern: u32, at: vec2f, footprint: f32, color: vec3f) -> Relief {
  let size = select(select(vec2f(2.0, 2.0), vec2f(16.0, 2.0), pattern == planks), vec2f(4.0, 2.0), pattern == bricks);
  let course = course_at(at, size, select(0.5, 0.375, pattern == planks));
  let fine = saturate(1.5 - 4.0 * footprint);
  let grain = value_noise(at * select(vec2f(3.0), vec2f(0.25, 6.0), pattern == planks) + round(course.luck.zw * 40.0), 1024u) * fine;
  let gap = min(course.to_edge.x, course.to_edge.y);
  if pattern == bricks {
    let mortar = mix(vec3f(0.55), vec3f(0.3, 0.27, 0.23) / max(color, vec3f(0.08)), 0.55);
    return Relief(mix(tinted(course.luck, 0.24) * (1.0 + 0.09 * grain), mortar, seam(gap, 0.13, footprint)),
                  0.55 * bevel(course, 0.32) * fine + 0.05 * course.luck.zw);
  }
  if pattern == planks {
    return Relief(tinted(course.luck, 0.17) * (1.04 + 0.16 * grain) * (1.0 - 0.68 * seam(gap, 0.07, footprint)),
                  0.4 * bevel(course, 0.2) * fine);
  }
  // Each shingle lies in the shade of the one above.
  let lap = mix(1.0, 1.2 - 0.55 * smoothstep(-0.2, 1.0, course.within.y), saturate(1.5 - 1.5 * footprint));
  return Relief(tinted(course.luck, 0.2) * (lap * (1.0 + 0.06 * grain) * (1.0 - 0.5 * seam(course.to_edge.x, 0.08, footprint))),
                vec2f(0.3 * course.within.x, 0.0) * fine + 0.08 * course.luck.zw);
}

fn scattered_relief(pattern: u32, at: vec2f, footprint: f32) -> Relief {
  let frequency = select(0.5, 1.0, pattern == foliage);
  let stone = patch_at(at * frequency, pattern_period / 2u);
  let luck = unpack4x8snorm(scramble(stone.bits));
  let blur = footprint * frequency;
  if pattern == cobbles {
    let rim = saturate(1.0 - stone.margin / 0.4) * saturate(1.5 - 5.0 * blur);
    return Relief(tinted(luck, 0.22) * (1.1 - 0.62 * seam(stone.margin, 0.09, 2.0 * blur)), -stone.to_point * (1.3 * rim));
  }
  if pattern == foliage {
    return Relief(tinted(luck, 0.22) * (1.2 - 0.55 * length(stone.to_point)), 0.55 * luck.zw);
  }
  let crystal = f32(luck.z > 0.2) * (1.0 - seam(stone.margin, 0.25, 2.0 * blur));
  return Relief(mix(vec3f(0.75), vec3f(3.2, 2.3, 1.1) * (1.0 + 0.3 * luck.x), crystal), 0.7 * luck.yw * crystal);
}

// `at` runs across and then up a wall.
fn relief_of(pattern: u32, at: vec2f, footprint: f32, color: vec3f) -> Relief {
  var relief = Relief(vec3f(1.0), vec2f(0.0));
  let share = saturate(2.0 - footprint * select(1.4, 3.0, pattern == foliage));
  if share <= 0.0 {
    return relief;
  }
  if pattern == bricks || pattern == planks || pattern == shingles {
    relief = coursed_relief(pattern, at, footprint, color);
  } else if pattern == cobbles || pattern == ore || pattern == foliage {
    relief = scattered_relief(pattern, at, footprint);
  } else if pattern == bark || pattern == turf {
    let ridge = sloped_noise(at * select(vec2f(2.0, 0.25), vec2f(3.0, 3.0), pattern == turf), 1024u) *
                saturate(1.5 - 3.0 * footprint);
    relief = Relief(vec3f(1.0 + select(0.3, 0.14, pattern == turf) * ridge.z), vec2f(-0.22 * ridge.x, 0.0));
  }
  return Relief(mix(vec3f(1.0), relief.tint, share), relief.slope * share);
}

// The share of light that cracks leave. More of them open, and wider, as `wear` goes from 0 to 1.
fn cracked(at: vec2f, wear: f32, footprint: f32) -> f32 {
  let wander = sloped_noise(at * 2.0, 1024u);
  let shard = patch_at(at * 0.5 + 0.06 * wander.xy, pattern_period / 2u);
  let opened = saturate(4.0 * (wear + 0.3 - unpack4x8unorm(shard.bits).z));
  return 1.0 - 0.9 * opened * seam(shard.margin, 0.025 + 0.09 * wear, footprint) * saturate(2.0 - footprint);
}
