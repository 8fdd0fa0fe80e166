// Part of the shaders that work for one camera or cascade.

@group(0) @binding(0) var<uniform> view: CullView;

// Whether a rectangle in clip space meets the tiles of a cascade that are being redrawn.
fn touches_tiles(clip_low: vec2f, clip_high: vec2f) -> bool {
  let side = f32(shadow_tiles);
  let tiles = clamp((vec4f(clip_low, clip_high) + 1.0) * side / 2.0, vec4f(0.0), vec4f(side));
  let low = vec2u(vec2i(tiles.xy));
  let high = vec2u(vec2i(ceil(tiles.zw)));
  var touched = 0u;
  for (var y = low.y; y < high.y; y++) {
    touched |= view.tiles[y / 4u][y % 4u];
  }
  return extractBits(touched, low.x, high.x - low.x) != 0u;
}

// The depth pyramid's levels have texels of 2 << level pixels, and a common row length. Each level is below the last.
fn pyramid_index(texel: vec2i, level: u32) -> i32 {
  let size = (vec2i(view.pixels) + 31) / 32 * 16;
  return (2 * size.y - ((2 * size.y) >> level) + texel.y) * size.x + texel.x;
}

// Whether a quad, by the clip x, y and w of its corners, is wholly before or beside the portal that is looked through.
fn is_before_portal(x: vec4f, y: vec4f, w: vec4f) -> bool {
  let plane = view.portal_plane;
  if all(plane == vec4f(0.0)) {
    return false;
  }
  let window = view.portal_window;
  return all(x * plane.x + y * plane.y + w * plane.z < vec4f(-plane.w)) || all(x < w * window.x) || all(y < w * window.y) ||
         all(x > w * window.z) || all(y > w * window.w);
}
