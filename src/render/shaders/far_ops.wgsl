// The twins of Op::distance, Ribbon::crossing and river_bed in talus/gen, in cells.

const op_box = 0u;
const op_cylinder = 1u;
const op_sphere = 2u;
const op_capsule = 3u;

const op_add = 0u;
const op_cut = 1u;
const op_paint = 2u;

const river_depth = 1.5;  // Metres.
const river_shore = 1.4;
const river_bank = 9.0;

fn op_distance(op: NetOp, point: vec3f) -> f32 {
  let from_centre = point - op.center;
  let shape = op.kind & 15u;
  if shape == op_capsule {
    let along = saturate(dot(from_centre, op.size) / max(dot(op.size, op.size), 1e-12));
    return length(from_centre - op.size * along) - mix(op.radius, op.end_radius, along);
  }
  if shape == op_sphere {
    return (length(from_centre / vec3f(op.radius, op.size.y, op.radius)) - 1.0) * min(op.radius, op.size.y);
  }
  if shape == op_cylinder {
    let taper = (op.end_radius - op.radius) / (2.0 * op.size.y);
    let radius = op.radius + taper * (from_centre.y + op.size.y);
    return max((length(from_centre.xz) - radius) * inverseSqrt(1.0 + taper * taper), abs(from_centre.y) - op.size.y);
  }
  let local = vec3f(dot(from_centre.xz, op.yaw), from_centre.y, dot(from_centre.zx, op.yaw * vec2f(1.0, -1.0)));
  let beyond = abs(local) - op.size;
  var outer = length(max(beyond, vec3f(0.0))) + min(max(beyond.x, max(beyond.y, beyond.z)), 0.0);
  var wall = max(beyond.x, beyond.z);
  if shape != op_box {
    let spread = op.size.z / (2.0 * op.size.y);
    wall = (abs(local.z) - (op.size.y - local.y) * spread) * inverseSqrt(1.0 + spread * spread);
    outer = max(outer, wall);
  }
  return select(outer, max(outer, -wall - op.thickness), op.thickness > 0.0);
}

struct Crossing {
  outside: f32,
  half_width: f32,
  across: f32,  // From the middle; negative on one side.
  height: f32,  // Metres.
  kind: u32,
}

fn cross_ribbon(ribbon: NetOp, at: vec2f) -> Crossing {
  let way = ribbon.size.xz;
  let from_start = at - ribbon.center.xz;
  let along = saturate(dot(from_start, way) / max(dot(way, way), 1e-12));
  let gap = length(from_start - way * along);
  let half_width = mix(ribbon.radius, ribbon.end_radius, along);
  return Crossing(gap - half_width, half_width, select(gap, -gap, from_start.x * way.y < from_start.y * way.x),
                  ribbon.center.y + ribbon.size.y * along, ribbon.kind);
}

fn river_limits(river: Crossing, cell: f32) -> vec2f {
  const crest = 0.25;
  let beyond = river.outside * cell - river_shore;
  if beyond >= river_bank {
    return vec2f(-1e9, 1e9);
  }
  let top = river.height + crest;
  let fall = max(beyond - 1.2, 0.0);
  var limits = top + vec2f(-fall * (0.5 + 0.25 * fall), beyond * (0.6 + 0.25 * beyond));
  if beyond < 0.0 {
    let share = 1.0 + beyond / (river.half_width * cell + river_shore);
    limits = vec2f(top - (river_depth + crest) * (1.0 - share * share * share * share));
  }
  return vec2f(select(limits.x, -1e9, river.height < 0.5), limits.y);
}

// As level_density takes it, from the grounds a cell away along -x, +x, -z and +z.
fn slope_from(ground: f32, near: vec4f, cell: f32) -> vec2f {
  let rise = (near.yw - near.xz) / (2.0 * cell);
  return vec2f(inverseSqrt(1.0 + dot(rise, rise)), max(ground - min(min(near.x, near.y), min(near.z, near.w)), 0.0));
}
