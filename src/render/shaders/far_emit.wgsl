// Writes the vertices and quads that were counted, straight into a page of the pool. An invocation takes a column of
// either grid, or a row of caps or of fluid.

@group(0) @binding(0) var<storage, read> jobs: array<NetJob>;
@group(0) @binding(1) var<storage, read> field: array<u32>;
@group(0) @binding(2) var<storage, read> entries: array<u32>;
@group(0) @binding(3) var<storage, read_write> pool: array<u32>;

const own_columns = 33u * 33u;
const all_columns = own_columns + 17u * 17u;

var<private> next_word: u32;

// Of the cell's vertex, or `absent`.
fn vertex_in(grid: NetGrid, cell: vec3u, absent: u32) -> u32 {
  let word = cells_at(grid, cell.xz);
  let cells = bits_at(word);
  let before = countOneBits(cells.x & (bit_alone(cell.y).x - 1u));
  return select(absent, field[word + cells_first_vertex] + before, has_bit(cells, cell.y));
}

fn corner_index(grid: NetGrid, face: u32, cell: vec3u) -> u32 {
  return vertex_in(grid, cell, net_max_vertices + dot(cell, face_u(face) + face_v(face) * 64u));
}

fn put_face(grid: NetGrid, face: u32, low: vec3u, high: vec3u) {
  let second = (high - low) * select(face_v(face), face_u(face), (face & 1u) != 0u);
  pool[next_word] = corner_index(grid, face, low) | (corner_index(grid, face, low + second) << 16u) | (face << 31u);
  pool[next_word + 1u] = corner_index(grid, face, high) | (corner_index(grid, face, high - second) << 16u) |
                         ((face & 2u) << 14u) | ((face & 4u) << 29u);
  next_word += 2u;
}

fn put_fluid(cell: FluidCell, rectangle: vec4u) {
  pool[next_word] = dot(rectangle, vec4u(1u, 0x100u, 0x10000u, 0x1000000u));
  pool[next_word + 1u] = cell.entry;
  for (var i = 0u; i < 4u; i++) {
    pool[next_word + 2u + i] = bitcast<u32>(cell.heights[i]);
  }
  next_word += net_fluid_words;
}

// The corners of a square are (0, 0), (1, 0), (0, 1) and (1, 1) in x and z.
const square_x = vec4f(0.0, 1.0, 0.0, 1.0);
const square_z = vec4f(0.0, 0.0, 1.0, 1.0);

fn square_at(first: u32, step: vec2u) -> vec4u {
  return vec4u(field[first], field[first + step.x], field[first + step.y], field[first + step.x + step.y]);
}

// Those of edits are rough, so in their cells all count the same.
fn distances(samples: vec4u, is_edited: bool) -> vec4f {
  let size = abs(vec4f(distance_in(samples.x), distance_in(samples.y), distance_in(samples.z), distance_in(samples.w)));
  return select(max(size, vec4f(1e-5)), min(size + 0.1, vec4f(0.5)), is_edited) *
         select(vec4f(1.0), vec4f(-1.0), samples >= vec4u(0x80000000u));
}

// For four edges: how many the surface crosses, the sum of how far along, and the sums of their other two coordinates.
fn crossings(starts: vec4f, ends: vec4f) -> vec4f {
  let is_crossed = (starts < vec4f(0.0)) != (ends < vec4f(0.0));
  let crossed = select(vec4f(0.0), vec4f(1.0), is_crossed);
  let along = starts / select(vec4f(1.0), starts - ends, is_crossed);
  return vec4f(dot(crossed, vec4f(1.0)), dot(crossed, along), dot(crossed, square_x), dot(crossed, square_z));
}

fn weights(at: vec2f) -> vec4f {
  return mix(1.0 - square_x, square_x, at.x) * mix(1.0 - square_z, square_z, at.y);
}

// Of the solid samples, the greatest is the one that shows: an edit, or else the nearest to the surface.
fn prominence(samples: vec4u) -> vec4u {
  let rank = ((samples & vec4u(edited_bit)) << vec4u(16u)) | (~samples & vec4u(0x7fff0000u));
  return select(vec4u(0u), rank | (samples & vec4u(0xffffu)), samples >= vec4u(0x80000000u));
}

