// Samples a level: its point nodes, then rivers, roads and ops, the world's limits, and last the edits. One invocation
// takes a column. Neighbouring grids must agree on every bit, so all positions are exact: whole cells from anchors that
// depend only on the sample, and ops on multiples of a fraction of a cell.

@group(0) @binding(0) var<storage, read> tiles: array<NetTile>;
@group(0) @binding(1) var<storage, read> inputs: array<u32>;
@group(0) @binding(2) var<storage, read> ops: array<NetOp>;
@group(0) @binding(3) var<storage, read> entries: array<u32>;
@group(0) @binding(4) var<storage, read_write> field: array<u32>;

const inner_lanes = net_tile * net_tile;
const apron_side = net_tile + 2u;
const lanes = inner_lanes + select(0u, 4u * net_tile, needs_slope);

var<private> anchors: u32;
var<workgroup> grounds: array<f32, apron_side * apron_side>;

fn level_anchor(index: u32) -> u32 {
  return inputs[anchors + index];
}

// The tile's columns, and then those around it.
fn lane_place(lane: u32) -> vec2i {
  let place = vec2i(vec2u(lane % net_tile, lane / net_tile));
  let edge = place.y - i32(net_tile);
  let beyond = vec2i(place.x, select(-1, i32(net_tile), (edge & 1) != 0));
  return select(select(beyond, beyond.yx, edge >= 2), place, edge < 0);
}

fn slope_at(place: vec2i, ground: f32, cell: f32, is_inner: bool) -> vec2f {
  let index = u32(place.y + 1) * apron_side + u32(place.x + 1);
  grounds[index] = ground;
  workgroupBarrier();
  if !is_inner {
    return vec2f(1.0, 0.0);
  }
  let near = vec4f(grounds[index - 1u], grounds[index + 1u], grounds[index - apron_side], grounds[index + apron_side]);
  return slope_from(ground, near, cell);
}

// The nearest ribbons of each use.
struct Passing {
  river: Crossing,
  road: Crossing,
  line: Crossing,
}

fn ribbons_at(tile: NetTile, at: vec2f) -> Passing {
  let none = Crossing(1e9, 1.0, 0.0, 0.0, 0u);
  var passing = Passing(none, none, none);
  for (var i = 0u; i < tile.ribbon_count; i++) {
    let crossing = cross_ribbon(ops[tile.first_op + inputs[tile.list + tile.op_count + i]], at);
    let use_of = crossing.kind & 15u;
    if use_of == net_river && crossing.outside < passing.river.outside {
      passing.river = crossing;
    } else if use_of == net_road && crossing.outside < passing.road.outside {
      passing.road = crossing;
    } else if use_of == net_line && crossing.outside < passing.line.outside {
      passing.line = crossing;
    }
  }
  return passing;
}

fn make_sample(distance: f32, look: u32) -> u32 {
  return (pack2x16float(vec2f(0.0, clamp(distance, -1000.0, 1000.0))) & 0xffff0000u) | look;
}

fn with_sign(solid: vec2u, y: u32, sample: u32) -> vec2u {
  return select(solid & ~bit_alone(y), solid | bit_alone(y), (sample >> 31u) != 0u);
}

fn apply_op(op: NetOp, point: vec3f, sample: u32) -> u32 {
  let v = op_distance(op, point);
  let d = distance_in(sample);
  let mode = (op.kind >> 4u) & 15u;
  var look = sample & 0xffffu;
  if mode == op_cut {
    return make_sample(max(d, -v), select(look, look & ~ground_bit, -v > d));
  }
  if v < 0.0 || (mode == op_add && v < d) {
    look = op.kind >> 8u;
  }
  if mode == op_paint {
    return (sample & 0xffff0000u) | look;
  }
  let t = saturate(0.5 + 0.5 * (v - d) / max(op.blend, 1e-6));
  return make_sample(select(min(d, v), mix(v, d, t) - op.blend * t * (1.0 - t), t > 0.0 && t < 1.0), look);
}

// talus/render/detail/far_terrain.hpp says what an edit holds.
fn apply_edit(edit: u32, sample: u32) -> u32 {
  let entry = edit & 0x7fffu;
  let is_solid = (sample >> 31u) != 0u;
  if edit == 0u || (edit != entry && is_solid == (entry != 0u)) {
    return sample;
  }
  return make_sample(select(0.5, -0.5, entry != 0u), edited_bit | entry);
}

// In cells.
fn beyond_limits(tile: NetTile, point: vec3f) -> f32 {
  let beyond = max(tile.low - point, point - tile.high);
  return max(beyond.x, max(beyond.y, beyond.z));
}

