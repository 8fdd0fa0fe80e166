// Which quads a net has, for the pass that counts them and the one that writes them. A net is the faces of its chunk's
// solid samples, with each corner moved onto the surface. Caps are the faces on the chunk's own sides that solid
// neighbours hide: with them a net is closed, whatever is drawn beside it.
//
// The includer defines `put_face` and `put_fluid`.

const rows_base = net_slot_words - 256u;  // For each row of a part: its first quad, and `whole_bit`.
const whole_bit = 0x80000000u;            // The part is one quad.
const fluid_part = 6u;                    // After the six sides.

// A bit for each of the chunk's 32 samples in a column.
fn chunk_bits(bits: vec2u) -> u32 {
  return shifted_down(bits).x;
}

// Of the column at `at`, which is one of the chunk's own.
fn open_faces(grid: NetGrid, at: vec2u, face: u32) -> u32 {
  let own = bits_at(column_at(grid, at));
  let step = vec2i(face_normal(face).xz);
  let beside = chunk_bits(bits_at(column_at(grid, vec2u(vec2i(at) + step))));
  let vertical = select(own.x, chunk_bits(shifted_down(own)), face == 3u);
  return chunk_bits(own) & ~select(beside, vertical, face >> 1u == 1u);
}

// The cell at (u, v) on a side. Rows run up the upright sides.
fn on_side(side: u32, u: u32, v: u32) -> vec3u {
  let layer = (side & 1u) * 32u;
  return select(select(vec3u(u, v, layer), vec3u(u, layer, v), side < 4u), vec3u(layer, v, u), side < 2u);
}

// A bit for each cap of a row, and one for each that has no vertex at any corner.
fn cap_row(grid: NetGrid, side: u32, row: u32) -> vec2u {
  let layer = (side & 1u) * 32u;
  var caps = 0u;
  var rough = vec2u(0u);
  if side >> 1u == 1u {
    for (var v = 0u; v <= 32u; v++) {
      let solid = bits_at(column_at(grid, vec2u(row + 1u, v + 1u)));
      let cells = bits_at(cells_at(grid, vec2u(row, v))) | bits_at(cells_at(grid, vec2u(row + 1u, v)));
      caps |= select(0u, bit_alone(v).x, has_bit(solid & shifted_down(solid), layer));
      rough |= select(vec2u(0u), bit_alone(v), has_bit(cells, layer));
    }
  } else {
    let cell = on_side(side, row, 0u).xz;
    let next = on_side(side, row + 1u, 0u).xz;
    caps = chunk_bits(bits_at(column_at(grid, next)) & bits_at(column_at(grid, cell + 1u)));
    rough = bits_at(cells_at(grid, cell)) | bits_at(cells_at(grid, next));
  }
  return vec2u(caps, caps & ~(rough.x | chunk_bits(rough)));
}

// Returns whether the row is one plain quad.
fn walk_caps(grid: NetGrid, side: u32, row: u32, is_whole: bool) -> bool {
  let bits = cap_row(grid, side, row);
  var left = bits.x;
  while left != 0u {
    let first = firstTrailingBit(left);
    let length = clamp(countTrailingZeros(~(bits.y >> first)), 1u, 32u - first);
    put_face(grid, side, on_side(side, row, first), on_side(side, select(row + 1u, 32u, is_whole), first + length));
    left &= select(~0u << ((first + length) & 31u), 0u, first + length == 32u);
  }
  return bits.y == ~0u;
}

struct FluidCell {
  entry: u32,  // 0 if the chunk has no surface here.
  heights: vec4f,
}

// A fluid reaches a cell into its shore, where the ground hides it. `span` is the heights that belong to the chunk.
fn fluid_cell(grid: NetGrid, at: vec2u, span: vec2f) -> FluidCell {
  let first = column_at(grid, at + 1u);
  let words = vec4u(first) + vec4u(0u, grid.side, grid.side + 1u, 1u) * 8u;
  let fluids = vec4u(field[words.x + column_fluid], field[words.y + column_fluid], field[words.z + column_fluid],
                     field[words.w + column_fluid]);
  let entry = max(max(fluids.x, fluids.y), max(fluids.z, fluids.w));
  if entry == 0u {
    return FluidCell(0u, vec4f(0.0));
  }
  let stored = bitcast<vec4f>(vec4u(field[words.x + column_fluid_level], field[words.y + column_fluid_level],
                                    field[words.z + column_fluid_level], field[words.w + column_fluid_level]));
  let wet = select(vec4f(-1e9), stored, fluids != vec4u(0u));
  let top = max(max(wet.x, wet.y), max(wet.z, wet.w));
  return FluidCell(select(0u, entry, top > span.x && top <= span.y), select(vec4f(top), wet, fluids != vec4u(0u)));
}

fn joins(a: FluidCell, b: FluidCell) -> bool {
  return a.entry == b.entry && all(a.heights == b.heights) && all(a.heights == a.heights.xxxx);
}

// Returns whether the row is one level quad, like the first row.
fn walk_fluid(grid: NetGrid, row: u32, span: vec2f, is_whole: bool) -> bool {
  var run = FluidCell(0u, vec4f(0.0));
  var first = 0u;
  var is_plain = true;
  // The first step looks at the first row instead.
  for (var step = 0u; step <= 33u; step++) {
    let x = max(step, 1u) - 1u;
    let cell = fluid_cell(grid, vec2u(min(x, 31u), select(row, 0u, step == 0u)), span);
    let goes_on = joins(run, cell) && x < 32u;
    is_plain = is_plain && (goes_on || step == 0u || x == 32u) && cell.entry != 0u;
    if !goes_on && step > 1u && run.entry != 0u {
      put_fluid(run, vec4u(first, row, x, select(row + 1u, 32u, is_whole)));
    }
    if !goes_on {
      run = cell;
      first = x;
    }
  }
  return is_plain;
}
