// The farthest depth in each square of 2, 4, 8, 16 and 32 pixels.

@group(0) @binding(1) var depths: texture_depth_2d;
@group(0) @binding(2) var<storage, read_write> pyramid: array<f32>;

const side = 8;
var<workgroup> farthest: array<f32, side * side>;

// Writes and returns a texel of level 0.
fn gather(texel: vec2i) -> f32 {
  let low = min(2 * texel, vec2i(view.pixels) - 1);
  let high = min(low + 1, vec2i(view.pixels) - 1);
  let depth = min(min(textureLoad(depths, low, 0), textureLoad(depths, vec2i(high.x, low.y), 0)),
                  min(textureLoad(depths, vec2i(low.x, high.y), 0), textureLoad(depths, high, 0)));
  pyramid[pyramid_index(texel, 0u)] = depth;
  return depth;
}

@compute @workgroup_size(side, side)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) index: u32) {
  let texel = vec2i(id.xy);
  var depth = min(min(gather(2 * texel), gather(2 * texel + vec2i(1, 0))),
                  min(gather(2 * texel + vec2i(0, 1)), gather(2 * texel + 1)));
  pyramid[pyramid_index(texel, 1u)] = depth;
  farthest[index] = depth;
  for (var level = 2u; level < pyramid_levels; level++) {
    workgroupBarrier();
    let step = 1u << (level - 2u);
    if ((id.x | id.y) & (2u * step - 1u)) == 0u {
      depth = min(min(depth, farthest[index + step]),
                  min(farthest[index + step * side], farthest[index + step * side + step]));
      farthest[index] = depth;
      pyramid[pyramid_index(texel >> vec2u(level - 1u), level)] = depth;
    }
  }
}
