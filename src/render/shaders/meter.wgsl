// Judges from the lit surfaces, in `source`, how enclosed the eye is and how far it opens to the dark.

@group(0) @binding(35) var<storage, read_write> new_metered: Metered;

const side = 8;
const points = 4;  // For each invocation, along a side.
var<workgroup> sums: array<vec3f, side * side>;

@compute @workgroup_size(side, side)
fn main(@builtin(local_invocation_id) id: vec3u, @builtin(local_invocation_index) index: u32) {
  let daylight = frame.usual_brightness;
  var sum = vec3f(0.0);
  for (var i = 0; i < points * points; i++) {
    let place = (vec2f(vec2i(id.xy) * points + vec2i(i % points, i / points)) + 0.5) / f32(side * points);
    let pixel = vec2i(place * frame.pixels);
    let lit = select(vec4f(vec3f(2.0 * daylight), 1.0), textureLoad(source, pixel, 0), textureLoad(depths, pixel, 0) > 0.0);
    // The root keeps a lamp or a window from counting for more than the room.
    sum += vec3f(sqrt(min(luminance(lit.rgb) / daylight, 8.0)), lit.w, 1.0) * (1.0 - distance(place, vec2f(0.5)));
  }
  sums[index] = sum;
  workgroupBarrier();
  if index != 0u {
    return;
  }
  for (var i = 1; i < side * side; i++) {
    sum += sums[i];
  }
  let gain = clamp(pow(max(sum.x / sum.z, 0.01) / 0.7, -1.35), 1.0, select(1.0, frame.greatest_gain, eye_adaptation));
  let openness = select(smoothstep(0.02, 0.35, sum.y / sum.z), 1.0, frame.is_indoors != 0u);
  new_metered.gain = mix(new_metered.gain, gain, frame.adaptation);
  new_metered.openness = mix(new_metered.openness, openness, frame.adaptation);
}
