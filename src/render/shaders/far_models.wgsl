// One invocation a quad of a prop's model. Each workgroup takes every so-manyth prop that far_props.wgsl listed.

@group(0) @binding(5) var<storage, read> models: array<PropModel>;
// Nine words a quad: at each corner x, y and z as half floats, and the normal; then the palette entry.
@group(0) @binding(6) var<storage, read> model_quads: array<u32>;

fn turned(model: PropModel, v: vec3f) -> vec3f {
  return vec3f(v.x * model.yaw.x - v.z * model.yaw.y, v.y, v.x * model.yaw.y + v.z * model.yaw.x);
}

fn model_corner(model: PropModel, word: u32) -> vec3f {
  let local = turned(model, vec3f(unpack2x16float(model_quads[word]), unpack2x16float(model_quads[word + 1u]).x));
  return model.at + (local + vec3f(model.lean.x, 0.0, model.lean.y) * local.y) * model.scale;
}

fn model_shading(model: PropModel, word: u32) -> u32 {
  return corner_shading(pack_short_normal(turned(model, unpack_short_normal(model_quads[word + 1u] >> 16u))), model.sun, 0.0);
}

@compute @workgroup_size(far_group)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(num_workgroups) groups: vec3u,
        @builtin(local_invocation_index) lane: u32) {
  let count = min(atomicLoad(&draw.models), arrayLength(&models));
  for (var index = group.x; index < count; index += groups.x) {
    let model = models[index];
    for (var i = model.first_quad + lane; i < model.end_quad; i += far_group) {
      let word = 9u * i;
      let quad = project_corners(mat4x3f(model_corner(model, word), model_corner(model, word + 2u),
                                         model_corner(model, word + 4u), model_corner(model, word + 6u)));
      if is_in_sight(quad, far.stage == far_unhidden) {
        list_quad(quad, vec4u(model_shading(model, word), model_shading(model, word + 2u), model_shading(model, word + 4u),
                              model_shading(model, word + 6u)), vec4u(model_quads[word + 8u]), 0u);
      }
    }
  }
}
