#pragma once

#include "staging.hpp"

// `talus info` on a model, `convert`, `wreck` and `render`.
namespace talus {

struct ModelJob {
  std::string input;
  std::string output;
  double scale = 0;  ///< Metres a voxel; 0 leaves it to the format.
  bool teardown = false;
  std::string rules;
};

struct RenderOptions {
  PlayOptions scene;
  std::string output;
  std::array<int, 2> size{1280, 720};
  double turn = default_turn;
};

/// `fully` adds what it is made of, and its named objects.
Result<Message> describe_model(const std::string& path, bool fully);
Result<> convert_model(const ModelJob& job);
Result<> write_wreck_script(const ModelJob& job);

struct StagedWreck {
  std::string script;
  DVec3 middle;  ///< What its camera looks at.
};

/// A wreck that lets the model stand for a moment first, and frames it so that it fits from any side.
Result<StagedWreck> stage_wreck(const ModelJob& job, double aspect, double field_of_view);
Result<> render_scene(const RenderOptions& options);

}  // namespace talus
