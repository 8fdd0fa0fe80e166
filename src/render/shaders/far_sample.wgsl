// One invocation a point: the level's point nodes alone.

@group(0) @binding(0) var<storage, read> points: array<vec4f>;  // From the origin of its anchors, and their place.
@group(0) @binding(1) var<storage, read> inputs: array<u32>;
@group(0) @binding(2) var<storage, read_write> samples: array<vec2f>;

var<private> anchors: u32;

fn level_anchor(index: u32) -> u32 {
  return inputs[anchors + index];
}

@compute @workgroup_size(far_group)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if id.x >= arrayLength(&samples) {
    return;
  }
  let point = points[id.x];
  let cell = bitcast<f32>(inputs[0]);
  anchors = u32(point.w);
  // The four neighbours, and last the point's own column.
  var column: LevelColumn;
  var near = vec4f(0.0);
  for (var i = select(4u, 0u, needs_slope); i <= 4u; i++) {
    let is_this = vec4u(i) == vec4u(0u, 1u, 2u, 3u);
    let steps = select(vec4f(0.0), vec4f(-cell, cell, -cell, cell), is_this);
    column = level_column(point.xz + steps.xz + steps.yw, cell, vec2f(-1e9, 1e9));
    near = select(near, vec4f(column.ground), is_this);
  }
  samples[id.x] = level_density(column, point.xyz, cell, slope_from(column.ground, near, cell));
}
