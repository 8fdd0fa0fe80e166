#pragma once

#include <map>
#include <string>
#include <vector>

#include "gen/program.hpp"

namespace talus::gen {

/// What a wire carries. Masks are addressed by name; of each other type there is one running value.
enum class Wire { none, height, warp, sdf, mask };

enum class FieldType { number, integer, flag, word, lines, prefabs, material_name };

struct FieldSpec {
  std::string name;
  FieldType type = FieldType::number;
  Limits limits;
  std::vector<double> fallback;    ///< Empty if the field is required.
  int count = 1;                   ///< More than 1 for a list of numbers.
  std::vector<std::string> words;  ///< The first is the default, of a word or a name.
};

struct Port {
  std::string name;
  Wire type;  ///< A mask port is optional and takes any number of names.
};

/// A node as it was read, with defaults filled in.
struct Node {
  std::map<std::string, std::vector<double>, std::less<>> values;  ///< Words and prefabs are indices.
  std::vector<Line> lines;
  std::string material_name;
  Coverage coverage;

  float number(std::string_view field, int index = 0) const;
  int integer(std::string_view field) const { return static_cast<int>(number(field)); }
  Range range(std::string_view field) const { return {number(field, 0), number(field, 1)}; }
};

struct NodeKind {
  std::string name;
  std::vector<Port> inputs;
  Wire output;
  std::vector<FieldSpec> fields;
  /// Appends the node's steps and updates what the program proves. Fails for fields that contradict each other.
  Result<> (*compile)(const Node& node, Program& program);
};

/// Every kind of node, defined here and nowhere else.
const std::vector<NodeKind>& node_kinds();

/// Reads the level's `nodes`, checking their wires. `prefabs` are the names that groves may use.
Program read_nodes(Fields& level, std::span<const std::string> prefabs, std::uint64_t seed);

}  // namespace talus::gen
