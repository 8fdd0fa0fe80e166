// One workgroup a net: finds its vertices and quads, numbers them, and leaves the totals for the processor.

@group(0) @binding(0) var<storage, read> jobs: array<NetJob>;
@group(0) @binding(1) var<storage, read_write> field: array<u32>;
@group(0) @binding(2) var<storage, read_write> totals: array<NetCounts>;

const lanes = 224u;  // 32 rows of each part.

var<workgroup> counts: array<atomic<u32>, 5>;  // As in NetCounts.
var<workgroup> broken_parts: atomic<u32>;
var<private> walked: u32;

fn put_face(grid: NetGrid, face: u32, low: vec3u, high: vec3u) {
  walked++;
}

fn put_fluid(cell: FluidCell, rectangle: vec4u) {
  walked++;
}

// In xy the cells of a column that have a solid corner, and in zw those that have no other.
fn classify(grid: NetGrid, at: vec2u) -> vec4u {
  let a = bits_at(column_at(grid, at));
  let b = bits_at(column_at(grid, at + vec2u(1u, 0u)));
  let c = bits_at(column_at(grid, at + vec2u(0u, 1u)));
  let d = bits_at(column_at(grid, at + 1u));
  let some = a | b | c | d;
  let every = a & b & c & d;
  let cells = select(vec2u(0x1ffffu, 0u), vec2u(~0u, 1u), grid.side == net_side);
  return vec4u((some | shifted_down(some)) & cells, every & shifted_down(every) & cells);
}

// From the parent's cells to the chunk's: cell c is within its cell (c + 1) / 2.
fn refine(cells: u32) -> vec2u {
  var bits = cells & 0xffffu;
  bits = (bits | (bits << 8u)) & 0x00ff00ffu;
  bits = (bits | (bits << 4u)) & 0x0f0f0f0fu;
  bits = (bits | (bits << 2u)) & 0x33333333u;
  bits = (bits | (bits << 1u)) & 0x55555555u;
  return vec2u(((bits * 3u) >> 1u) | ((cells >> 16u) << 31u), cells >> 16u);
}

fn number_vertices(grid: NetGrid, at: vec2u, cells: vec2u, counter: u32) {
  let word = cells_at(grid, at);
  field[word] = cells.x;
  field[word + 1u] = cells.y;
  if any(cells != vec2u(0u)) {
    field[word + cells_first_vertex] = atomicAdd(&counts[counter], countOneBits(cells.x) + cells.y);
  }
}

fn number_column(slot: u32, at: vec2u) {
  let grid = own_grid(slot);
  let own = classify(grid, at);
  let parent = classify(parent_grid(slot), (at + 1u) / 2u);
  let parent_cells = parent.xy & ~parent.zw;
  if all((at & vec2u(1u)) == vec2u(0u)) {
    number_vertices(parent_grid(slot), at / 2u, parent_cells, 1u);
  }
  // Buried cells on the chunk's sides get a vertex where the parent has one, so that caps can follow its surface.
  let on_sides = select(vec2u(1u), vec2u(~0u), any((at & vec2u(31u)) == vec2u(0u)));
  number_vertices(grid, at, (own.xy & ~own.zw) | (own.zw & on_sides & refine(parent_cells.x)), 0u);
  if all(at > vec2u(0u)) && any(own.xy != vec2u(0u)) {
    var quads = 0u;
    for (var face = 0u; face < 6u; face++) {
      quads += countOneBits(open_faces(grid, at, face));
    }
    field[cells_at(grid, at) + cells_first_quad] = atomicAdd(&counts[2], quads);
  }
}

@compute @workgroup_size(lanes)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let slot = group.x;
  // Not every implementation clears them.
  if lane < 5u {
    atomicStore(&counts[lane], 0u);
    atomicStore(&broken_parts, 0u);
  }
  workgroupBarrier();
  for (var i = lane; i < 33u * 33u; i += lanes) {
    number_column(slot, vec2u(i % 33u, i / 33u));
  }
  storageBarrier();

  let part = lane / 32u;
  let row = lane % 32u;
  var is_plain = false;
  if part < fluid_part {
    is_plain = walk_caps(own_grid(slot), part, row, false);
  } else {
    is_plain = walk_fluid(own_grid(slot), row, jobs[slot].span, false);
  }
  if !is_plain {
    atomicOr(&broken_parts, 1u << part);
  }
  workgroupBarrier();
  let is_whole = (atomicLoad(&broken_parts) & (1u << part)) == 0u;
  let first = atomicAdd(&counts[select(3u, 4u, part == fluid_part)], select(walked, u32(row == 0u), is_whole));
  field[slot * net_slot_words + rows_base + lane] = first | select(0u, whole_bit, is_whole);
  workgroupBarrier();
  if lane == 0u {
    totals[slot] = NetCounts(atomicLoad(&counts[0]), atomicLoad(&counts[1]), atomicLoad(&counts[2]),
                             atomicLoad(&counts[3]), atomicLoad(&counts[4]), 0u, vec2f(0.0));
  }
}
