// Points of light, and the tiles of the picture that list them and the particles.

@group(0) @binding(11) var<uniform> lively: Lively;
@group(0) @binding(12) var<storage, read> tiles: array<u32>;

struct Tile {
  first: u32,
  end: u32,
  lamps: u32,  // A bit for each.
}

// It is the same for a whole workgroup.
fn tile_of(group: vec2u) -> Tile {
  let header = 3u * (group.y / lively.tile_groups * lively.tiles_across + group.x / lively.tile_groups);
  return Tile(tiles[header], tiles[header + 1u], tiles[header + 2u]);
}

// A fire is wide, so its light wraps a little way around what it lights.
fn lamplight(lamps: u32, position: vec3f, normal: vec3f) -> vec3f {
  var light = vec3f(0.0);
  for (var left = lamps; left != 0u; left &= left - 1u) {
    let index = firstTrailingBit(left);
    let gap = (lively.lamps[index].xyz - position) / lively.lamps[index].w;
    let far = dot(gap, gap);
    let near = saturate(1.0 - far);
    let facing = saturate((dot(gap, normal) + 0.06) * inverseSqrt(far + 0.01));
    light += lively.lamp_colors[index].rgb * (near * near * facing / (1.0 + 24.0 * far));
  }
  // The eye adapts, or a room full of fire would be blank.
  return light / (1.0 + 0.13 * light.r);
}

// What the air scatters of the lamps, along the first `range` metres of a ray.
fn lamp_halos(lamps: u32, direction: vec3f, range: f32) -> vec3f {
  var light = vec3f(0.0);
  for (var left = lamps; left != 0u; left &= left - 1u) {
    let index = firstTrailingBit(left);
    let lamp = lively.lamps[index];
    let gap = (lamp.xyz - direction * clamp(dot(lamp.xyz, direction), 0.0, range)) / lamp.w;
    let far = dot(gap, gap);
    let near = saturate(1.0 - far);
    light += lively.lamp_colors[index].rgb * (near * near / (1.0 + 60.0 * far));
  }
  return 0.006 * light;
}
