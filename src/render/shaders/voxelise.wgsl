// One workgroup a mesh: marks the cells behind its quads, in every level of the occupancy. So the thinnest wall is whole
// in the coarsest level, and a body is where it is drawn. Glass and what glows let light through.

@group(0) @binding(0) var<uniform> job: MeshJob;
@group(0) @binding(1) var<storage, read> meshes: array<Mesh>;
@group(0) @binding(2) var<storage, read> grids: array<Grid>;
@group(0) @binding(3) var<storage, read> quads: array<vec2u>;
@group(0) @binding(4) var<storage, read> palette: array<vec4u>;
@group(0) @binding(5) var<uniform> frame: Shading;
@group(0) @binding(6) var<storage, read_write> occupancy: array<atomic<u32>>;
@group(0) @binding(7) var<storage, read_write> occupants: array<atomic<u32>>;

const lanes = 64u;

fn mark(low_place: vec3f, high_place: vec3f, level: i32, entry: u32) {
  let low = max(vec3i(floor(low_place)), vec3i(0));
  let high = min(vec3i(floor(high_place)), occupancy_size - 1);
  if any(low > high) {
    return;
  }
  let first = low >> vec3u(2u);
  let last = high >> vec3u(2u);
  for (var brick = first; brick.y <= last.y;) {
    let begin = vec3u(max(low - 4 * brick, vec3i(0)));
    let end = vec3u(min(high - 4 * brick, vec3i(3))) + 1u;
    let layer = ((1u << end.x) - (1u << begin.x)) * (0x1111u & ((1u << (4u * end.z)) - (1u << (4u * begin.z))));
    let layers = (1u << end.y) - (1u << begin.y);
    let index = brick_index(brick, level);
    atomicOr(&occupancy[2 * index], layer * ((layers & 1u) | ((layers & 2u) << 15u)));
    atomicOr(&occupancy[2 * index + 1], layer * (((layers >> 2u) & 1u) | ((layers & 8u) << 13u)));
    atomicMax(&occupants[index], entry);
    brick.x++;
    if brick.x > last.x {
      brick = vec3i(first.x, brick.y, brick.z + 1);
    }
    if brick.z > last.z {
      brick = vec3i(first.x, brick.y + 1, first.z);
    }
  }
}

// `corner` is the chunk's, in voxels from the eye.
fn mark_quad(quad: vec2u, grid: Grid, corner: vec3f, level: i32) {
  let face = (quad.x >> 25u) & 7u;
  let axis = face_axis(face);
  let u = vec3f(1.0 - axis.x, axis.x, 0.0);
  let v = vec3f(0.0, axis.z, 1.0 - axis.z);
  let size = unpack_cell(quad.x >> 15u).xy + 1.0;
  let eye = frame.occupancy_eyes[level];
  let scale = grid.voxel_size * eye.w;
  let is_turned = abs(grid.rotation.w) < 1.0;
  // A quad that is not turned is one box, and any other is many points.
  let inset = select(0.02 / max(scale, 1.0), 0.4, is_turned);
  let origin = corner + unpack_cell(quad.x) + axis * select(inset, 1.0 - inset, (face & 1u) != 0u);
  let counts = select(vec2i(1), vec2i(ceil(size * scale / 0.65)), is_turned);
  let piece = size / vec2f(counts);
  let reach = select((u * (size.x - 2.0 * inset) + v * (size.y - 2.0 * inset)) * (0.5 * scale), vec3f(0.0), is_turned);
  for (var i = 0; i < counts.x * counts.y; i++) {
    let at = (vec2f(vec2i(i % counts.x, i / counts.x)) + 0.5) * piece;
    let centre = rotate(grid.rotation, origin + u * at.x + v * at.y) * scale + eye.xyz;
    mark(centre - reach, centre + reach, level, quad.y & 0x7fffu);
  }
}

@compute @workgroup_size(lanes)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let index = group.y * mesh_job_width + group.x;
  if index >= job.mesh_count || meshes[index].page != job.page || meshes[index].shown_groups == 0u {
    return;
  }
  let mesh = meshes[index];
  let grid = grids[mesh.grid];
  let corner = vec3f(mesh.chunk * 32 - grid.eye_cell) - grid.eye_fraction;
  let low = unpack_cell(mesh.bounds);
  let size = unpack_cell(mesh.bounds >> 15u) + 1.0 - low;
  let centre = abs(rotate(grid.rotation, corner + low + 0.5 * size)) * grid.voxel_size;
  let radius = 0.5 * length(size) * grid.voxel_size;
  for (var level = 0; level < i32(frame.stale_levels); level++) {
    let cells_a_metre = frame.occupancy_eyes[level].w;
    // A chip would swell to fill a coarse cell.
    let is_chip = grid.role == body_role && level > 0 && radius * cells_a_metre < 1.0;
    if is_chip || any((centre - radius) * cells_a_metre > vec3f(occupancy_size / 2 + 9)) {
      continue;
    }
    for (var i = lane; i < mesh.group_end[1].y; i += lanes) {
      let quad = quads[mesh.first_quad + i];
      if (quad.x & clear_quad_bit) == 0u && !is_aglow(palette[quad.y & 0x7fffu]) {
        mark_quad(quad, grid, corner, level);
      }
    }
  }
}
