// Rays through the occupancy.

@group(0) @binding(14) var<storage, read> occupancy: array<vec2u>;
@group(0) @binding(15) var<storage, read> occupants: array<u32>;  // A palette entry for each brick.

const cells_a_level = 44.0;  // How far a widening ray goes before it takes to coarser cells.

// The finest level that holds a point with room around it, before rounding up.
fn level_needed(position: vec3f) -> f32 {
  let extent = greatest_of(abs(position) * vec3f(1.0, 2.0, 1.0)) * frame.occupancy_eyes[0].w;
  return log2(max(extent / f32(max(occupancy_side / 2 - 24, 1)), 0.01));
}

fn is_set(brick: vec2u, cell: vec3i) -> bool {
  let within = vec3u(cell & vec3i(3));
  return ((select(brick.x, brick.y, within.y > 1u) >> (within.x + 4u * within.z + 16u * (within.y & 1u))) & 1u) != 0u;
}

// Where rays leave a surface. `level` is past the last if the occupancy does not reach it.
struct Launch {
  origin: vec3f,
  level: i32,
}

// `lift` is how many cells may stand out of the surface in the finest level.
fn launch_from(position: vec3f, normal: vec3f, lift: f32, noise: f32) -> Launch {
  let level = max(i32(ceil(level_needed(position) + 0.25 * noise)), 0);
  if level >= occupancy_levels {
    return Launch(position, level);
  }
  let eye = frame.occupancy_eyes[level];
  var origin = position + normal * (max(lift, select(0.9, 0.0, level == 0)) / eye.w);
  // The way to the eye is the one that is known not to pass through a wall.
  let back = (0.3 * normal - 0.7 * normalize(position)) / eye.w;
  for (var tries = 0; tries < 4; tries++) {
    let cell = clamp(vec3i(origin * eye.w + eye.xyz), vec3i(0), occupancy_size - 1);
    if !is_set(occupancy[brick_index(cell >> vec3u(2u), level)], cell) {
      break;
    }
    origin += back;
  }
  return Launch(origin, level);
}

fn lift_of(words: vec2u) -> f32 {
  return select(select(0.1, 0.9, grids[grid_of(words)].role == body_role), 2.0, kind_of(words) == smooth_kind);
}

struct Hit {
  range: f32,  // `endless` for none.
  normal: vec3f,
  brick: i32,
}

fn trace(launch: Launch, direction: vec3f, reach: f32, widens: bool) -> Hit {
  let inverse = 1.0 / max(abs(direction), vec3f(1e-6));
  let forwards = step(vec3f(0.0), direction);
  var level = launch.level;
  var eye = frame.occupancy_eyes[min(level, 3)];
  var hit = Hit(0.0, vec3f(0.0), 0);
  for (var steps = 0; steps < 128; steps++) {
    if level >= occupancy_levels || hit.range >= reach {
      hit.range = endless;
      break;
    }
    let at = (launch.origin + direction * hit.range) * eye.w + eye.xyz;
    if any(at < vec3f(0.0)) || any(at >= vec3f(occupancy_size)) || (widens && hit.range * eye.w > cells_a_level) {
      level++;
      eye = frame.occupancy_eyes[min(level, 3)];
      continue;
    }
    let cell = vec3i(at);
    hit.brick = brick_index(cell >> vec3u(2u), level);
    let brick = occupancy[hit.brick];
    if is_set(brick, cell) {
      break;
    }
    let size = select(1.0, 4.0, (brick.x | brick.y) == 0u);
    let to_walls = abs(forwards - fract(at / size)) * inverse;
    let nearest = min(to_walls.x, min(to_walls.y, to_walls.z));
    hit.normal = step(to_walls, vec3f(nearest)) * (1.0 - 2.0 * forwards);
    hit.range += (nearest * size + 0.004) / eye.w;
  }
  return hit;
}
