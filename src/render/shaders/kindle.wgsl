// One invocation a particle: finds how much of the sun, the sky and the lamps reaches it.

@group(0) @binding(36) var<storage, read_write> lit_billboards: array<Billboard>;

const sky_probes = 6;

@compute @workgroup_size(cull_group)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if id.x >= lively.billboard_count {
    return;
  }
  let billboard = lit_billboards[id.x];
  if billboard.shape == flame || billboard.shape == spark {
    return;
  }
  let position = normalize(ray_through(billboard.centre)) * billboard.range;
  let luck = fract(billboard.seed.x);
  var sun = 0.0;
  for (var i = 0; i < 4; i++) {
    let aside = disc_point(i, 4, luck) * (0.7 * billboard.radius);
    sun += 0.25 * rough_sunlight(position + frame.cascade_x[0].xyz * aside.x + frame.cascade_y[0].xyz * aside.y, frame.light.xyz);
  }

  let cluster = cluster_at(on_screen(vec2i(billboard.centre)), dot(position, frame.look));
  var lamplight = unshaded_lamplight(cluster, position, vec3f(0.0));
  var sky = 1.0;
  if occupancy_levels > 0 {
    let launch = launch_from(position, vec3f(0.0), 0.0, luck);
    if lamp_rays > 0 && luminance(lamplight) > 0.001 {
      let rays = rays_for_lamplight(lamplight, luminance(frame.direct.rgb * sun + frame.ambient.rgb * metered.openness));
      lamplight = shaded_lamplight(lamplight, cluster, position, vec3f(0.0), launch, luck, rays);
    }
    var open = 0.0;
    for (var i = 0; i < sky_probes * min(sky_rays, 1); i++) {
      let level = disc_point(i, sky_probes, luck);
      open += f32(trace(launch, vec3f(level.x, sqrt(1.0 - dot(level, level)), level.y), endless, true).range == endless);
    }
    sky = select(1.0, max(sqrt(open / f32(sky_probes)), 0.03 + 0.4 * metered.openness), sky_rays > 0);
  }
  lit_billboards[id.x].lamplight = bearable(lamplight);
  lit_billboards[id.x].sun = sun * under_clouds(position);
  lit_billboards[id.x].sky = sky;
}
