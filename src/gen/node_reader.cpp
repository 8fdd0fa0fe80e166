#include <algorithm>

#include "gen/node_table.hpp"

namespace talus::gen {
namespace {

constexpr std::size_t max_nodes = 256;
constexpr std::size_t max_line_points = 1024;
constexpr std::size_t max_names = 64;
constexpr float max_ground = 1e5F;  // Metres. Beyond it, binary32 heights are too coarse for the smallest voxels.

// Kinds of the published format that have no evaluator.
constexpr std::string_view unsupported_kinds[] = {
    "beams",    "biomes",     "box",        "coarse_solid",    "connect",     "connect3",      "emit",
    "field",    "flow",       "grid_holes", "height_band_fbm", "lattice_y",   "material_band", "pillars_xz",
    "place",    "population", "prefab",     "region",          "region_axes", "region_xz",     "scatter",
    "scatter3", "shafts_cut", "shafts_xz",  "slabs_y",         "structure",   "walls",         "worm"};

std::string_view name_of(Wire type) {
  constexpr std::string_view names[] = {"nothing", "height", "warp", "sdf", "mask"};
  return names[static_cast<int>(type)];
}

template <class Items>
std::vector<std::string> names_in(const Items& items) {
  std::vector<std::string> names;
  names.reserve(items.size());
  for (const auto& item : items) names.push_back(item.name);
  return names;
}

const NodeKind* read_kind(Fields& fields) {
  const std::string name = fields.text("kind");
  const auto found = std::ranges::find(node_kinds(), name, &NodeKind::name);
  if (found != node_kinds().end()) return &*found;
  if (std::ranges::contains(unsupported_kinds, name)) {
    fields.refuse(
        format_text("the kind {} belongs to the level format, but Talus does not support it", in_quotes(name)));
  } else {
    fields.refuse(format_text("unknown kind {}{}", in_quotes(name), suggest(name, names_in(node_kinds()))));
  }
  return nullptr;
}

std::vector<double> read_prefab_list(Fields& fields, const std::string& key, std::span<const std::string> prefabs) {
  std::vector<double> indices;
  for (const std::string& name : fields.names(key, max_names)) {
    const auto found = std::ranges::find(prefabs, name);
    if (found == prefabs.end())
      fields.refuse(format_text("unknown prefab {}{}", in_quotes(name), suggest(name, prefabs)));
    indices.push_back(static_cast<double>(found - prefabs.begin()));
  }
  if (indices.empty()) fields.refuse(format_text("{} is empty", in_quotes(key)));
  return indices;
}

void read_field(Fields& fields, const FieldSpec& spec, std::span<const std::string> prefabs, Node& node) {
  const auto fallback = spec.fallback.empty() ? std::nullopt : std::optional(spec.fallback.front());
  std::vector<double>& values = node.values[spec.name];
  switch (spec.type) {
    case FieldType::number:
      values = spec.count > 1 ? fields.numbers(spec.name, spec.count, spec.limits, spec.fallback)
                              : std::vector{fields.number(spec.name, spec.limits, fallback)};
      break;
    case FieldType::integer:
      values.push_back(fields.integer(spec.name, spec.limits, fallback));
      break;
    case FieldType::flag:
      values.push_back(fields.flag(spec.name, fallback == 1.0) ? 1 : 0);
      break;
    case FieldType::word:
      values.push_back(fields.word(spec.name, spec.words));
      break;
    case FieldType::lines:
      node.lines = fields.lines(spec.name, max_line_points);
      break;
    case FieldType::prefabs:
      values = read_prefab_list(fields, spec.name, prefabs);
      break;
    case FieldType::material_name:
      node.material_name = fields.text(spec.name, spec.words.front());
      break;
  }
}

// Checks each node's wires against the nodes before it.
class Wiring {
 public:
  /// `names` has one for every node of the level, empty where there is none.
  explicit Wiring(std::vector<std::string> names) : names_(std::move(names)) {}

