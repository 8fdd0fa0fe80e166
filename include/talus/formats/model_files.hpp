#pragma once

#include <optional>
#include <string>
#include <vector>

#include "talus/world/model.hpp"

// Model files: see docs/models.md.
namespace talus {

inline constexpr std::size_t max_model_bytes = std::size_t{256} << 20;  ///< Of a file, and of what it inflates to.

struct ModelOptions {
  bool objects = false;   ///< Each named object is a part of its own, after one that holds the unnamed.
  bool teardown = false;  ///< The materials of a .vox follow its palette's rows, as in Teardown.
  std::string rules;      ///< A TOML file of materials and blocks. The one beside the model still has the last word.
  Progress progress;
};

struct ModelFile {
  VoxelModel model;
  std::string format;  ///< Its usual extension, without the dot.
  IVec3 size{0};       ///< In the file's own axes: tight for .vox, and otherwise as declared.
  std::optional<std::size_t> models;
  std::optional<std::size_t> instances;
  std::optional<std::size_t> colors;
  std::vector<std::string> objects;  ///< The names of those that have one.
  std::vector<std::string> warnings;
};

/// Whether a file begins as a model does, or is named as one.
bool is_model_file(const std::string& path);

/// Tells the format from the contents. `files`, if given, supplies and receives the model and its rules.
Result<ModelFile> read_model(const std::string& path, const ModelOptions& options = {}, SourceFiles* files = nullptr);

/// Fails unless the extension is .vox, .schem or .glb.
Result<> check_model_extension(const std::string& path);
/// Writes a model of one part in the format of the extension, atomically, and returns warnings.
Result<std::vector<std::string>> write_model(const std::string& path, const VoxelModel& model,
                                             const ModelOptions& options = {});

}  // namespace talus
