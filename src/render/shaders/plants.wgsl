// One workgroup a mesh: grows blades and flowers on its turf, as quads that are ready to draw. Each has its own place in
// the world, and those that thin out with distance shrink away.

struct Draw {
  index_count: u32,
  batches: atomic<u32>,
  zero_offsets: array<u32, 3>,
  quads: atomic<u32>,
}

@group(0) @binding(0) var<uniform> job: MeshJob;
@group(0) @binding(1) var<storage, read> meshes: array<Mesh>;
@group(0) @binding(2) var<storage, read> grids: array<Grid>;
@group(0) @binding(3) var<storage, read> quads: array<vec2u>;
@group(0) @binding(4) var<storage, read> palette: array<vec4u>;
@group(0) @binding(5) var<uniform> frame: Shading;
@group(0) @binding(6) var<storage, read_write> draw: Draw;
@group(0) @binding(7) var<storage, read_write> sifted: array<Sifted>;

const teams = 4u;  // Of 32 invocations, which take a quad together.
const wind = vec3f(0.9, 0.0, -0.44);

fn projected(point: vec3f) -> vec3f {
  let ahead = dot(point, frame.look);
  let clip = vec2f(dot(point, frame.right) / dot(frame.right, frame.right), dot(point, frame.up) / dot(frame.up, frame.up));
  return vec3f(clip + frame.jitter * ahead, ahead);
}

// `heights` is how far up the plant each corner is, two bits each.
fn emit(a: vec3f, b: vec3f, c: vec3f, d: vec3f, look: u32, heights: u32, normal: vec3f) {
  let index = atomicAdd(&draw.quads, 1u);
  if index >= arrayLength(&sifted) {
    return;
  }
  if index % batch_quads == 0u {
    atomicAdd(&draw.batches, 1u);
  }
  sifted[index] = Sifted(projected(a), look | (plant_kind << 16u) | (heights << 24u), projected(b), pack_normal(normal),
                         vec4f(projected(c), 0.0), vec4f(projected(d), 0.0));
}

// Two crossed cards, and one that lies on them.
fn flower(head: vec3f, side: vec3f, size: f32, look: u32) {
  let across = side * size;
  let along = across.zyx * vec3f(-1.0, 0.0, 1.0);
  let rise = vec3f(0.0, 0.7 * size, 0.0);
  let up = vec3f(0.0, 1.0, 0.0);
  emit(head - rise, head + across, head + 0.5 * rise, head - across, look, 0xfdu, up);
  emit(head - rise, head + along, head + 0.5 * rise, head - along, look, 0xfdu, up);
  emit(head - along, head + across, head + along, head - across, look, 0xffu, up);
}

// `place` is the root's x and z in the world, in lengths of `size`, within a period.
fn grow(root: vec3f, place: vec2f, bits: u32, entry: u32, size: f32, vigour: f32, sparseness: f32) {
  let luck = unpack4x8unorm(scramble(bits));
  let lushness = 0.5 + 0.3 * value_noise(place * 0.25, 64u) + 0.25 * value_noise(place * 2.0, 512u);
  let meadow = value_noise(place * 0.125 + 9.0, 32u);
  let blooms = f32(i32(bits >> 20u)) / 4096.0 < 0.02 * (meadow - 0.15) * sparseness;
  let height = size * vigour * (0.08 + 0.2 * lushness * lushness) * select(0.55 + 0.9 * luck.x * luck.x, 1.7, blooms);
  let gust = value_noise(place * 0.25 - frame.time * vec2f(0.5, -0.25), 64u);
  let sway = 0.25 + 0.35 * gust + 0.1 * sin(frame.time * (tau * 0.75) + luck.y * tau);
  let heading = vec3f(cos(luck.z * tau), 0.0, sin(luck.z * tau));
  let lean = (heading * (0.15 + 0.45 * luck.w) + wind * (sway * frame.wind)) * select(1.0, 0.4, blooms);
  let tip = root + normalize(vec3f(lean.x, 1.0, lean.z)) * height;

  let range = length(root);
  let side = normalize(normalize(frame.right) + 0.8 * heading.zyx);
  let half_width = side * max(0.008 * size * sqrt(sparseness) * select(1.0, 0.5, blooms), 0.55 * range * frame.pixel_angle);
  let normal = vec3f(0.7 * heading.x, 1.0, 0.7 * heading.z);
  let dryness = saturate(0.55 * luck.y + 0.5 * (1.0 - lushness) + 0.2 * gust - 0.1);
  let look = entry | (u32(i32(dryness * f32(first_petal_tint - 1u))) << 19u);
  if range < 5.0 * size {
    let knee = root + vec3f(0.25 * lean.x, 0.55, 0.25 * lean.z) * height;
    emit(root - half_width, root + half_width, knee + 0.85 * half_width, knee - 0.85 * half_width, look, 0xa0u, normal);
    emit(knee - 0.85 * half_width, knee + 0.85 * half_width, tip + 0.15 * half_width, tip - 0.15 * half_width, look, 0xfau, normal);
  } else {
    emit(root - half_width, root + half_width, tip + 0.25 * half_width, tip - 0.25 * half_width, look, 0xf0u, normal);
  }
  if blooms {
    let tint = first_petal_tint + (u32(i32(2.0 + 3.0 * value_noise(place * 0.5, 128u) + luck.x)) & 3u);
    flower(tip, heading, size * vigour * (0.022 + 0.014 * luck.w), entry | (tint << 19u));
  }
}