  Coverage connect(Fields& fields, const NodeKind& kind) {
    Fields wires = fields.object("in");
    const std::vector<std::string> ports = names_in(kind.inputs);
    for (const std::string& port : wires.keys()) {
      if (std::ranges::contains(ports, port)) continue;
      fields.refuse(format_text("unknown port {}{}", in_quotes(port), suggest(port, ports)));
    }
    Coverage coverage;
    for (const Port& port : kind.inputs) {
      if (!wires.has(port.name)) {
        if (port.type != Wire::mask) fields.refuse(format_text("missing port {}", in_quotes(port.name)));
        continue;
      }
      const std::vector<std::string> sources = wires.names(port.name, max_names);
      if (sources.empty() && port.type != Wire::mask)
        fields.refuse(format_text("port {} is empty", in_quotes(port.name)));
      for (const std::string& name : sources) {
        const std::size_t source = find_source(fields, port, name);
        if (!fields.ok()) return {};
        if (port.type != Wire::mask) continue;
        const auto masks_before = std::count(outputs_.begin(), outputs_.begin() + source, Wire::mask);
        (port.name == "where" ? coverage.where : coverage.except).push_back(static_cast<int>(masks_before));
      }
    }
    check_hoisting(fields, kind);
    outputs_.push_back(kind.output);
    return coverage;
  }

 private:
  std::string describe(std::size_t node) const {
    return names_[node].empty() ? format_text("node {}", node + 1) : in_quotes(names_[node]);
  }

  std::size_t find_source(const Fields& fields, const Port& port, const std::string& name) const {
    const std::size_t source = std::ranges::find(names_, name) - names_.begin();
    const std::string wire = format_text("port {} names {}", in_quotes(port.name), in_quotes(name));
    if (source == names_.size() || name.empty()) {
      std::vector<std::string> candidates;
      for (std::size_t i = 0; i < outputs_.size(); ++i) {
        if (outputs_[i] == port.type && !names_[i].empty()) candidates.push_back(names_[i]);
      }
      fields.refuse(format_text("unknown node: {}{}", wire, suggest(name, candidates)));
    } else if (source >= outputs_.size()) {
      fields.refuse(format_text("forward reference: {}, which does not come earlier", wire));
    } else if (outputs_[source] != port.type) {
      fields.refuse(
          format_text("wrong type: {}, which gives {}, not {}", wire, name_of(outputs_[source]), name_of(port.type)));
    } else if (port.type != Wire::mask) {
      const std::size_t latest = outputs_.rend() - std::find(outputs_.rbegin(), outputs_.rend(), port.type) - 1;
      if (latest != source) {
        fields.refuse(
            format_text("stale read: {}, but {} has written {} since", wire, describe(latest), name_of(port.type)));
      }
    }
    return source;
  }

  // Heights are computed before any voxel, so they must be final by the time one is read for voxels.
  void check_hoisting(const Fields& fields, const NodeKind& kind) {
    if (kind.output == Wire::height && !kind.inputs.empty() && height_reader_) {
      fields.refuse(format_text("write after hoisted read: it changes the height that {} has already used",
                                describe(*height_reader_)));
    }
    if (kind.output == Wire::sdf && std::ranges::contains(kind.inputs, Wire::height, &Port::type)) {
      height_reader_ = outputs_.size();
    }
  }

  std::vector<std::string> names_;
  std::vector<Wire> outputs_;  // Of the nodes connected so far.
  std::optional<std::size_t> height_reader_;
};

std::vector<std::string> read_names(std::vector<Fields>& nodes) {
  std::vector<std::string> names;
  for (Fields& node : nodes) {
    std::string name = node.text("name", "");
    if (!name.empty()) {
      node.call(name);
      if (const auto first = std::ranges::find(names, name); first != names.end()) {
        node.refuse(format_text("duplicate name: node {} has it too", first - names.begin() + 1));
      }
    }
    names.push_back(std::move(name));
  }
  return names;
}

}  // namespace

Program read_nodes(Fields& level, std::span<const std::string> prefabs, std::uint64_t seed) {
  level.require("nodes");
  std::vector<Fields> nodes = level.objects("nodes", "node", max_nodes);
  Wiring wiring(read_names(nodes));
  Program program{.seed = static_cast<std::uint32_t>(seed)};
  for (Fields& fields : nodes) {
    const NodeKind* kind = read_kind(fields);
    if (kind == nullptr) break;
    Node node{.coverage = wiring.connect(fields, *kind)};
    for (const FieldSpec& spec : kind->fields) read_field(fields, spec, prefabs, node);
    if (!fields.ok()) break;
    if (const Result<> compiled = kind->compile(node, program); !compiled) fields.refuse(compiled.error().message);
    if (std::max(-program.height.low, program.height.high) > max_ground) {
      fields.refuse(format_text("the ground could pass the limit of {} m above or below 0", max_ground));
    }
    fields.finish();
  }
  return program;
}

}  // namespace talus::gen
