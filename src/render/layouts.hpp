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
  vec4f portal_plane;     // Times clip x, y, w and 1, it is negative before the portal looked through. Or zero.
  vec4f portal_window;    // That portal's least and greatest x and y in the picture.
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
  vec4f sun;  // From here to `ambient`, as in Daylight. Its w is 1 at night.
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
  u32 stale_levels;           // Of the occupancy, from the finest: those that this frame makes again.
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

constexpr u32 figure_batch_quads = 64;

// Up to `figure_batch_quads` FigureQuads, and where their units are.
struct FigureBatch {
  vec3f axis_x;
  u32 first_word;
  vec3f axis_y;
  u32 quads_left;
  vec3f axis_z;
  u32 grid;
  vec3f origin;
  u32 unused;
};

// Of a triangle of a card or a skin.
struct FigureCorner {
  vec3f position;
  u32 color;
  vec3f normal;
  u32 grid;
  vec2f uv;
  u32 first_texel;
  u32 texels;  // The width, and from bit 16 the height; 0 without a picture.
};

constexpr f32 shadow_depth = 8192.0;  // Metres along the light that a cascade spans.

struct PortalCorners {
  array<vec4f, 4> corners;  // In clip space.
};

// Surface nets. far_grid.wgsl describes the words of a slot, and far_vertex.wgsl those of the pool.
constexpr u32 net_side = 34;  // Samples.
constexpr u32 net_parent_side = 18;
constexpr u32 net_parent_base = net_side * net_side * (net_side + 12u);
constexpr u32 net_slot_words = net_parent_base + net_parent_side * net_parent_side * (net_parent_side + 12u) + 256u;
constexpr u32 net_tile = 9;             // Columns along a side of what one workgroup samples.
constexpr u32 net_anchor_cells = 4096;  // Along a side of the cubes whose samples share an origin.
constexpr u32 net_max_vertices = 0x7000;
constexpr u32 net_fluid_words = 6;  // A quad.
constexpr u32 net_emit_group = 64;
constexpr u32 net_materials = 64;  // The table of entries has `net_slopes` for each; then the rivers' and each water's.
constexpr u32 net_slopes = 64;
constexpr u32 net_first_fluid = net_materials * net_slopes;
constexpr u32 net_river = 0;  // The uses of a ribbon: it shapes the ground, paves it, or is a line painted on it.
constexpr u32 net_road = 1;
constexpr u32 net_line = 2;
constexpr f32 net_line_reach = 3.0;  // Cells.
constexpr u32 far_group = 64;
constexpr u32 far_seen_before = 0;  // The stages of sifting.
constexpr u32 far_unhidden = 1;
constexpr u32 far_casters = 2;

// Some columns of a grid. Lengths are cells from the grid's first sample, unless they say otherwise.
struct NetTile {
  vec3i first;  // That sample, from the origin of `anchors`.
  f32 cell;     // Metres.
  u32 base;
  u32 side;
  u32 columns;     // A byte each: the first x and z, and how many of each.
  u32 upper_from;  // The y from which `upper_anchors` apply.
  u32 anchors;     // These four are places in the inputs.
  u32 upper_anchors;
  u32 list;  // The numbers of its ops and then of its ribbons, from `first_op`.
  u32 edits;
  u32 first_op;
  u32 op_count;
  u32 ribbon_count;
  u32 heights_only;
  vec3f low;  // With `high`, the world's limits.
  u32 is_limited;
  vec3f high;
  f32 swell;             // Of what is not ground, so that thin floors and walls are not lost between samples.
  vec2f anchor_heights;  // Metres, as are the next two.
  f32 floor;
  f32 distance;
};

// An op, or a ribbon, whose heights are metres.
struct NetOp {
  vec3f center;
  u32 kind;    // Four bits each of shape and mode, or of use and paint; and the material.
  vec3f size;  // Half of it; or the way to the end of a capsule or ribbon.
  f32 radius;
  vec2f yaw;
  f32 end_radius;
  f32 thickness;
  vec3f low;  // With `high`, the samples that it reaches.
  f32 blend;
  vec3f high;
  f32 unused;
};

struct NetCounts {
  u32 vertices;
  u32 parents;
  u32 quads;
  u32 caps;
  u32 fluid_quads;
  u32 unused;
  vec2f spare;
};

struct NetJob {
  vec2f span;  // The heights between which a fluid's surface is the chunk's, in metres.
  u32 slot;
  u32 first_vertex;  // Words of a page.
  u32 first_parent;
  u32 first_quad;
  u32 first_cap;
  u32 first_fluid;
};

// A net that is to be sifted.
struct NetItem {
  vec3i origin;  // Its first sample, in voxels from the eye's.
  u32 lod;
  u32 first_vertex;
  u32 first_parent;
  u32 first_quad;
  u32 quad_count;
  u32 cap_count;
  u32 capped_sides;
  u32 coarser;
  u32 finer;
  vec2f morph;  // The distance at which it starts, and its rate.
  u32 cubes;
  u32 unused;
  vec4u entries;  // Of its caps, and of its three paints.
};

struct NetFluidQuad {
  vec3i origin;  // The corner of its chunk, in voxels from the eye's.
  u32 word;      // With the level from bit 27.
};

struct FarView {
  vec3f eye_fraction;  // From the centre of its voxel.
  f32 voxel_size;
  u32 stage;
  f32 pixel_angle;
  f32 eye_height;
  f32 dither;  // Of the borders between colours, in quads.
  vec2f noise_phase;
  vec2f unused;
};

// Some props of one class. Positions are metres from the eye.
struct PropItem {
  vec3f origin;
  f32 cell;
  vec3f map_origin;  // Of the blocks in which the terrain shows them itself.
  f32 map_scale;     // Blocks a metre; 0 if it never does.
  u32 map;
  u32 first;
  u32 count;
  u32 first_shape;
  vec3f unused;
  f32 reach;
};

struct PropShape {
  vec4f heights;  // Of four rings around its crown.
  vec4f radii;
  vec4u entries;      // Of the three bands between them, and of its trunk.
  vec4u model_quads;  // Where its three models start, coarsest first, and where the last ends.
  vec3f unused;
  f32 trunk_radius;
};

struct PropModel {
  vec3f at;
  f32 scale;
  vec2f yaw;
  vec2f lean;
  u32 first_quad;
  u32 end_quad;
  f32 sun;
  f32 unused;
};

struct BakeItem {
  vec3f origin;
  f32 cell;
  u32 first;
  u32 count;
  f32 outwards;  // With `upwards`, the metres from a vertex at which its ray starts.
  f32 upwards;
};

struct FarSun {
  vec3f direction;
  f32 eye_height;
  u32 side;  // Heights along a square.
  u32 square_count;
  u32 box_count;
  u32 steps;
  f32 growth;  // From step to step.
  f32 finest_reach;
  f32 relief;  // No ground is this much higher than any other.
  f32 unused;
  array<vec4f, 20> squares;  // The first x and z from the eye, and the heights a metre.
  array<vec4f, 256> boxes;   // The least corner from the eye, with 1 for a cut; then the greatest.
};

}  // namespace talus::layout