fn sow(cell: vec3i, grid: Grid, entry: u32, size: f32) {
  let voxel = grid.voxel_size;
  let sunk = select(0.0, 0.4, grid.role == unseen_role);
  let corner = (vec3f(cell - grid.eye_cell) - grid.eye_fraction + vec3f(0.0, 1.0 - sunk, 0.0)) * voxel;
  let range = length(corner + vec3f(0.5, 0.0, 0.5) * voxel) / size;
  let seen = projected(corner);
  let margin = (0.5 * size + 1.5 * voxel) * (1.0 + 1.0 / vec2f(length(frame.right), length(frame.up)));
  if range >= frame.plant_reach || any(abs(seen.xy) > seen.z + margin) {
    return;
  }
  let sparseness = max(range * range / (0.03 * frame.plant_reach * frame.plant_reach), 1.0);
  let wanted = frame.plant_density * voxel * voxel / (size * size * sparseness);
  let seed = cell_hash(cell & vec3i(i32(pattern_period) - 1));
  let fading = saturate(4.0 - 4.0 * range / frame.plant_reach);
  let origin = vec2f(cell.xz & vec2i(i32(pattern_period) - 1)) * (voxel * plant_lengths(grid));
  var bits = seed;
  for (var rank = f32(i32(seed >> 16u)) / 65536.0; rank < wanted; rank += 1.0) {
    bits = scramble(bits + 0x9e3779b9u);
    let within = unpack4x8unorm(bits).xy * voxel;
    let vigour = fading * saturate(4.0 - 4.0 * rank / wanted);
    grow(corner + vec3f(within.x, 0.0, within.y), origin + within * plant_lengths(grid), bits, entry, size, vigour,
         min(sparseness, 6.0));
  }
}

// For each metre. A whole number of every noise's periods then fits the pattern's.
fn plant_lengths(grid: Grid) -> f32 {
  return grid.pattern_scale * exp2(round(log2(0.7 / grid.pattern_scale)));
}

@compute @workgroup_size(32u * teams)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let index = group.y * mesh_job_width + group.x;
  if index >= job.mesh_count || meshes[index].page != job.page || meshes[index].shown_groups == 0u {
    return;
  }
  let mesh = &meshes[index];
  let grid = grids[(*mesh).grid];
  let size = pow(10.0 / grid.pattern_scale, 0.35);  // Plants are larger among larger voxels.
  let centre = vec3f((*mesh).chunk * 32 + 16 - grid.eye_cell) * grid.voxel_size;
  let radius = 30.0 * grid.voxel_size + size;
  let strays = grid.role == unseen_role && grid.voxel_size > 0.45;  // From the smooth ground that is drawn.
  if grid.role == body_role || strays || length(centre) - radius > frame.plant_reach * size || dot(centre, frame.look) < -radius {
    return;
  }
  for (var i = (*mesh).group_end[0].z + lane / 32u; i < (*mesh).group_end[0].w; i += teams) {
    let quad = quads[(*mesh).first_quad + i];
    let entry = quad.y & 0x7fffu;
    let last = vec2i(unpack_cell(quad.x >> 15u).xy);
    let words = palette[entry];
    if unpack_look(words).pattern != turf || is_aglow(words) {
      continue;
    }
    let first = (*mesh).chunk * 32 + vec3i(unpack_cell(quad.x));
    for (var cell = i32(lane % 32u); cell < (last.x + 1) * (last.y + 1); cell += 32) {
      sow(first + vec3i(cell % (last.x + 1), 0, cell / (last.x + 1)), grid, entry, size);
    }
  }
}
