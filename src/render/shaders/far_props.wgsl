// One invocation a prop: lists it for far_models.wgsl if it is large in the picture, and otherwise as an impostor, which
// is its silhouette turned to the viewer. A prop has the words of a vertex, with its yaw, lean, shape and scale in place
// of the line, the normal, the entry and the parent.

@group(0) @binding(5) var<storage, read> patches: array<PropItem>;
@group(0) @binding(6) var<storage, read_write> pool: array<u32>;
@group(0) @binding(7) var<storage, read> shapes: array<PropShape>;
@group(0) @binding(8) var<storage, read> held_blocks: array<u32>;
@group(0) @binding(9) var<storage, read_write> models: array<PropModel>;

const seen_flag = 0x80000000u;
// Heights in pixels: above the first three it has a finer model, and below the last it is one quad.
const model_pixels = vec3f(80.0, 150.0, 280.0);
const banded_pixels = 9.0;
const thinned_pixels = 5.0;  // Below this height, fewer and wider ones are drawn.

fn is_held(item: PropItem, point: vec3f) -> bool {
  let block = bitcast<vec3u>(vec3i(floor((point - item.map_origin) * item.map_scale)));
  let word = held_blocks[item.map + (block.y & 31u) * 32u + (block.z & 31u)];
  return all(block < vec3u(32u)) && ((word >> (block.x & 31u)) & 1u) != 0u;
}

// Whether the terrain's own voxels show the whole of it.
fn is_in_terrain(item: PropItem, at: vec3f, size: vec2f) -> bool {
  var is_whole = item.map_scale > 0.0;
  for (var i = 0u; i < 8u && is_whole; i++) {
    let corner = vec3f(vec3i(vec3u(i, i >> 1u, i >> 2u) & vec3u(1u)));
    is_whole = is_held(item, at + (corner - vec3f(0.5, 0.0, 0.5)) * size.xyx * vec3f(1.4, 1.0, 1.4));
  }
  return is_whole;
}

// How a prop stands to the viewer.
struct Stance {
  at: vec3f,
  axis: vec3f,  // With its scale.
  towards: vec3f,
  right: vec3f,
  up: vec3f,
  width: f32,   // Scales the shape's radii.
  sun: f32,
}

// A ring is a height, a radius, and its place on a ball: upwards and outwards. From above, a crown is such a ball.
fn list_band(stance: Stance, widest: f32, lower: vec4f, upper: vec4f, entry: u32) {
  let overhead = stance.towards.y;
  let nearer = stance.towards * (widest * stance.width * select(0.5, -1.2, view.is_cascade != 0u));
  let rise = stance.up * (widest * stance.width * abs(overhead));
  let low = stance.at + nearer + stance.axis * lower.x + rise * lower.z;
  let high = stance.at + nearer + stance.axis * upper.x + rise * upper.z;
  let radii = mix(vec2f(lower.y, upper.y), widest * vec2f(lower.w, upper.w), overhead * overhead) * stance.width;
  let quad = project_corners(mat4x3f(low - stance.right * radii.x, low + stance.right * radii.x,
                                     high + stance.right * radii.y, high - stance.right * radii.y));
  if is_in_sight(quad, false) {
    let side = stance.right * 0.8;
    let facing = stance.towards * 0.5 + vec3f(0.0, 0.35, 0.0);
    let below = facing + stance.up * (0.8 * lower.z);
    let above = facing + stance.up * (0.8 * upper.z);
    let normals = vec4u(pack_short_normal(below - side), pack_short_normal(below + side), pack_short_normal(above + side),
                        pack_short_normal(above - side));
    // The foot of a crown is in the shade of its neighbours.
    let suns = vec2u(vec2i(stance.sun * (0.7 + 0.3 * vec2f(lower.z, upper.z)) * 255.0)) << vec2u(16u);
    list_quad(quad, normals | suns.xxyy, vec4u(entry), 0u);
  }
}

fn list_impostor(stance: Stance, shape: u32, is_banded: bool) {
  let heights = shapes[shape].heights;
  let radii = shapes[shape].radii;
  let widest = highest(radii);
  let ball = mat4x2f(-1.0, 0.4, -0.4, 1.0, 0.4, 1.0, 1.0, 0.4);
  let has_trunk = is_banded && shapes[shape].trunk_radius > 0.0;
  for (var band = 0u; band < select(1u, 3u + u32(has_trunk), is_banded); band++) {
    let ring = min(band, 2u);
    var lower = vec4f(heights[ring], radii[ring], ball[ring]);
    var upper = vec4f(heights[ring + 1u], radii[ring + 1u], ball[ring + 1u]);
    var width = widest;
    if !is_banded {
      lower = vec4f(0.6 * heights.x, max(radii.x, radii.y), -0.8, 0.9);
      upper = vec4f(heights.w, 0.4 * (radii.z + radii.w), 0.8, 0.8);
    } else if band == 3u {
      width = shapes[shape].trunk_radius;
      lower = vec4f(0.0, width, 0.0, 1.0);
      upper = vec4f(heights.y, width, 0.0, 1.0);
    }
    list_band(stance, width, lower, upper, shapes[shape].entries[select(1u, band, is_banded)]);
  }
}

