#pragma once

// What C++ and WGSL share. This file is also embedded, and `layouts_in_wgsl` translates its constants and structs for
// every shader, asserting that WGSL needs no padding, as C++ does not. So keep to one member a line, of these types.

#include <glm/vec4.hpp>

#include <array>
#include <cstdint>

#include "talus/core/math.hpp"

namespace talus::layout {

using std::array;
using f32 = float;
using u32 = std::uint32_t;
using vec2f = glm::vec2;
using vec3f = glm::vec3;
using vec3i = glm::ivec3;
using vec4f = glm::vec4;
using vec4u = glm::uvec4;

static_assert(sizeof(vec3f) == 12 && alignof(vec4f) == 4 && alignof(vec4u) == 4);

constexpr u32 cluster_quads = 32;
constexpr u32 batch_quads = 256;   // In one instance of a draw.
constexpr u32 pyramid_levels = 5;  // Of the depths that hide quads, with texels of 2 to 32 pixels.
constexpr u32 quad_groups = 12;    // Six faces, then six sides of caps.
constexpr u32 max_pages = 4;
constexpr u32 shadow_tiles = 32;       // Along a side of a cascade.
constexpr u32 pattern_period = 4096;   // Voxels.
constexpr f32 recipe_period = 8192.0;  // Metres.
constexpr u32 clear_quad_bit = 0x20000000;
constexpr u32 mesh_job_width = 4096;  // Workgroups in a row of a pass that has one for each mesh.
constexpr u32 ray_group = 8;
constexpr u32 cull_group = 64;
constexpr u32 pixel_group = 16;
constexpr f32 near_plane = 0.02;  // Metres. Depth is this over the distance.
constexpr f32 max_emission = 16.0;
constexpr f32 cascade_used = 0.94;  // Of its width; the rest is margin for the filter.

constexpr u32 terrain_role = 0;
constexpr u32 body_role = 1;
constexpr u32 unseen_role = 2;

// Positions on the GPU are relative to the eye. Whole cells are subtracted as integers, so distance costs no precision.
struct Grid {
  vec4f rotation;
  vec3i eye_cell;
  f32 voxel_size;
  vec3f eye_fraction;
  f32 pattern_scale;  // Pattern cells a metre.
  vec3f pattern_eye;
  u32 role;
  vec3f recipe_eye;  // The pattern's eye in metres, within `recipe_period` in x and z.
  f32 unused;
  vec4f motion_rotation;  // With `motion_shift`, takes a point to where it was in the previous frame.
  vec4f motion_shift;
};

struct Mesh {
  vec3i chunk;
  u32 grid;
  u32 page;
  u32 first_quad;
  u32 shown_groups;
  u32 bounds;  // The lowest voxel and then the highest, five bits an axis.
  array<vec4u, 3> group_end;
};

// For a pass over the meshes of one page.
struct MeshJob {
  u32 page;
  u32 mesh_count;
  u32 has_glass;
  u32 unused;
};

// A camera or a cascade. Clip x and y, and then w (camera) or depth - 0.5 (cascade), are rows times (point - origin).
struct CullView {
  vec4f row_x;
  vec4f row_y;
  vec4f row_z;
  vec3f origin;
  u32 is_cascade;
  vec4u first_cluster;  // Of each page.
  vec2f pixels;
  f32 pixel_angle;
  u32 mesh_count;
  array<vec4u, 8> tiles;  // A bit for each tile of a cascade that is to be drawn.
};

// Up to `cluster_quads` quads, with the view's rows in the voxels of their chunk.
struct Cluster {
  vec3f row_x;
  f32 eye_x;
  vec3f row_y;
  f32 eye_y;
  vec3f row_z;
  f32 eye_z;
  u32 first_quad;
  u32 quad_count;
  u32 grid;
  u32 first_cap;  // Its mesh's quads from this one on are caps.
};

// A quad that is to be drawn: clip x, y and the view's third row at each corner, in drawing order.
struct Sifted {
  vec3f corner_0;
  u32 look;  // The palette entry; from bit 16 the face; from bit 24 the ambient light at the corners.
  vec3f corner_1;
  u32 grid;
  vec4f corner_2;
  vec4f corner_3;
};

struct Shading {
  vec3f right;  // With `up`, scaled to reach the edge of the picture.
  f32 pixel_angle;
  vec3f up;
  f32 view_distance;
  vec3f look;
  f32 history_weight;
  vec2f jitter;  // In clip space.
  f32 noise_phase;
  u32 is_still;
  vec2f pixels;
  vec2f pixel_size;  // In clip space.
  vec4f previous_x;  // The rows of the previous frame's view, without jitter.
  vec4f previous_y;
  vec4f previous_z;
  vec4f sun;  // From here to `ambient`, as in Daylight.
  vec4f light;
  vec4f star_rotation;
  vec4f direct;  // With `ambient`, brightened for dark materials; w undoes that.
  vec4f cloud_light;
  vec4f zenith;
  vec4f middle_sky;
  vec4f horizon;
  vec4f far_horizon;
  vec4f ambient;
  vec4f ground;      // What comes up from open ground.
  vec4f everywhere;  // Light that nothing stops.
  vec4f haze;        // Its tint, and its density at the eye, a metre.
  vec4f cloud_eyes;  // Where the eye is in the clouds' noise, and in that of their shadows.
  f32 cloud_threshold;
  f32 haze_thinning;  // A metre of height.
  f32 mist;           // How much the first kilometre hides besides.
  f32 shaft_density;
  f32 eye_height;
  f32 time;  // Seconds, within `ripple_period`.
  u32 is_indoors;
  u32 lamp_words;
  u32 has_glass;
  u32 has_portal;
  vec2f ray_shift;
  f32 skylight_history;
  f32 adaptation;  // The share of the way that the eye adapts in this frame.
  f32 greatest_gain;
  f32 usual_brightness;  // Of a surface outside at this hour.
  f32 plant_density;
  f32 plant_reach;
  f32 exposure;  // A factor. The rest are as in Tuning.
  f32 shaft_strength;
  f32 occlusion_strength;
  f32 occlusion_radius;
  f32 bloom_strength;
  f32 bloom_threshold;
  f32 wind;
  u32 tone_mapping;
  f32 saturation;
  f32 grading;
  f32 tilt_shift;
  f32 vignette;
  f32 grain;
  f32 unused;
  array<vec4f, 4> cascade_x;  // The light's axes. The first two have the cascade's centre in w.
  array<vec4f, 4> cascade_y;
  array<vec4f, 4> cascade_z;
  array<vec4f, 4> cascade_eyes;    // Where the eye is in the texture: u, v and depth; and the width.
  array<vec4f, 4> occupancy_eyes;  // Where the eye is in a level's cells, and how many make a metre.
};

// How the eye has adapted.
struct Metered {
  f32 gain;
  f32 openness;  // 0 in a room or a cave.
  vec2f unused;
};

constexpr f32 cloud_period = 8192.0;  // Metres.
constexpr f32 cloud_shadow_period = 2048.0;
constexpr f32 cloud_layer_shift = 0.37;
constexpr f32 shaft_reach = 160.0;  // Metres.
constexpr u32 first_petal_tint = 16;

// A gen::Recipe.
struct RecipeRecord {
  vec3f base;
  u32 kind;
  vec3f mid_0;
  f32 grain;
  vec3f mid_1;
  f32 streaks;
  vec3f high_0;
  f32 detail_fade;
  vec3f high_1;
  f32 border;
  vec3f peak;
  f32 patch_amount;
  vec4f zones;  // The start and the width of the middle zone, and of the high one.
  vec2f peak_zone;
  vec2f steep;
  vec2f crowns;
  vec2f strata;
  vec4f band;  // Frequency, depth and the two edges.
  vec4f grime;
  vec4f moss;
  vec3f strip_color;
  f32 strip_glow;
  f32 strip_spacing;
  f32 storey_height;
  f32 strip_chance;
  f32 strip_eye;    // Where the eye is across its strip, 0 to 1,
  u32 first_strip;  // and that strip's number.
  f32 band_warp;
  u32 is_stained;  // A surface that noise changes.
  u32 unused;
};

constexpr u32 lamp_cuts = 32;  // Of the view into columns, rows and slices.
constexpr f32 lamp_slices_a_doubling = 3.5;

struct LampRecord {
  vec3f position;
  f32 reach;
  vec3f color;
  f32 radius;
};

constexpr u32 fluid_cluster_quads = 8;
constexpr u32 eddy_side = 512;        // Texels.
constexpr f32 max_eddy_speed = 8.0;   // m/s.
constexpr f32 ripple_period = 256.0;  // Metres and seconds after which all that moves repeats.

struct FluidView {
  vec4f row_x;
  vec4f row_y;
  vec3f row_z;
  f32 pixel_angle;
};

// Up to `fluid_cluster_quads` quads.
struct FluidCluster {
  vec3i chunk;
  u32 grid;
  u32 first_quad;
  u32 quad_count;
  vec2f unused;
};

// A particle as the camera sees it.
struct Billboard {
  vec4f axes;    // Two rows, which take pixels from its centre to its own square, from -1 to 1.
  vec2f centre;  // Pixels.
  f32 range;
  f32 radius;
  vec3f color;
  f32 opacity;
  vec3f lamplight;
  u32 shape;
  vec2f seed;
  f32 age;
  f32 sun;  // With `sky` and `lamplight`, found on the GPU.
  vec3f unused;
  f32 sky;
};

// What the lighting needs for fluids and particles.
struct Lively {
  vec3f pattern_eye;  // The eye, within `ripple_period`.
  u32 billboard_count;
  vec2f eddy_eye;     // In texels of the eddy map.
  vec2f eddy_texels;  // Those in use.
  f32 eddies_a_metre;
  u32 has_fluid;
  u32 immersed_in;  // A palette entry.
  f32 eye_depth;
  u32 tile_groups;  // The side of a tile, in workgroups.
  u32 tiles_across;
  vec2f unused;
};

constexpr f32 shadow_depth = 8192.0;  // Metres along the light that a cascade spans.

}  // namespace talus::layout