fn make_vertex(grid: NetGrid, cell: vec3u, parent: u32) -> vec3u {
  let first = sample_at(grid, cell);
  let lower = square_at(first, vec2u(1u, grid.side));
  let upper = square_at(first + grid.side * grid.side, vec2u(1u, grid.side));
  let is_edited = any(((lower | upper) & vec4u(edited_bit)) != vec4u(0u));
  let low = distances(lower, is_edited);
  let high = distances(upper, is_edited);
  let west = vec4f(low.xz, high.xz);
  let east = vec4f(low.yw, high.yw);
  let north = vec4f(low.xy, high.xy);
  let south = vec4f(low.zw, high.zw);
  let x = crossings(west, east);
  let y = crossings(low, high);
  let z = crossings(north, south);
  let count = x.x + y.x + z.x;
  let buried = vec3f(buried_place(cell) - cell * 256u) / 256.0;
  let at = select(buried, (x.ywz + y.zyw + z.zwy) / max(count, 1.0), count > 0.0);
  let normal = normalize(vec3f(dot(east - west, weights(at.zy)), dot(high - low, weights(at.xz)) + 1e-7,
                               dot(south - north, weights(at.xy))));

  let ranks = max(prominence(lower), prominence(upper));
  let look = max(max(ranks.x, ranks.y), max(ranks.z, ranks.w)) & 0xffffu;
  let is_ground = (look & (edited_bit | ground_bit)) == ground_bit;
  let column = column_at(grid, cell.xz);
  let step = vec2u(8u, 8u * grid.side);
  let cover = field[column + column_cover];
  let material = select(look & 255u, cover - 1u, is_ground && cover != 0u);
  let up = u32(saturate(normal.y) * f32(net_slopes - 1u) + 0.5);
  let entry = select(entries[min(material, net_materials - 1u) * net_slopes + up], look, (look & edited_bit) != 0u);
  let paints = square_at(column + column_paint, step);
  let paint = select(0u, paints.x, is_ground && all(paints == paints.xxxx));
  let across = dot(bitcast<vec4f>(square_at(column + column_across, step)), weights(at.xz));

  let kinds = vec4u(0x80000000u | edited_bit);
  let is_carved = any((lower & kinds) == vec4u(edited_bit)) || any((upper & kinds) == vec4u(edited_bit));
  let aside = select(u32(clamp(across * across_steps + 128.5, 0.0, 255.0)), 255u * u32(is_carved), paint == 0u);

  let steps = vec3u(64u, 256u, 64u);
  let place = cell * steps + min(vec3u(at * vec3f(steps) + 0.5), steps - 1u);
  return vec3u(place.x | (place.z << 12u) | (aside << 24u),
               place.y | (pack_short_normal(normal) << 14u) | (paint << 30u),
               (entry & 0x7fffu) | (parent << 15u) | (15u << 28u));
}

fn write_column(job: NetJob, index: u32) {
  let is_own = index < own_columns;
  var grid = own_grid(job.slot);
  var at = vec2u(index % 33u, index / 33u);
  if !is_own {
    grid = parent_grid(job.slot);
    at = vec2u((index - own_columns) % 17u, (index - own_columns) / 17u);
  }
  var cells = bits_at(cells_at(grid, at));
  var word = select(job.first_parent, job.first_vertex, is_own) + 3u * field[cells_at(grid, at) + cells_first_vertex];
  while any(cells != vec2u(0u)) {
    let cell = vec3u(at.x, countTrailingZeros(cells.x), at.y);
    cells &= ~bit_alone(cell.y);
    let vertex = make_vertex(grid, cell, select(no_parent, vertex_in(parent_grid(job.slot), (cell + 1u) / 2u, no_parent), is_own));
    pool[word] = vertex.x;
    pool[word + 1u] = vertex.y;
    pool[word + 2u] = vertex.z;
    word += 3u;
  }
  if is_own && all(at > vec2u(0u)) {
    next_word = job.first_quad + 2u * field[cells_at(grid, at) + cells_first_quad];
    for (var face = 0u; face < 6u; face++) {
      let axis = vec3u(face_axis(face));
      for (var open = open_faces(grid, at, face); open != 0u; open &= open - 1u) {
        let high = vec3u(at.x, firstTrailingBit(open) + 1u, at.y) - axis * (1u - (face & 1u));
        put_face(grid, face, high + axis - 1u, high);
      }
    }
  }
}

@compute @workgroup_size(net_emit_group)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(global_invocation_id) id: vec3u) {
  let job = jobs[group.y];
  if id.x < all_columns {
    write_column(job, id.x);
    return;
  }
  let index = id.x - all_columns;
  let part = index / 32u;
  let row = index % 32u;
  let first = field[job.slot * net_slot_words + rows_base + min(index, 255u)];
  let is_whole = (first & whole_bit) != 0u;
  if part > fluid_part || (is_whole && row > 0u) {
    return;
  }
  if part < fluid_part {
    next_word = job.first_cap + 2u * (first & ~whole_bit);
    _ = walk_caps(own_grid(job.slot), part, row, is_whole);
  } else {
    next_word = job.first_fluid + net_fluid_words * (first & ~whole_bit);
    _ = walk_fluid(own_grid(job.slot), row, job.span, is_whole);
  }
}
