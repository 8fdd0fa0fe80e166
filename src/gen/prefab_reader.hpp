#pragma once

#include "gen/level_file.hpp"

namespace talus::gen {

/// Reads a level's `prefabs` and `placements` into flat lists of ops.
class PrefabReader {
 public:
  explicit PrefabReader(Level& level) : level_(level) {}

  /// `path` is the level's file, from which `use` paths start.
  void read_prefabs(Fields& top, const std::string& path, SourceFiles& files);
  /// Needs the level's program, for the ground.
  void read_placements(Fields& top);

  std::span<const std::string> names() const { return names_; }

 private:
  void read_prefab(Fields& fields);
  std::vector<Op> read_ops(Fields& owner);
  std::vector<Op> read_part(Fields& fields);
  const Model* find_model(Fields& fields, const std::string& name) const;
  bool spend(const Fields& fields, std::size_t ops);

  Level& level_;
  std::vector<std::string> names_;
  std::size_t ops_spent_ = 0;
};

}  // namespace talus::gen
