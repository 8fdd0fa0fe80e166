#include "editor/node_edits.hpp"

#include <algorithm>

namespace talus::editor {
namespace {

using gen::OutlineNode;
using gen::OutlinePort;

constexpr int max_mends = 4096;

std::vector<std::string> names_on_wire(const gen::Json& node, const std::string& port) {
  const gen::Json* wires = node.find("in");
  const gen::Json* wire = wires != nullptr ? wires->find(port) : nullptr;
  if (wire == nullptr) return {};
  std::vector<std::string> names;
  for (const gen::Json& name : wire->type == gen::Json::Type::list ? std::span(wire->items) : std::span(wire, 1))
    names.push_back(name.text);
  return names;
}

// Nodes stand in the order of these stages: what depends on x and z, what makes solids, and what plans.
int stage_of(const gen::NodeKind* kind) {
  if (kind == nullptr) return 1;
  if (kind->region) return 2;
  return (kind->output == "sdf" && !kind->inputs.empty()) || kind->output == "lattice" ? 1 : 0;
}

void find_references(const gen::Json& json, const std::string& pointer, const std::string& name,
                     std::vector<std::string>& found) {
  if (json.key == "prefab" && json.text == name) found.push_back(pointer);
  for (std::size_t i = 0; i < json.items.size() && json.key != "in"; ++i)
    find_references(json.items[i],
                    pointer + '/' + (json.type == gen::Json::Type::list ? std::to_string(i) : json.items[i].key), name,
                    found);
}

}  // namespace

std::string NodeEdits::unused_name(const std::string& stem) const {
  const Outline nodes = outline();
  std::string name = stem;
  for (int number = 2; std::ranges::contains(nodes, name, &OutlineNode::name); ++number)
    name = format_text("{} {}", stem, number);
  return name;
}

std::string NodeEdits::fresh_node(const gen::NodeKind& kind) const {
  const std::string fields = gen::fresh_value(gen::field::object("", kind.fields, "")).substr(1);
  return format_text(R"({{"kind": {}, "name": {}{}{}{})", gen::json_quoted(kind.name),
                     gen::json_quoted(unused_name(kind.name)), kind.inputs.empty() ? "" : R"(, "in": {})",
                     fields == "}" ? "" : ", ", fields);
}

std::string NodeEdits::place_for(const gen::NodeKind* kind) const {
  const Outline nodes = outline();
  const int stage = stage_of(kind);
  const auto selected = std::ranges::find(nodes, edits_.selection, &OutlineNode::pointer);
  if (selected != nodes.end() && stage < 2 && (selected->is_scope || selected->scope >= 0)) {
    const gen::Json* inner = selected->json->find("nodes");
    return selected->is_scope
               ? format_text("{}/nodes/{}", selected->pointer, inner != nullptr ? inner->items.size() : 0)
               : sibling_of(selected->pointer, 1);
  }
  if (selected != nodes.end() && selected->scope < 0 && stage_of(selected->kind) == stage)
    return sibling_of(selected->pointer, 1);
  std::string place = "/nodes/0";
  for (const OutlineNode& node : nodes) {
    if (node.scope >= 0) continue;
    if (stage == 0 && stage_of(node.kind) == 1) break;
    if (stage_of(node.kind) <= stage) place = sibling_of(node.pointer, 1);
  }
  return place;
}

void NodeEdits::add(const std::string& kind_name) {
  const gen::NodeKind* kind = kinds_.find(kind_name);
  const std::string place = place_for(kind);
  edits_.insert(place,
                kind != nullptr ? fresh_node(*kind) : R"({"kind": "region", "axes": [0, 0.5, 0, 1], "nodes": []})");
  edits_.selection = place;
  mend();
}

void NodeEdits::remove(const std::string& pointer) {
  edits_.erase(pointer);
  mend();
}

void NodeEdits::move(const std::string& from, const std::string& to) {
  edits_.move(from, to);
  mend();
}

void NodeEdits::set_wire(const std::string& reader, const std::string& port, const std::vector<std::string>& names) {
  std::string list;
  for (const std::string& name : names) list += (list.empty() ? "" : ", ") + gen::json_quoted(name);
  const std::string wire = reader + "/in/" + port;
  if (!names.empty()) return edits_.set(wire, names.size() == 1 ? list : '[' + list + ']');
  if (edits_.find(wire) != nullptr) edits_.erase(wire);
}

void NodeEdits::rename(const std::string& pointer, const std::string& name) {
  const Outline nodes = outline();
  const auto renamed = std::ranges::find(nodes, pointer, &OutlineNode::pointer);
  if (renamed == nodes.end() || renamed->name == name) return;
  if (name.empty() || std::ranges::contains(nodes, name, &OutlineNode::name))
    return edits_.refuse("a node needs a name that no other has");
  std::vector<std::tuple<std::string, std::string, std::vector<std::string>>> wires;
  for (const OutlineNode& node : nodes) {
    for (const OutlinePort& port : node.ports) {
      if (!std::ranges::contains(port.sources, renamed - nodes.begin())) continue;
      std::ranges::replace(
          std::get<2>(wires.emplace_back(node.pointer, port.name, names_on_wire(*node.json, port.name))), renamed->name,
          name);
    }
  }
  edits_.set(pointer + "/name", gen::json_quoted(name));
  for (const auto& [reader, port, names] : wires) set_wire(reader, port, names);
}

void NodeEdits::connect(const std::string& source, const std::string& reader, const std::string& port_name) {
  const Outline nodes = outline();
  const auto from = std::ranges::find(nodes, source, &OutlineNode::pointer);
  const auto to = std::ranges::find(nodes, reader, &OutlineNode::pointer);
  if (from == nodes.end() || to == nodes.end() || from == to || from->kind == nullptr) return;
  const auto port = std::ranges::find(to->ports, port_name, &OutlinePort::name);
  if (port == to->ports.end() || std::ranges::contains(port->sources, from - nodes.begin())) return;
  if (port->type != from->kind->output)
    return edits_.refuse(format_text("{} takes {}, not {}", port_name, port->type, from->kind->output));
  // A running value comes from whatever wrote it last, so to wire one is to change the order.
  if (port->running) return move(reader, sibling_of(source, 1));
  std::vector<std::string> names = port->optional ? names_on_wire(*to->json, port_name) : std::vector<std::string>();
  names.push_back(from->name.empty() ? unused_name(from->kind->name) : from->name);
  if (from->name.empty()) edits_.set(source + "/name", gen::json_quoted(names.back()));
  set_wire(reader, port_name, names);
  from > to ? move(source, reader) : mend();
}

void NodeEdits::disconnect(const std::string& reader, const std::string& port, const std::string& source_name) {
  std::vector<std::string> names = names_on_wire(*edits_.find(reader), port);
  std::erase(names, source_name);
  set_wire(reader, port, names);
}

// Each of these returns whether it made an edit, after which `nodes` no longer holds.
bool NodeEdits::mend_port(const Outline& nodes, int reader, const OutlinePort& port) {
  const auto suits = [&](int node) { return nodes[node].kind->output == port.type; };
  std::vector<int> wanted = port.running ? port.expected : port.sources;
  std::erase_if(wanted, std::not_fn(suits));
  for (int earlier = reader - 1; earlier >= 0 && wanted.empty() && !port.optional && !port.running; --earlier) {
    if (nodes[earlier].kind != nullptr && suits(earlier)) wanted.push_back(earlier);
  }
  if (wanted.empty() && port.running) {
    const auto starts_it = [&](const gen::NodeKind& kind) { return kind.output == port.type && kind.inputs.empty(); };
    const gen::NodeKind& starter = *std::ranges::find_if(kinds_.kinds(), starts_it);
    edits_.insert("/nodes/0", fresh_node(starter));
    return true;
  }
  std::vector<std::string> names;
  for (const int source : wanted) {
    names.push_back(nodes[source].name);
    if (!names.back().empty()) continue;
    edits_.set(nodes[source].pointer + "/name", gen::json_quoted(unused_name(nodes[source].kind->name)));
    return true;
  }
  if (std::ranges::is_permutation(names, names_on_wire(*nodes[reader].json, port.name))) return false;
  set_wire(nodes[reader].pointer, port.name, names);
  return true;
}

bool NodeEdits::mend_node(const Outline& nodes, int reader) {
  const OutlineNode& node = nodes[reader];
  if (!node.is_sound) return false;
  const gen::Json* wires = node.json->find("in");
  for (const gen::Json& wire : wires != nullptr ? std::span(wires->items) : std::span<const gen::Json>()) {
    if (std::ranges::contains(node.ports, wire.key, &OutlinePort::name)) continue;
    edits_.erase(node.pointer + "/in/" + wire.key);
    return true;
  }
  return std::ranges::any_of(node.ports, [&](const OutlinePort& port) { return mend_port(nodes, reader, port); });
}

void NodeEdits::mend() {
  for (int mends = 0; mends < max_mends && edits_.error().empty(); ++mends) {
    const Outline nodes = outline();
    int reader = 0;
    while (reader < std::ssize(nodes) && !mend_node(nodes, reader)) ++reader;
    if (reader == std::ssize(nodes)) return;
  }
}

void rename_prefab(Transaction& edits, const std::string& pointer, const std::string& name) {
  std::vector<std::string> places{pointer + "/name"};
  if (const gen::Json* old = edits.find(places[0])) find_references(*edits.find(""), "", old->text, places);
  for (const std::string& place : places) edits.set(place, gen::json_quoted(name));
}

}  // namespace talus::editor
