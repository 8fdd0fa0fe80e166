#pragma once

#include <map>

#include "gen/level_data.hpp"

namespace talus::gen {

/// Reads prefabs and placements into a level, as flat lists of ops.
class PrefabReader {
 public:
  PrefabReader(LevelData& level, Palette& palette, SourceFiles& files, const ModelLoader& load_model)
      : level_(level), palette_(palette), files_(files), load_model_(load_model) {}

  /// A prefab, or a `use` of a file. `name`, if not empty, replaces its own. Null if it is refused.
  const Prefab* add(const Value& prefab, const std::string& name = "");
  /// Refuses a name that is not there.
  const Prefab* require(const Value& name) const;
  /// For a prefab file that is checked without its level.
  void allow_unknown_parts() { allows_unknown_ = true; }

  /// Of `prefab`, or else of what the placement itself gives. It needs the level's ground.
  void place(const Value& given, const Prefab* prefab);
  /// Adds a level's list, and puts all placements in order.
  void finish_placements(const Value& list);

 private:
  const Prefab* find(const Value& name, std::string& hint) const;
  const Prefab* add_used(const Value& use, const std::string& name, const std::string& pointer);
  const Prefab* add_at(const Value& given, const std::string& name, const std::string& pointer);
  std::vector<Op> read_model_file(const Value& prefab);
  void read_ops(const Value& owner, const std::string& pointer, Prefab& prefab);
  std::vector<Op> read_op(const Value& op, AuthoredShape& shape) const;
  bool spend(const Value& place, std::size_t ops);

  LevelData& level_;
  Palette& palette_;
  SourceFiles& files_;
  const ModelLoader& load_model_;
  std::map<std::string, const Prefab*> named_;
  std::vector<std::pair<int, Instance>> ranked_;  // By priority.
  std::size_t voxels_spent_ = 0;
  std::size_t ops_spent_ = 0;
  bool allows_unknown_ = false;
};

/// The keys of a placement, without `prefab`.
std::vector<Field> placement_fields();

}  // namespace talus::gen
