#include "gen/changes.hpp"

#include <algorithm>

namespace talus::gen {
namespace {

constexpr std::size_t max_changed_boxes = 4096;
constexpr std::int64_t max_changed_tiles = 256;  // Of props, for one box.

void hash_json(Hasher& hasher, const Json& json) {
  const Json* kind = json.find("kind");
  if (json.key == "note" || (kind != nullptr && (kind->text == "prefab" || kind->text == "place"))) return;
  hasher(json.type, json.number);
  hasher.text(json.key);
  hasher.text(json.text);
  for (const Json& item : json.items) hash_json(hasher, item);
  hasher(']');
}

std::uint64_t digest_of(const Op& op) {
  Hasher hasher;
  hasher(op.shape, op.mode, op.material, op.center, op.half, op.end, op.radius, op.end_radius, op.thickness, op.grain,
         op.blend, op.yaw, op.sizes, op.stamp != nullptr ? op.stamp->digest() : 0);
  return hasher.digest();
}

struct Trace {
  std::uint64_t digest;
  DBox box;
};

std::vector<Trace> placed_ops(const LevelData& level) {
  std::vector<Trace> traces;
  for (const Instance& placement : level.placements) {
    for (const Op& op : placement.model->ops) {
      const Op placed = op.transformed(placement.transform);
      traces.push_back({digest_of(placed), influence(placed).grown(placed.grain)});
    }
  }
  return traces;
}

// The boxes of what only one of the lists has, and of what both have in another order.
void add_differences(std::vector<Trace> a, std::vector<Trace> b, std::vector<DBox>& boxes) {
  const auto remove_unmatched = [&](std::vector<Trace>& own, std::vector<Trace> other) {
    std::ranges::sort(other, {}, &Trace::digest);
    std::erase_if(own, [&](const Trace& trace) {
      const bool is_unmatched = !std::ranges::binary_search(other, trace.digest, {}, &Trace::digest);
      if (is_unmatched) boxes.push_back(trace.box);
      return is_unmatched;
    });
  };
  remove_unmatched(a, b);
  remove_unmatched(b, a);
  for (std::size_t i = 0; i < std::max(a.size(), b.size()); ++i) {
    if (i < a.size() && i < b.size() && a[i].digest == b[i].digest) continue;
    for (const std::vector<Trace>* list : {&a, &b}) {
      if (i < list->size()) boxes.push_back((*list)[i].box);
    }
  }
}

std::vector<Trace> planted_props(const Population& population, const IVec3& tile) {
  std::vector<Trace> traces;
  const std::shared_ptr<const PropTile> props = population.layer.at(tile);
  for (const Prop& prop : *props) {
    Hasher hasher;
    hasher(prop.transform.position);
    Trace& trace = traces.emplace_back(hasher.digest());
    for (const Population::Look& look : population.looks)
      trace.box = trace.box.merged(population.model_of(look, prop).bounds(prop.transform).grown(max_grain));
  }
  return traces;
}

}  // namespace

std::uint64_t ground_digest(const LevelData& level, const Json& top) {
  Hasher hasher;
  for (const char* key : {"nodes", "sea"}) {
    if (const Json* json = top.find(key)) hash_json(hasher, *json);
  }
  hasher(level.entries);
  for (const Prefab* prefab : level.emitted_prefabs) {
    for (const Model& model : prefab->variants) {
      for (const Op& op : model.ops) hasher(digest_of(op));
    }
  }
  for (const Population& population : level.populations) {
    for (const Population::Look& look : population.looks) {
      for (const Model* model : look.models) {
        for (const Op& op : model->ops) hasher(digest_of(op));
      }
    }
  }
  return hasher.digest();
}

std::optional<std::vector<DBox>> changes_between(const LevelData& earlier, const LevelData& later, double voxel_size) {
  if (earlier.ground_digest != later.ground_digest) return std::nullopt;
  std::vector<DBox> moved;
  add_differences(placed_ops(earlier), placed_ops(later), moved);
  if (moved.size() > max_changed_boxes) return std::nullopt;
  // Props keep out of placements, so some may have come or gone.
  std::vector<DBox> boxes = moved;
  for (std::size_t i = 0; i < later.populations.size(); ++i) {
    std::vector<IVec3> tiles;
    for (const DBox& box : moved) {
      const IBox cells = later.populations[i].layer.grid().cells_in(box.grown(later.populations[i].obstacle_margin()));
      if (std::int64_t{cells.size().x} * cells.size().z > max_changed_tiles) return std::nullopt;
      for_each_cell(cells, [&](const IVec3& tile) { tiles.push_back(tile); });
    }
    std::ranges::sort(tiles, CellOrder());
    tiles.erase(std::ranges::unique(tiles).begin(), tiles.end());
    for (const IVec3& tile : tiles)
      add_differences(planted_props(earlier.populations[i], tile), planted_props(later.populations[i], tile), boxes);
  }
  for (DBox& box : boxes) box = box.grown(spill(voxel_size) - max_grain);
  return boxes.size() > max_changed_boxes ? std::nullopt : std::optional(boxes);
}

}  // namespace talus::gen
