#pragma once

#include "talus/gen/registry.hpp"

namespace talus::gen {

struct OutlinePort {
  std::string name;
  std::string type;
  bool optional = false;
  bool running = false;       ///< It reads one of the six running values.
  std::vector<int> sources;   ///< The nodes that its wire names, of those that exist.
  std::vector<int> expected;  ///< What a running value's wire must name.
};

/// A node or a scope as it is written.
struct OutlineNode {
  std::string pointer;
  std::string name;
  const Json* json = nullptr;
  const NodeKind* kind = nullptr;  ///< Null for a scope, or a kind that is unknown.
  bool is_scope = false;
  bool is_sound = false;  ///< Its fields pass their checks. Otherwise some ports are guesses.
  int scope = -1;         ///< The innermost around it.
  std::vector<OutlinePort> ports;
};

/// A level's nodes in order, for an editor: faults do not stop it. It points into `level` and `kinds`.
std::vector<OutlineNode> outline_of(const Json& level, const NodeRegistry& kinds);

/// The keys of a `region`.
const Field& scope_schema();

/// JSON that `field` accepts, to start from: its default, its example, or else a plain value within its limits.
std::string fresh_value(const Field& field);

}  // namespace talus::gen
