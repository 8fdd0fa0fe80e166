// Magenta where there is no geometry; elsewhere a grey that tells the faces apart.

@group(0) @binding(0) var surfaces: texture_2d<u32>;
@group(0) @binding(1) var depths: texture_depth_2d;
@group(0) @binding(2) var picture: texture_storage_2d<rgba8unorm, write>;
@group(0) @binding(3) var fluid_depths: texture_depth_2d;
@group(0) @binding(4) var portal_picture: texture_2d<f32>;

// Of a smooth surface, the face of a cube that it is most like.
fn face_of(words: vec2u) -> u32 {
  let normal = local_normal_of(words);
  let size = abs(normal);
  let axis = select(select(0u, 2u, size.z > size.x), 1u, size.y >= max(size.x, size.z));
  return 2u * axis + u32(normal[axis] > 0.0);
}

@compute @workgroup_size(pixel_group, pixel_group)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if any(id.xy >= textureDimensions(picture)) {
    return;
  }
  let depth = textureLoad(depths, id.xy, 0);
  let fluid_depth = textureLoad(fluid_depths, id.xy, 0);
  let words = textureLoad(surfaces, id.xy, 0).xy;
  if depth > 0.0 && depth >= fluid_depth && (words.x & portal_bit) != 0u {
    textureStore(picture, id.xy, textureLoad(portal_picture, id.xy, 0));
    return;
  }
  let face = select(face_of(words), 3u, fluid_depth > depth);
  let grey = 0.3 + 0.1 * f32((face + 2u) % 6u);
  let is_empty = max(depth, fluid_depth) == 0.0;
  textureStore(picture, id.xy, vec4f(select(vec3f(grey), vec3f(1.0, 0.0, 1.0), is_empty), 1.0));
}
