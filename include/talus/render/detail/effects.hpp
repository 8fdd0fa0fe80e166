#pragma once

namespace talus {

/// What a frame may spend. Changing it compiles shaders.
struct Effects {
  int shadow_cascades = 4;  ///< 0 to 4.
  int shadow_side = 2048;   ///< Texels a cascade, up to 2,048.
  double shadow_near = 12;  ///< Metres from the camera to the edge of the first cascade,
  double shadow_far = 400;  ///< and of the last.
  double shadow_turn =
      0.04;                ///< Degrees that the sun moves before the first is redrawn. Each other waits twice as long.
  int shadow_taps = 12;    ///< With more than 4, shadows also soften with distance from what casts them.
  int occlusion_taps = 8;  ///< For ambient occlusion from the picture's depths; 0 leaves only the mesher's.

  int occupancy_side = 384;  ///< Cells across each level of what rays are traced through: a multiple of 32, from 64.
  int occupancy_levels = 4;  ///< 2 to 4.
  int sky_rays = 4;          ///< For each texel of the skylight. With 0 the sky lights everything, and nothing bounces.
  int ray_spacing = 2;       ///< Pixels between those texels. Over 2, a still traces them for its first sample alone.
  int lamps = 1024;          ///< The most that are lit at once.
  int lamp_rays = 4;         ///< For each pixel, up to 4. With 0 lamps shine through walls.
  int shaft_steps = 24;      ///< Through the air, for shafts of sunlight and the halos of lamps.

  int cloud_steps = 32;  ///< Through the layer. With 1 it is flat, and with 0 the sky is clear.
  bool cloud_shadows = true;
  bool reflections = true;  ///< Of the sun and the sky.
  int mirror_steps = 24;    ///< Of the search for what a fluid mirrors. With 0 it mirrors only the sky.
  int noise_octaves = 4;    ///< Of ripples, foam, smoke and flames: 2 to 4.
  bool fluid_backs = true;  ///< Whether the far sides of fluids are drawn, to tell how thick a fall is.
  bool glass = true;        ///< Whether it is seen through.

  bool surface_detail = true;  ///< Patterns, cracks and the noise of recipes.
  double plant_density = 420;  ///< Blades in a square metre close by, among voxels of 0.1 m.
  double plant_reach = 44;     ///< Metres, likewise.
  bool cel_shading = false;

  bool antialiasing = true;    ///< By blending frames, each of which samples another place in the pixels.
  bool eye_adaptation = true;  ///< Dark places brighten, by up to two and a half stops.
  bool bloom = true;

  bool traces() const { return sky_rays > 0 || lamp_rays > 0; }
  bool operator==(const Effects&) const = default;
};

/// How strong the effects are. It may change in every frame.
struct Tuning {
  double exposure = 0;  ///< Stops.
  double haze = 1;
  double shaft_strength = 1;
  double occlusion_strength = 1;
  double occlusion_radius = 0.9;  ///< Metres.
  double bloom_strength = 1;
  double bloom_threshold = 1.5;  ///< White in the sun is about 2.
  double wind = 1;
  bool tone_mapping = true;
  double saturation = 1;
  double grading = 1;  ///< Cool shadows and warm highlights.
  double tilt_shift = 0;
  double vignette = 0;
  double grain = 0;
};

}  // namespace talus
