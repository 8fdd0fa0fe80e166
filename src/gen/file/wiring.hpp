#pragma once

#include <deque>
#include <map>

#include "gen/file/source_text.hpp"
#include "talus/gen/registry.hpp"

namespace talus::gen {

/// Where a node acts: a rectangle of the two region axes, as [a₀, a₁, b₀, b₁], or everywhere.
struct Gate {
  std::optional<std::array<float, 4>> edges;

  Gate within(const Gate& outer) const;
  bool contains(const Gate& other) const;
  bool overlaps(const Gate& other) const;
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
  std::map<std::string, std::vector<int>, std::less<>> writers_;  // By type, less those that later ones hide.
  int fields_ = 0;
};

/// The keys of a `region`.
const Field& scope_schema();

}  // namespace talus::gen
