// One invocation a quad of a net: morphs it, projects it, and lists it if it can be seen.
//
// A vertex morphs into the vertex of the coarser cell that holds it. Once all have, the net has collapsed into the one
// that replaces it, so nothing moves when that happens, and it meets coarser neighbours exactly.

@group(0) @binding(5) var<storage, read> nets: array<NetItem>;
@group(0) @binding(6) var<storage, read_write> pool: array<u32>;

const seen_flag = 0x8000u;
// Shadows are kept while a net morphs under them, so it casts them from this many cells farther from the light.
const caster_retreat = 1.2;
// From this level on a crater is too far off for the lighting to shade it, so what was carved is dimmed.
const first_hollow_lod = 4u;

struct NetCorner {
  at: vec3f,
  morph: f32,
  own: vec3u,
  parent: vec3u,
}

fn load_vertex(word: u32) -> vec3u {
  return vec3u(pool[word], pool[word + 1u], pool[word + 2u]);
}

// Whole voxels first, so that nets which share a vertex agree on it exactly.
fn from_eye(origin: vec3i, lod: u32, place: vec3u) -> vec3f {
  let whole = origin + (vec3i(place >> vec3u(8u)) << vec3u(lod));
  let part = vec3f(vec3i((place & vec3u(255u)) << vec3u(lod))) / 256.0;
  return (vec3f(whole) + (part - far.eye_fraction)) * far.voxel_size;
}

// Of 27 chunks, as in `Seams`, those that have one of three offsets along each axis.
fn chunks_with(offsets: vec3u) -> u32 {
  let y = (offsets.y & 1u) | ((offsets.y & 2u) << 2u) | ((offsets.y & 4u) << 4u);
  let z = (offsets.z & 1u) | ((offsets.z & 2u) << 8u) | ((offsets.z & 4u) << 16u);
  return offsets.x * y * z;
}

fn meets_along(chunks: u32, offsets: vec3u, instead: vec3u) -> vec3<bool> {
  return (vec3u(chunks) & vec3u(chunks_with(vec3u(instead.x, offsets.yz)), chunks_with(vec3u(offsets.x, instead.y, offsets.z)),
                                chunks_with(vec3u(offsets.xy, instead.z)))) != vec3u(0u);
}

// A net ends up to a cell short of cubes that lie on its upper side, so there it is drawn out to them.
fn against_cubes(place: vec3u, sharers: vec3u, cubes: u32) -> vec3u {
  let upper = sharers & (sharers - 1u);
  let moves = meets_along(cubes, sharers, upper) & !meets_along(cubes, sharers, sharers - upper);
  return select(place, (place | vec3u(255u)) + 1u, moves);
}

fn net_corner(net: NetItem, index: u32, face: u32) -> NetCorner {
  if index >= net_max_vertices {
    let code = index - net_max_vertices;
    let cell = face_u(face) * (code & 63u) + face_v(face) * (code >> 6u) + vec3u(face_axis(face)) * ((face & 1u) * 32u);
    return NetCorner(from_eye(net.origin, net.lod, buried_place(cell)), 0.0, vec3u(0u), vec3u(0u));
  }
  let own = load_vertex(net.first_vertex + 3u * index);
  var place = vertex_place(own);
  let cell = place >> vec3u(8u);
  let sharers = select(select(vec3u(2u), vec3u(3u), cell == vec3u(0u)), vec3u(6u), cell == vec3u(32u));
  let touched = chunks_with(sharers);
  if (touched & net.cubes) != 0u {
    place = against_cubes(place, sharers, net.cubes);
  }
  var corner = NetCorner(from_eye(net.origin, net.lod, place), 0.0, own, own);
  let parent = (own.z >> 15u) & no_parent;
  let by_distance = saturate((length(corner.at) - net.morph.x) * net.morph.y);
  let morph = select(select(by_distance, 0.0, (touched & net.finer) != 0u), 1.0, (touched & net.coarser) != 0u);
  if morph > 0.0 && parent != no_parent {
    corner.morph = morph;
    corner.parent = load_vertex(net.first_parent + 3u * parent);
    let goal = from_eye(net.origin - (1 << net.lod), net.lod + 1u, vertex_place(corner.parent));
    corner.at = select(mix(corner.at, goal, morph), goal, morph == 1.0);
  }
  return corner;
}

