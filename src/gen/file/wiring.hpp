#pragma once

#include <deque>
#include <map>

#include "gen/file/source_text.hpp"
#include "talus/gen/detail/outline.hpp"

namespace talus::gen {

/// Where a node acts: a rectangle of the two region axes, as [a₀, a₁, b₀, b₁], or everywhere.
struct Gate {
  std::optional<std::array<float, 4>> edges;

  Gate within(const Gate& outer) const;
  bool contains(const Gate& other) const;
  bool overlaps(const Gate& other) const;
};

Gate gate_of(const Value& scope);
bool is_running(std::string_view type);
/// A wire is one name, or a list.
inline std::span<const Json> names_on(const Json& wire) {
  return wire.type == Json::Type::list ? std::span(wire.items) : std::span(&wire, 1);
}

/// The nodes so far that have written each type, less those that later ones hide.
class Writers {
 public:
  void note(const std::string& type, int node, const Gate& gate);
  bool has(std::string_view type) const { return by_type_.contains(type); }
  /// Those that a reader within `gate` must name, in order.
  std::vector<int> latest(std::string_view type, const Gate& gate) const;

 private:
  std::map<std::string, std::vector<std::pair<int, Gate>>, std::less<>> by_type_;
};

/// A node whose fields and wires have passed their checks.
struct WiredNode {
  const NodeKind* kind;
  Value value;
  std::string name;
  Gate gate;
  std::map<std::string, std::vector<int>, std::less<>> sources;  ///< Earlier nodes, by port.
};

/// A level's nodes in the order in which they run, without their scopes.
class NodeList {
 public:
  static constexpr std::size_t max_nodes = 1024;
  static constexpr int max_nesting = 16;
  static constexpr int max_fields = 4;

  /// The first fault is refused through `list`.
  NodeList(const Value& list, const NodeRegistry& kinds);

  std::span<const WiredNode> nodes() const { return nodes_; }

 private:
  void flatten(const Json& list, const Gate& gate, int depth);
  void wire(int reader);
  std::vector<int> read_port(int reader, const Port& port, const std::string& type, const Json& wire);
  void check_latest(int reader, const Port& port, const std::string& type, const Json& wire);
  void check_order(int node);
  std::string describe(int node) const;

  SourceText& source_;
  const NodeRegistry& kinds_;
  std::deque<Field> objects_;  // Values point to these.
  std::size_t scopes_ = 0;
  std::vector<WiredNode> nodes_;
  std::map<std::string, int, std::less<>> names_;
  Writers writers_;
  int fields_ = 0;
};

}  // namespace talus::gen
