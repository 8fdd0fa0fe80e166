// Draws the quads of box models, and the triangles of cards and skins, for a camera or a cascade.

@group(0) @binding(0) var<uniform> view: CullView;
@group(0) @binding(1) var<storage, read> store: array<u32>;
@group(0) @binding(3) var voxel_depths: texture_depth_2d;
// Each pipeline binds one of these three.
@group(0) @binding(2) var<storage, read> batches: array<FigureBatch>;
@group(0) @binding(2) var<storage, read> corners: array<FigureCorner>;
@group(0) @binding(1) var<storage, read> casters: array<FigureCorner>;

const nowhere = vec4f(2.0, 2.0, 2.0, 1.0);

fn projected(position: vec3f) -> vec4f {
  let point = position - view.origin;
  let seen = vec3f(dot(point, view.row_x.xyz), dot(point, view.row_y.xyz), dot(point, view.row_z.xyz));
  return select(vec4f(seen.xy, near_plane, seen.z), vec4f(seen.xy, seen.z + 0.5, 1.0), view.is_cascade != 0u);
}

struct BoxPoint {
  @builtin(position) position: vec4f,
  @location(0) within: vec2f,  // Units from the quad's corner.
  @location(1) place: vec3f,   // In the model, just under the surface.
  @location(2) @interpolate(flat) size: vec2f,
  @location(3) @interpolate(flat) words: vec4u,  // The colour, the face and bevels, the light and the grid.
}

@vertex
fn box_vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> BoxPoint {
  let batch = batches[instance];
  let first = batch.first_word + 8u * min(index / 6u, batch.quads_left - 1u);
  let corner = bitcast<vec3f>(vec3u(store[first], store[first + 1u], store[first + 2u]));
  let size = bitcast<vec2f>(vec2u(store[first + 4u], store[first + 5u]));
  let words = vec4u(store[first + 3u], store[first + 6u], store[first + 7u], batch.grid);
  let face = words.y & 7u;
  let within = vec2f(vec2i((vec2u(0x16u, 0x34u) >> vec2u(index % 6u)) & vec2u(1u))) * size;
  let place = corner + face_axis(face).zxy * within.x + face_axis(face).yzx * within.y;
  let axes = mat3x3f(batch.axis_x, batch.axis_y, batch.axis_z);
  let faces_away = view.is_cascade == 0u && dot(axes * face_normal(face), axes * corner + batch.origin) > 0.0;
  return BoxPoint(select(projected(axes * place + batch.origin), nowhere, index / 6u >= batch.quads_left || faces_away),
                  within, place - 0.01 * face_normal(face), size, words);
}

@fragment
fn box_fragment(point: BoxPoint) -> @location(0) vec2u {
  let pixel = vec2f(length(vec2f(dpdx(point.within.x), dpdy(point.within.x))),
                    length(vec2f(dpdx(point.within.y), dpdy(point.within.y))));
  let width = min(max(vec2f(0.09), 1.25 * pixel), vec2f(0.2 * min(point.size.x, point.size.y)));
  let bevelled = ((vec4u(point.words.y) >> vec4u(16u, 18u, 17u, 19u)) & vec4u(1u)) != vec4u(0u);
  let on_bevel = select(vec4i(0), vec4i(vec4f(point.within, point.size - point.within) < width.xyxy), bevelled);
  let tilt = vec2u(1 + on_bevel.zw - on_bevel.xy);

  let light = unpack4x8unorm(point.words.z);
  let share = saturate(point.within / point.size);
  let rows = mix(light.xz, light.yw, share.x);
  let tint = 1.0 + 0.025 * signed_unit(cell_hash(vec3i(floor(point.place)))) * saturate(1.5 - 2.0 * max(pixel.x, pixel.y));
  return vec2u(painted_word(unpack4x8unorm(point.words.x).bgr * tint, point.words.y & 7u, tilt.x + 3u * tilt.y),
               (point.words.w << 8u) | u32(i32(mix(rows.x, rows.y, share.y) * 255.0 + 0.5)));
}