fn sift_prop(item: PropItem, index: u32) {
  let word = item.first + 3u * index;
  let turned = pool[word + 1u];
  let was_seen = (turned & seen_flag) != 0u;
  if far.stage == far_seen_before && !was_seen {
    return;
  }
  let prop = vec3u(pool[word], turned, pool[word + 2u]);
  let at = item.origin + vec3f(vec3i(vertex_place(prop))) * (item.cell / 256.0);
  let shape = item.first_shape + (prop.z & 0x7fffu);
  let full_scale = exp2(f32(i32((prop.z >> 15u) & no_parent)) / 512.0 - 8.0);
  let full_size = vec2f(highest(shapes[shape].radii), shapes[shape].heights.w) * full_scale;
  let range = length(at);
  let is_cascade = view.is_cascade != 0u;
  let pixels = max(full_size.y, 2.0 * full_size.x) / (range * far.pixel_angle);

  // Each shrinks away at a distance of its own.
  let luck = 0.5 + 0.5 * signed_unit(scramble(scramble(prop.x ^ (prop.y << 18u))));
  let share = clamp(pixels * pixels / (thinned_pixels * thinned_pixels), 0.0, 1.3);
  let fade = saturate(min((share / max(luck, 0.02) - 1.0) * 4.0, (1.0 - 0.2 * luck - range / item.reach) * 25.0));
  let scale = full_scale * select(fade, 1.0, is_cascade);

  var stance = Stance(at, vec3f(0.0), select(-at / range, normalize(view.row_z.xyz), is_cascade), vec3f(0.0), vec3f(0.0),
                      scale * select(clamp(inverseSqrt(share), 1.0, 1.8), 1.0, is_cascade), f32(i32(prop.z >> 28u)) / 15.0);
  stance.right = normalize(vec3f(stance.towards.z + 1e-6, 0.0, -stance.towards.x));
  stance.up = cross(stance.towards, stance.right);
  let radius = 0.55 * full_size.y + full_size.x;
  let centre = at + vec3f(0.0, 0.5 * full_size.y, 0.0) + stance.towards * min(radius, 0.5 * range);
  let across = stance.right * max(2.0 * full_size.x, 0.3 * radius);
  let along = stance.up * radius;
  var is_seen = scale > 0.0 && !is_in_terrain(item, at, full_size);
  if is_seen && range > 3.0 * radius {
    is_seen = is_in_sight(project_corners(mat4x3f(centre - across - along, centre + across - along, centre + across + along,
                                                  centre - across + along)), far.stage == far_unhidden);
  }
  if far.stage == far_unhidden && is_seen != was_seen {
    pool[word + 1u] = turned ^ seen_flag;
  }
  if !is_seen || (far.stage == far_unhidden && was_seen) {
    return;
  }

  let lean = (vec2f(vec2i(vec2u(prop.y >> 14u, prop.y >> 22u) & vec2u(255u))) - 128.0) / 64.0;
  let staggered = pixels * (0.85 + 0.3 * luck);
  let detail = dot(vec3u(vec3f(staggered) > model_pixels), vec3u(1u));
  if detail > 0u && !is_cascade {
    let slot = atomicAdd(&draw.models, 1u);
    if slot < arrayLength(&models) {
      let yaw = f32(i32(prop.x >> 24u)) * (tau / 256.0);
      let ends = shapes[shape].model_quads;
      models[slot] = PropModel(at, scale, vec2f(cos(yaw), sin(yaw)), lean, ends[detail - 1u], ends[detail], stance.sun, 0.0);
      return;
    }
  }
  stance.axis = vec3f(lean.x, 1.0, lean.y) * scale;
  list_impostor(stance, shape, is_cascade || staggered > banded_pixels);
}

@compute @workgroup_size(far_group)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(num_workgroups) groups: vec3u,
        @builtin(global_invocation_id) id: vec3u) {
  let item = patches[group.y];
  for (var i = id.x; i < item.count; i += groups.x * far_group) {
    sift_prop(item, i);
  }
}
