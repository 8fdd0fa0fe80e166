// Draws the quads that far_sift.wgsl listed, `batch_quads` to an instance.

@group(0) @binding(0) var<storage, read> sifted: array<vec4u>;
@group(0) @binding(1) var<uniform> draw: array<vec4u, 2>;
@group(0) @binding(2) var<uniform> far: FarView;

// The unused end of the last batch collapses to this point, which is outside every view.
const nowhere = vec4f(2.0, 2.0, 2.0, 1.0);
const hollow_shade = 0.85;

@vertex
fn depth_vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) batch: u32) -> @builtin(position) vec4f {
  let quad = batch * batch_quads + index / 4u;
  let corner = bitcast<vec3f>(sifted[5u * quad + index % 4u].xyz);
  return select(nowhere, vec4f(corner.xy, corner.z + 0.5, 1.0), quad < draw[1].y);
}

struct FarPoint {
  @builtin(position) position: vec4f,
  @location(0) @interpolate(flat) entries: vec3u,  // Of the four corners, and of a painted line.
  @location(1) normal_and_sun: vec4f,
  @location(2) place: vec3f,  // Within the quad; and aside from the line, in its half widths.
}

@vertex
fn surface_vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) batch: u32) -> FarPoint {
  let quad = batch * batch_quads + index / 4u;
  let words = sifted[5u * quad + index % 4u];
  let corner = bitcast<vec3f>(words.xyz);
  let bytes = unpack4x8unorm(words.w);
  let place = vec2f(vec2i(vec2u(index + 1u, index) & vec2u(2u))) * 0.5;
  let entries = sifted[5u * quad + 4u].xyz;
  let sun = bytes.z * select(1.0, 1.0 - hollow_shade * bytes.w, entries.z == 0u);
  return FarPoint(select(nowhere, vec4f(corner.xy, near_plane, corner.z), quad < draw[1].y), entries,
                  vec4f(unpack_short_normal(words.w), sun), vec3f(place, (bytes.w * 255.0 - 128.0) / across_steps));
}

// The entry that weighs most at a point, so that borders run across quads and not along their edges.
fn entry_at(point: FarPoint) -> u32 {
  let entries = (point.entries.xxyy >> vec4u(0u, 16u, 0u, 16u)) & vec4u(0xffffu);
  let noise = fract(vec2f(dot(point.position.xy, vec2f(0.7548777, 0.5698403)), dot(point.position.xy, vec2f(0.618034, 0.2360680))) +
                    far.noise_phase);
  let at = saturate(point.place.xy + (noise - 0.5) * far.dither);
  let weights = vec4f(1.0 - at.x, at.x, at.x, 1.0 - at.x) * vec4f(1.0 - at.y, 1.0 - at.y, at.y, at.y);
  let sums = weights + select(vec4f(0.0), weights.yzwx, entries == entries.yzwx) +
             select(vec4f(0.0), weights.zwxy, entries == entries.zwxy) + select(vec4f(0.0), weights.wxyz, entries == entries.wxyz);
  let pair = select(entries.xy, entries.zw, sums.zw > sums.xy);
  return select(pair.x, pair.y, max(sums.y, sums.w) > max(sums.x, sums.z));
}

@fragment
fn surface_fragment(point: FarPoint) -> @location(0) vec2u {
  var entry = point.entries.x & 0xffffu;
  if any(point.entries.xy != vec2u(entry * 0x10001u)) {
    entry = entry_at(point);
  }
  entry = select(entry, point.entries.z, point.entries.z != 0u && abs(point.place.z) < 1.0);
  return smooth_surface(entry, point.normal_and_sun.xyz, point.normal_and_sun.w, 1.0);
}
