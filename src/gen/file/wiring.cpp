#include "gen/file/wiring.hpp"

#include <algorithm>

namespace talus::gen {
namespace {

// These are worked out once a column, before any solid.
bool is_hoisted(std::string_view type) { return type == "height" || type == "regions" || type == "shafts"; }

bool reads(const NodeKind& kind, std::string_view type) {
  return std::ranges::contains(kind.inputs, type, &Port::type);
}

}  // namespace

bool is_running(std::string_view type) {
  constexpr std::array<std::string_view, 6> types{"height", "warp", "regions", "sdf", "lattice", "shafts"};
  return std::ranges::contains(types, type);
}

Gate gate_of(const Value& scope) {
  const auto edge = [&](int index) { return static_cast<float>(scope["axes"].at(index)); };
  return {{{edge(0), edge(1), edge(2), edge(3)}}};
}

void Writers::note(const std::string& type, int node, const Gate& gate) {
  auto& writers = by_type_[type];
  std::erase_if(writers, [&](const auto& earlier) { return gate.contains(earlier.second); });
  writers.emplace_back(node, gate);
}

std::vector<int> Writers::latest(std::string_view type, const Gate& gate) const {
  std::vector<int> nodes;
  if (!has(type)) return nodes;
  for (const auto& [node, written] : by_type_.find(type)->second) {
    if (written.contains(gate)) nodes.clear();
    if (written.overlaps(gate)) nodes.push_back(node);
  }
  return nodes;
}

Gate Gate::within(const Gate& outer) const {
  if (!edges || !outer.edges) return edges ? *this : outer;
  const auto &a = *edges, &b = *outer.edges;
  return {{{std::max(a[0], b[0]), std::min(a[1], b[1]), std::max(a[2], b[2]), std::min(a[3], b[3])}}};
}

bool Gate::contains(const Gate& other) const {
  if (!edges || !other.edges) return !edges;
  const auto &a = *edges, &b = *other.edges;
  return a[0] <= b[0] && b[1] <= a[1] && a[2] <= b[2] && b[3] <= a[3];
}

bool Gate::overlaps(const Gate& other) const {
  if (!edges || !other.edges) return true;
  const auto &a = *edges, &b = *other.edges;
  return a[0] < b[1] && b[0] < a[1] && a[2] < b[3] && b[2] < a[3];
}

const Field& scope_schema() {
  static const Field scope = field::object(
      "region",
      {field::text("kind", "The word \"region\""), field::text("name", "A label, which cannot be wired").optional(),
       Field(Field::Type::wires, "in", "A scope has no ports").optional(),
       field::numbers("axes", 4, {-1e6, 1e6}, "[a₀, a₁, b₀, b₁]: its nodes act where a₀ ≤ α < a₁ and b₀ ≤ β < b₁"),
       Field(Field::Type::nodes, "nodes", "Point nodes and further scopes").optional()},
      "A scope that confines its nodes to a rectangle of the region axes. Edges are rounded to 255ths.");
  return scope;
}

NodeList::NodeList(const Value& list, const NodeRegistry& kinds) : source_(list.source()), kinds_(kinds) {
  flatten(*list.json(), {}, 0);
  for (int node = 0; node < std::ssize(nodes_) && source_.ok(); ++node) {
    check_order(node);
    wire(node);
  }
}

std::string NodeList::describe(int node) const {
  return nodes_[node].name.empty() ? source_.item_at(nodes_[node].value.json()->begin) : in_quotes(nodes_[node].name);
}

void NodeList::flatten(const Json& list, const Gate& gate, int depth) {
  for (const Json& json : list.items) {
    const Json* name = json.find("kind");
    if (nodes_.size() + scopes_ == max_nodes)
      return source_.refuse(json.begin, format_text("the level has more than the limit of {} nodes", max_nodes));
    if (name == nullptr || name->type != Json::Type::text) {
      source_.check(json, field::object("", {field::text("kind", "")}, ""));
      return;
    }
    const NodeKind* kind = kinds_.find(name->text);
    if (kind == nullptr && name->text != "region") {
      std::vector<std::string> known = names_in(kinds_.kinds());
      known.emplace_back("region");
      return source_.refuse(name->begin,
                            format_text("unknown kind {}{}", in_quotes(name->text), suggest(name->text, known)));
    }
    const auto value = source_.check(json, kind != nullptr ? objects_.emplace_back(kind->object()) : scope_schema());
    if (!value) return;
    if (kind == nullptr) {
      ++scopes_;
      if (depth == max_nesting)
        return value->refuse(format_text("scopes nest deeper than the limit of {}", max_nesting));
      if (const Json* wires = (*value)["in"].json(); wires != nullptr && !wires->items.empty())
        return value->refuse(format_text("unknown port {}: a scope has none", in_quotes(wires->items[0].key)));
      if (const Json* inner = (*value)["nodes"].json()) flatten(*inner, gate_of(*value).within(gate), depth + 1);
      source_.reading().contents(']');
      if (!source_.ok()) return;
      continue;
    }
    const WiredNode& node = nodes_.emplace_back(kind, *value, (*value)["name"].text(), gate);
    if (node.name.empty()) continue;
    if (const auto [first, added] = names_.emplace(node.name, nodes_.size() - 1); !added) {
      const std::string other = source_.item_at(nodes_[first->second].value.json()->begin);
      return (*value)["name"].refuse(format_text("duplicate name: {} has it too", other));
    }
  }
}

void NodeList::check_order(int node) {
  const auto& [kind, value, name, gate, sources] = nodes_[node];
  if (kind->region && gate.edges) value.refuse("a region node must stand in the top-level list, not in a scope");
  if ((gate.edges || reads(*kind, "regions")) && !writers_.has("regions"))
    value.refuse("no axes: it needs a region_axes or region_xz before it");
  if (kind->output == "field" && name.empty()) value.refuse("unnamed field: a field needs a \"name\"");
  if (kind->output == "field" && ++fields_ > max_fields)
    value.refuse(format_text("too many fields: a level has at most {}", max_fields));
  if (!is_hoisted(kind->output) || kind->name == "height_zero") return;
  for (int earlier = 0; earlier < node; ++earlier) {
    const WiredNode& reader = nodes_[earlier];
    if (reader.kind->output == "sdf" && reads(*reader.kind, kind->output) && reader.gate.overlaps(gate)) {
      return value.refuse(
          format_text("write after hoisted read: it changes the {} that {} has already used; move it before that",
                      kind->output, describe(earlier)));
    }
  }
}

void NodeList::wire(int reader) {
  WiredNode& node = nodes_[reader];
  const Json* wires = node.value["in"].json();
  const auto type_of = [&](const Port& port) { return port.type_for ? port.type_for(node.value) : port.type; };
  std::vector<std::string> ports;
  for (const Port& port : node.kind->inputs) {
    if (!type_of(port).empty()) ports.push_back(port.name);
  }
  for (const Json& wire : wires != nullptr ? std::span(wires->items) : std::span<const Json>()) {
    if (std::ranges::contains(ports, wire.key)) continue;
    const bool unused = std::ranges::contains(node.kind->inputs, wire.key, &Port::name);
    return source_.refuse(wire.start,
                          format_text("unknown port {}{}", in_quotes(wire.key),
                                      unused ? ": nothing in this node uses it" : suggest(wire.key, ports)));
  }
  for (const Port& port : node.kind->inputs) {
    const std::string type = type_of(port);
    const Json* wire = wires != nullptr ? wires->find(port.name) : nullptr;
    if (wire == nullptr && !type.empty() && !port.optional)
      node.value["in"].refuse(format_text("missing port {}, which takes {}", in_quotes(port.name), type));
    if (wire == nullptr || !source_.ok()) continue;
    node.sources[port.name] = read_port(reader, port, type, *wire);
    if (is_running(type)) {
      check_latest(reader, port, type, *wire);
    } else if (!port.optional && node.sources[port.name].size() != 1) {
      source_.refuse(wire->begin, format_text("port {} takes one name", in_quotes(port.name)));
    }
  }
  writers_.note(node.kind->output, reader, node.gate);
}

std::vector<int> NodeList::read_port(int reader, const Port& port, const std::string& type, const Json& wire) {
  std::vector<int> sources;
  source_.reading().contents.text(port.name);
  for (const Json& name : names_on(wire)) {
    const auto refuse = [&](std::string_view fault, std::string_view rest) {
      source_.refuse(name.begin,
                     format_text("{}: port {} names {}{}", fault, in_quotes(port.name), in_quotes(name.text), rest));
    };
    const auto found = names_.find(name.text);
    if (name.type != Json::Type::text) {
      source_.refuse(name.begin, format_text("port {} takes a name or a list of names", in_quotes(port.name)));
    } else if (found == names_.end()) {
      std::vector<std::string> candidates;
      for (const auto& [other, index] : names_) {
        if (index < reader && nodes_[index].kind->output == type) candidates.push_back(other);
      }
      refuse("unknown node", suggest(name.text, candidates));
    } else if (found->second >= reader) {
      refuse("forward reference", ", which does not come earlier");
    } else if (const std::string& given = nodes_[found->second].kind->output; given != type) {
      refuse("wrong type", format_text(", which gives {}, not {}", given.empty() ? "nothing" : given, type));
    }
    if (!source_.ok()) return {};
    if (!std::ranges::contains(sources, found->second)) sources.push_back(found->second);
  }
  for (const int source : sources) source_.reading().contents(source);
  return sources;
}

void NodeList::check_latest(int reader, const Port& port, const std::string& type, const Json& wire) {
  const WiredNode& node = nodes_[reader];
  const std::vector<int> expected = writers_.latest(type, node.gate);
  std::vector<int> listed = node.sources.at(port.name);
  std::ranges::sort(listed);
  if (listed == expected) return;
  const auto spelled = [&](const std::vector<int>& nodes) {
    std::string text;
    for (const int one : nodes) text += format_text("{}{}", text.empty() ? "" : ", ", describe(one));
    return text.empty() ? "nothing" : text;
  };
  source_.refuse(wire.begin, format_text("stale read: port {} names {}, but here the {} was last written by {}",
                                         in_quotes(port.name), spelled(listed), type, spelled(expected)));
}

}  // namespace talus::gen
