#pragma once

#include "play.hpp"
#include "talus/formats/model_files.hpp"

// Putting a model where it can be seen.
namespace talus {

inline constexpr const char* stage_level = "lawn";
inline constexpr double default_turn = 35;  ///< Degrees.

/// Reads a model for the command line, with its warnings and progress on standard error.
Result<ModelFile> read_model_aloud(const std::string& path, ModelOptions options = {});

/// Where a model is when it stands on the stage, over the origin.
DBox box_on_stage(const VoxelModel& model, double voxel_size);
/// Opens the stage with the options' model on it, and the camera framing that.
Result<DBox> stage_model(Host& host, const PlayOptions& options);

/// From above and `turn` degrees round from the front, as near as shows the whole box. `aspect` is width over height.
Viewpoint framing(const DBox& box, double aspect = 16.0 / 9, double turn = default_turn, double field_of_view = 60);
/// The eye of a player on the ground who sees all of it, unless that is beyond the reach of tools.
Viewpoint standing_before(const DBox& box);

/// Adds `drop_model`, which stands a model just beyond what a ray hits.
void add_drop_command(Host& host);

}  // namespace talus