fn describe_column(tile: NetTile, at: vec2u, column: LevelColumn, passing: Passing, cover: vec3f, solid: vec2u) {
  var fluid = 0u;
  var height = -1e9;
  if column.water >= 0.0 && column.ground < column.water_level {
    fluid = entries[net_first_fluid + 1u + u32(column.water)];
    height = column.water_level;
  }
  if passing.river.outside * tile.cell < river_shore && passing.river.height > height {
    fluid = entries[net_first_fluid];
    height = passing.river.height;
  }
  let surface = clamp((height - tile.floor) / tile.cell, -900.0, 900.0);
  let is_within = beyond_limits(tile, vec3f(f32(at.x), surface, f32(at.y))) <= 0.0;
  let cell = bitcast<vec2u>(tile.first.xz) + at;
  let luck = signed_unit(scramble(scramble(cell.x * 0x9e3779b1u + cell.y * 0xc2b2ae3du)));
  let is_covered = tile.distance >= cover.z && cover.x > 0.5 + 0.2 * luck;

  let word = column_at(NetGrid(tile.base, tile.side), at);
  field[word] = solid.x;
  field[word + 1u] = solid.y;
  field[word + column_fluid] = select(0u, fluid, is_within);
  field[word + column_fluid_level] = bitcast<u32>(height);
  field[word + column_paint] = select(0u, (passing.line.kind >> 4u) & 3u, passing.line.outside < net_line_reach);
  field[word + column_across] = bitcast<u32>(passing.line.across / passing.line.half_width);
  field[word + column_cover] = select(0u, u32(cover.y) + 1u, is_covered);
}

@compute @workgroup_size(lanes)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let tile = tiles[group.x];
  let columns = vec4i((vec4u(tile.columns) >> vec4u(0u, 8u, 16u, 24u)) & vec4u(255u));
  let place = lane_place(lane);
  let flat = vec2f(columns.xy + place);
  let xz = vec2f(tile.first.xz + columns.xy + place) * tile.cell;
  anchors = tile.anchors;
  let passing = ribbons_at(tile, flat);
  let column = level_column(xz, tile.cell, river_limits(passing.river, tile.cell));
  let is_inner = lane < inner_lanes && all(place < columns.zw);
  var slope = vec2f(1.0, 0.0);
  if needs_slope {
    slope = slope_at(place, column.ground, tile.cell, is_inner);
  }
  if !is_inner {
    return;
  }
  let at = vec2u(columns.xy + place);
  let grid = NetGrid(tile.base, tile.side);
  if tile.heights_only != 0u {
    field[sample_at(grid, vec3u(at.x, 0u, at.y))] = bitcast<u32>(column.ground);
    return;
  }

  let cover = level_cover(column, xz, tile.cell, slope);
  let in_river = passing.river.outside * tile.cell < river_shore;
  let is_paved = in_river || passing.road.outside < 0.0;
  let paving = select(passing.road.kind, passing.river.kind, in_river) >> 8u;
  var solid = vec2u(0u);
  for (var y = 0u; y < tile.side; y++) {
    let is_upper = y >= tile.upper_from;
    anchors = select(tile.anchors, tile.upper_anchors, is_upper);
    let rise = f32(tile.first.y + i32(y) - select(0, i32(net_anchor_cells), is_upper)) * tile.cell;
    let density = level_density(column, vec3f(xz.x, rise, xz.y), tile.cell, slope);
    let over_ground = rise + select(tile.anchor_heights.x, tile.anchor_heights.y, is_upper) - column.ground;
    let is_ground = abs(density.x - over_ground) < 0.05 * tile.cell;
    let d = density.x / tile.cell - select(tile.swell, 0.0, is_ground);
    let material = select(u32(density.y), paving, is_paved && is_ground && d > -2.0);
    let sample = make_sample(d, material | select(0u, ground_bit, is_ground));
    field[sample_at(grid, vec3u(at.x, y, at.y))] = sample;
    solid = with_sign(solid, y, sample);
  }

  for (var i = 0u; i < tile.op_count; i++) {
    let index = tile.first_op + inputs[tile.list + i];
    if all(flat >= ops[index].low.xz) && all(flat <= ops[index].high.xz) {
      let op = ops[index];
      for (var y = u32(op.low.y); y <= u32(op.high.y); y++) {
        let word = sample_at(grid, vec3u(at.x, y, at.y));
        let sample = apply_op(op, vec3f(flat.x, f32(y), flat.y), field[word]);
        field[word] = sample;
        solid = with_sign(solid, y, sample);
      }
    }
  }

  if tile.edits != 0u || tile.is_limited != 0u {
    for (var y = 0u; y < tile.side; y++) {
      let word = sample_at(grid, vec3u(at.x, y, at.y));
      var sample = field[word];
      let beyond = beyond_limits(tile, vec3f(flat.x, f32(y), flat.y));
      if beyond > distance_in(sample) && beyond > -2.0 {
        sample = make_sample(beyond, sample & 0xffu);
      }
      if tile.edits != 0u {
        let index = (at.y * tile.side + at.x) * tile.side + y;
        sample = apply_edit((inputs[tile.edits + index / 2u] >> (16u * (index & 1u))) & 0xffffu, sample);
      }
      field[word] = sample;
      solid = with_sign(solid, y, sample);
    }
  }
  describe_column(tile, at, column, passing, cover, solid);
}