struct TrianglePoint {
  @builtin(position) position: vec4f,
  @location(0) color: vec4f,  // Of a card: its outline, and its flash up to a half.
  @location(1) normal: vec3f,
  @location(2) uv: vec2f,
  @location(3) @interpolate(flat) words: vec3u,  // The first texel, the size and the grid.
}

@vertex
fn triangle_vertex(@builtin(vertex_index) index: u32) -> TrianglePoint {
  let corner = corners[index];
  return TrianglePoint(projected(corner.position), unpack4x8unorm(corner.color), corner.normal, corner.uv,
                       vec3u(corner.first_texel, corner.texels, corner.grid));
}

@vertex
fn caster_vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
  return projected(casters[index].position);
}

// Premultiplied, so that what is cut out lends no colour.
fn texel_at(first: i32, size: vec2i, texel: vec2i) -> vec4f {
  let within = clamp(texel, vec2i(0), size - 1);
  let color = unpack4x8unorm(store[first + within.y * size.x + within.x]);
  return vec4f(color.rgb * color.a, color.a);
}

// Linear within the nearest level. Blending frames smooths the rest.
fn sample_cutout(first_texel: u32, whole: vec2i, uv: vec2f, footprint: f32) -> vec4f {
  var first = i32(first_texel);
  var size = whole;
  for (var covered = footprint; covered > 2.0 && any(size > vec2i(1)); covered *= 0.5) {
    first += size.x * size.y;
    size = max(size / 2, vec2i(1));
  }
  let at = uv * vec2f(size) - 0.5;
  let texel = vec2i(floor(at));
  let t = fract(at);
  return mix(mix(texel_at(first, size, texel), texel_at(first, size, texel + vec2i(1, 0)), t.x),
             mix(texel_at(first, size, texel + vec2i(0, 1)), texel_at(first, size, texel + 1), t.x), t.y);
}

fn decal_at(point: TrianglePoint) -> vec4f {
  let size = vec2i(vec2u(point.words.y & 0xffffu, point.words.y >> 16u));
  let footprint = max(length(dpdx(point.uv) * vec2f(size)), length(dpdy(point.uv) * vec2f(size)));
  if size.x == 0 {
    return vec4f(0.0);
  }
  return sample_cutout(point.words.x, size, point.uv, footprint);
}

fn card_words(point: TrianglePoint, color: vec3f, finish: u32) -> vec2u {
  return vec2u(painted_word(color, 5u, finish), (point.words.z << 8u) | 255u);
}

@fragment
fn triangle_fragment(point: TrianglePoint) -> @location(0) vec2u {
  let decal = decal_at(point);
  if point.color.a > 0.5 {
    return vec2u(painted_word(decal.rgb + point.color.rgb * (1.0 - decal.a), smooth_kind, level_finish),
                 (pack_normal(point.normal) << 8u) | 255u);
  }
  if decal.a < 0.5 {
    discard;
  }
  let flash = 2.0 * point.color.a;
  return card_words(point, mix(decal.rgb / decal.a, vec3f(1.0), flash), select(card_finish, glowing_finish, flash > 0.4));
}

// A card shows through only what is well before it, and not through the step at its feet.
const least_cover = 0.5;  // Metres.

@fragment
fn outline_fragment(point: TrianglePoint) -> @location(0) vec2u {
  let decal = decal_at(point);
  let cover = near_plane / point.position.z - near_plane / max(textureLoad(voxel_depths, vec2i(point.position.xy), 0), 1e-9);
  if decal.a < 0.5 || point.color.a > 0.5 || all(point.color.rgb == vec3f(0.0)) || cover < least_cover {
    discard;
  }
  return card_words(point, point.color.rgb * (0.55 + 0.45 * saturate(3.0 * luminance(decal.rgb) - 0.3)), glowing_finish);
}
