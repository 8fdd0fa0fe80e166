#pragma once

#include "gen/level_file.hpp"

namespace talus::gen {

/// Reads a level's `prefabs` and `placements` into flat lists of ops.
class PrefabReader {
 public:
  PrefabReader(Level& level, Palette& palette, SourceFiles& files, const ModelLoader& load_model)
      : level_(level), palette_(palette), files_(files), load_model_(load_model) {}

  /// `path` is the level's file, from which `use` paths start.
  void read_prefabs(Fields& top, const std::string& path);
  /// Needs the level's program, for the ground.
  void read_placements(Fields& top);

  std::span<const std::string> names() const { return names_; }

 private:
  void read_prefab(Fields& fields, const std::string& path);
  std::vector<Op> read_model_file(Fields& fields, const std::string& path);
  std::vector<Op> read_ops(Fields& owner);
  std::vector<Op> read_part(Fields& fields);
  const Model* find_model(Fields& fields, const std::string& name) const;
  bool spend(const Fields& fields, std::size_t ops);

  Level& level_;
  Palette& palette_;
  SourceFiles& files_;
  const ModelLoader& load_model_;
  std::size_t voxels_spent_ = 0;
  std::vector<std::string> names_;
  std::size_t ops_spent_ = 0;
};

}  // namespace talus::gen