// Its shading, its entry and its paint. A buried corner has none.
fn corner_look(corner: NetCorner) -> vec3u {
  let own = corner.own;
  let parent = corner.parent;
  var normal = own.y >> 14u;
  if corner.morph > 0.0 {
    normal = pack_short_normal(mix(unpack_short_normal(normal), unpack_short_normal(parent.y >> 14u), corner.morph));
  }
  // Vertices change their colours one by one.
  let chosen = select(own, parent, corner.morph > 0.5 + 0.45 * signed_unit(scramble(scramble(own.y))));
  let blend = mix(vec2f(vec2i(vec2u(own.z >> 28u, own.x >> 24u))), vec2f(vec2i(vec2u(parent.z >> 28u, parent.x >> 24u))),
                  corner.morph);
  let across = select(f32(i32(chosen.x >> 24u)), blend.y, own.y >> 30u == parent.y >> 30u);
  return vec3u(corner_shading(normal, blend.x / 15.0, across), chosen.z & 0x7fffu, chosen.y >> 30u);
}

fn list_net_quad(net: NetItem, face: u32, quad: Projected, a: vec3u, b: vec3u, c: vec3u, d: vec3u) {
  var shading = vec4u(a.x, b.x, c.x, d.x);
  var entries = vec4u(a.y, b.y, c.y, d.y);
  let paints = vec4u(a.z, b.z, c.z, d.z);
  let is_buried = entries == vec4u(0u);
  if any(is_buried) {
    let plain = vec2u(corner_shading(pack_short_normal(face_normal(face)), 1.0, 0.0), net.entries.x);
    let shown = select(select(select(select(plain, d.xy, d.y != 0u), c.xy, c.y != 0u), b.xy, b.y != 0u), a.xy, a.y != 0u);
    shading = select(shading, vec4u(shown.x), is_buried);
    entries = select(entries, vec4u(shown.y), is_buried);
  }
  let paint = dot(select(vec3u(0u), net.entries.yzw, vec3u(paints.x) == vec3u(1u, 2u, 3u)), vec3u(1u));
  let is_painted = paint != 0u && all(paints == paints.xxxx);
  if !is_painted {
    shading = select(shading, shading & vec4u(0xffffffu), (paints != vec4u(0u)) | vec4<bool>(net.lod < first_hollow_lod));
  }
  list_quad(quad, shading, entries, select(0u, paint, is_painted));
}

fn sift_net_quad(net: NetItem, index: u32) {
  let word = net.first_quad + 2u * index;
  let first = pool[word];
  let was_seen = (first & seen_flag) != 0u;
  if far.stage == far_seen_before && !was_seen {
    return;
  }
  let second = pool[word + 1u];
  let face = (first >> 31u) | ((second >> 14u) & 2u) | ((second >> 29u) & 4u);
  let is_cap = index >= net.quad_count;
  if is_cap && (net.capped_sides & (1u << face)) == 0u {
    return;
  }
  let indices = vec4u(first, first >> 16u, second, second >> 16u) & vec4u(0x7fffu);
  let a = net_corner(net, indices.x, face);
  let b = net_corner(net, indices.y, face);
  let c = net_corner(net, indices.z, face);
  let d = net_corner(net, indices.w, face);
  var corners = mat4x3f(a.at, b.at, c.at, d.at);
  let cell = far.voxel_size * f32(1 << net.lod);
  if all(indices >= vec4u(net_max_vertices)) {
    // Merged caps overlap, which closes the pinholes at their T-junctions.
    let along = sign(c.at - a.at) * (0.02 * cell);
    let across = sign(d.at - b.at) * (0.02 * cell);
    corners += mat4x3f(-along, -across, along, across);
  }
  var quad = project_corners(corners);
  if view.is_cascade != 0u {
    quad.z -= caster_retreat * cell * length(view.row_z.xyz);
  }
  let is_seen = is_in_sight(quad, far.stage == far_unhidden);
  if far.stage == far_unhidden && is_seen != was_seen && !is_cap {
    pool[word] = first ^ seen_flag;
  }
  if is_seen && !(far.stage == far_unhidden && was_seen) {
    list_net_quad(net, face, quad, corner_look(a), corner_look(b), corner_look(c), corner_look(d));
  }
}

@compute @workgroup_size(far_group)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(num_workgroups) groups: vec3u,
        @builtin(global_invocation_id) id: vec3u) {
  let net = nets[group.y];
  let has_caps = net.capped_sides != 0u && far.stage != far_seen_before;
  let count = net.quad_count + select(0u, net.cap_count, has_caps);
  for (var i = id.x; i < count; i += groups.x * far_group) {
    sift_net_quad(net, i);
  }
}
