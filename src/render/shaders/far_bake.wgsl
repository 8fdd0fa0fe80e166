// One invocation a vertex or a prop: how much of the sun reaches it past the ground and the level's boxes.

@group(0) @binding(0) var<uniform> sun: FarSun;
@group(0) @binding(1) var<storage, read> items: array<BakeItem>;
@group(0) @binding(2) var<storage, read> heights: array<f32>;  // Squares around the eye, each twice as wide as the last.
@group(0) @binding(3) var<storage, read_write> pool: array<u32>;

const penumbra = 0.035;  // Radians, on each side.

// The finest square that holds a point.
fn square_of(at: vec2f) -> f32 {
  return max(ceil(log2(max(max(abs(at.x), abs(at.y)), 1e-3) / sun.finest_reach)), 0.0);
}

// Above the eye.
fn ground_at(at: vec2f, square: u32) -> f32 {
  let place = clamp((at - sun.squares[square].xy) * sun.squares[square].z, vec2f(0.0), vec2f(f32(sun.side) - 1.001));
  let first = (square * sun.side + u32(place.y)) * sun.side + u32(place.x);
  let rows = mix(vec2f(heights[first], heights[first + sun.side]), vec2f(heights[first + 1u], heights[first + sun.side + 1u]),
                 fract(place.x));
  return mix(rows.x, rows.y, fract(place.y)) - sun.eye_height;
}

fn over_horizon(at: vec3f) -> f32 {
  let level = max(length(sun.direction.xz), 1e-3);
  let way = sun.direction.xz / level;
  let last = f32(sun.square_count - 1u);
  let home = u32(min(square_of(at.xz), last));
  let texel = 1.0 / sun.squares[home].z;
  let start = max(at.y, ground_at(at.xz, home)) + 0.1 * texel;
  var steepest = -1.0;
  var range = 1.5 * texel;
  for (var step = 0u; step < sun.steps; step++) {
    let point = at.xz + way * range;
    let square = square_of(point);
    if square > last || sun.direction.y / level * range > sun.relief {
      break;
    }
    steepest = max(steepest, (ground_at(point, u32(square)) - start) / range);
    range *= sun.growth;
  }
  return smoothstep(-penumbra, penumbra, (sun.direction.y / level - steepest) * level * level);
}

// Where a ray towards the sun enters a box and leaves it.
fn span_in(box: u32, at: vec3f) -> vec2f {
  let inverse = 1.0 / select(sun.direction, vec3f(1e-6), abs(sun.direction) < vec3f(1e-6));
  let a = (sun.boxes[2u * box].xyz - at) * inverse;
  let b = (sun.boxes[2u * box + 1u].xyz - at) * inverse;
  let enters = min(a, b);
  let leaves = max(a, b);
  return vec2f(max(max(enters.x, enters.y), max(enters.z, 0.0)), min(leaves.x, min(leaves.y, leaves.z)));
}

fn is_cut(box: u32) -> bool {
  return sun.boxes[2u * box].w != 0.0;
}

// Whether some of the ray is in a box, and in none of the later cuts.
fn is_blocked(at: vec3f) -> bool {
  for (var box = 0u; box < sun.box_count; box++) {
    var span = span_in(box, at);
    var is_left = !is_cut(box) && span.x < span.y;
    // A cut that holds the ray's first solid point moves that point on, perhaps into another.
    for (var moved = true; moved && is_left;) {
      moved = false;
      for (var later = box + 1u; later < sun.box_count; later++) {
        let cut = span_in(later, at);
        if is_cut(later) && cut.x <= span.x + 0.01 && cut.y > span.x {
          span.x = cut.y;
          moved = true;
        }
      }
      is_left = span.x + 0.01 < span.y;
    }
    if is_left {
      return true;
    }
  }
  return false;
}

@compute @workgroup_size(far_group)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(num_workgroups) groups: vec3u,
        @builtin(global_invocation_id) id: vec3u) {
  let item = items[group.y];
  for (var i = id.x; i < item.count; i += groups.x * far_group) {
    let word = item.first + 3u * i;
    let vertex = vec3u(pool[word], pool[word + 1u], pool[word + 2u]);
    let lift = unpack_short_normal(vertex.y >> 14u) * item.outwards + vec3f(0.0, item.upwards, 0.0);
    let at = item.origin + vec3f(vec3i(vertex_place(vertex))) * (item.cell / 256.0) + lift;
    let light = select(over_horizon(at), 0.0, is_blocked(at));
    pool[word + 2u] = (vertex.z & 0xfffffffu) | (u32(i32(light * 15.0 + 0.5)) << 28u);
  }
}
