// One invocation a mesh: rejects it or some of its face directions, and cuts the rest into clusters.

@group(0) @binding(1) var<storage, read> meshes: array<Mesh>;
@group(0) @binding(2) var<storage, read> grids: array<Grid>;
@group(0) @binding(3) var<storage, read_write> cluster_counts: array<atomic<u32>, max_pages>;
@group(0) @binding(4) var<storage, read_write> clusters: array<Cluster>;

// The least and the greatest of row · point over a box.
fn extremes(row: vec3f, centre: vec3f, half_size: vec3f) -> vec2f {
  return dot(row, centre) + vec2f(-1.0, 1.0) * dot(abs(row), half_size);
}

fn in_frustum(rows: Cluster, centre: vec3f, half_size: vec3f) -> bool {
  let across = min(extremes(rows.row_z - rows.row_x, centre, half_size).y,
                   extremes(rows.row_z + rows.row_x, centre, half_size).y);
  let along = min(extremes(rows.row_z - rows.row_y, centre, half_size).y,
                  extremes(rows.row_z + rows.row_y, centre, half_size).y);
  return min(across, along) >= 0.0;
}

fn in_tiles(rows: Cluster, centre: vec3f, half_size: vec3f) -> bool {
  let clip = vec4f(extremes(rows.row_x, centre, half_size), extremes(rows.row_y, centre, half_size));
  return touches_tiles(clip.xz, clip.yw);
}

// A bit for each face.
fn faces(negative: vec3<bool>, positive: vec3<bool>) -> u32 {
  return dot(vec3u(negative), vec3u(1u, 4u, 16u)) + dot(vec3u(positive), vec3u(2u, 8u, 32u));
}

fn emit(rows: Cluster, page: u32, first_quad: u32, quad_count: u32) {
  let count = (quad_count + cluster_quads - 1u) / cluster_quads;
  let first = view.first_cluster[page] + atomicAdd(&cluster_counts[page], count);
  var cluster = rows;
  for (var i = 0u; i < count; i++) {
    cluster.first_quad = first_quad + i * cluster_quads;
    cluster.quad_count = quad_count - i * cluster_quads;
    clusters[first + i] = cluster;
  }
}

@compute @workgroup_size(cull_group)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if id.x >= view.mesh_count || meshes[id.x].shown_groups == 0u {
    return;
  }
  let mesh = &meshes[id.x];
  let grid = &grids[(*mesh).grid];
  if (*grid).role == unseen_role {
    return;
  }
  let rotation = (*grid).rotation;
  let size = (*grid).voxel_size;
  let eye = vec3f((*grid).eye_cell - (*mesh).chunk * 32) + (*grid).eye_fraction + unrotate(rotation, view.origin) / size;
  let rows = Cluster(unrotate(rotation, view.row_x.xyz) * size, eye.x, unrotate(rotation, view.row_y.xyz) * size, eye.y,
                     unrotate(rotation, view.row_z.xyz) * size, eye.z, 0u, 0u, (*mesh).grid,
                     (*mesh).first_quad + (*mesh).group_end[1].y);
  let low = unpack_cell((*mesh).bounds) - eye;
  let high = unpack_cell((*mesh).bounds >> 15u) + 1.0 - eye;

  let zero = vec3f(0.0);
  var groups = 0u;
  if view.is_cascade != 0u {
    if in_tiles(rows, (low + high) / 2.0, (high - low) / 2.0) {
      let lit = faces((rows.row_z < zero), (rows.row_z > zero));
      groups = lit | (lit << 6u);
    }
  } else if in_frustum(rows, (low + high) / 2.0, (high - low) / 2.0) {
    groups = faces(high > zero, low < zero) | (faces(low > zero, high < zero) << 6u);
  }
  groups &= (*mesh).shown_groups;

  // Groups that follow one another share clusters.
  while groups != 0u {
    let first = firstTrailingBit(groups);
    groups += 1u << first;
    let last = firstTrailingBit(groups) - 1u;
    groups &= groups - 1u;
    let before = max(first, 1u) - 1u;
    let begin = select((*mesh).group_end[before / 4u][before % 4u], 0u, first == 0u);
    let end = (*mesh).group_end[last / 4u][last % 4u];
    if end > begin {
      emit(rows, (*mesh).page, (*mesh).first_quad + begin, end - begin);
    }
  }
}
