// Where the passes that make a net keep its two grids: the chunk's own, and the same place at the next coarser level.
// A grid has a sample more than its chunk on every side. Cell c lies between samples c and c + 1.

struct NetGrid {
  base: u32,
  side: u32,
}

fn own_grid(slot: u32) -> NetGrid {
  return NetGrid(slot * net_slot_words, net_side);
}

fn parent_grid(slot: u32) -> NetGrid {
  return NetGrid(slot * net_slot_words + net_parent_base, net_parent_side);
}

// A sample is its distance in cells, as a half float in the high bits, and a material or an edit's palette entry.
const edited_bit = 0x8000u;
const ground_bit = 0x100u;

fn sample_at(grid: NetGrid, at: vec3u) -> u32 {
  return grid.base + (at.y * grid.side + at.z) * grid.side + at.x;
}

fn distance_in(sample: u32) -> f32 {
  return unpack2x16float(sample).y;
}

// The words of a column of samples. The first two have a bit for each that is solid.
const column_fluid = 2u;        // A palette entry, or 0.
const column_fluid_level = 3u;  // Metres.
const column_paint = 4u;        // Which of the net's paints passes by, or 0.
const column_across = 5u;       // How far aside that is, in its half widths.
const column_cover = 6u;        // A material plus 1, or 0.

fn column_at(grid: NetGrid, at: vec2u) -> u32 {
  return grid.base + grid.side * grid.side * grid.side + (at.y * grid.side + at.x) * 8u;
}

// The words of a column of cells. The first two have a bit for each that holds a vertex.
const cells_first_vertex = 2u;
const cells_first_quad = 3u;

fn cells_at(grid: NetGrid, at: vec2u) -> u32 {
  return grid.base + grid.side * grid.side * (grid.side + 8u) + (at.y * grid.side + at.x) * 4u;
}

fn bits_at(word: u32) -> vec2u {
  return vec2u(field[word], field[word + 1u]);
}

fn shifted_down(bits: vec2u) -> vec2u {
  return vec2u((bits.x >> 1u) | (bits.y << 31u), bits.y >> 1u);
}

fn has_bit(bits: vec2u, index: u32) -> bool {
  return ((select(bits.x, bits.y, index >= 32u) >> (index & 31u)) & 1u) != 0u;
}

fn bit_alone(index: u32) -> vec2u {
  return select(vec2u(1u << (index & 31u), 0u), vec2u(0u, 1u << (index & 31u)), index >= 32u);
}
