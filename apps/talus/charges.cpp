#include "charges.hpp"

#include <algorithm>
#include <map>

namespace talus {
namespace {

constexpr std::size_t max_charges = 36;
// Of its radius: how far a blast is sure to reach through stone, and through metal, with its ragged edge.
constexpr double sure_reach = 0.66;
constexpr double sure_reach_in_metal = 0.52;

// One for each square of a grid that holds some of the layer, as wide as it needs to be.
std::vector<Charge> cover_layer(const VoxelModel& model, std::span<const ModelCell> layer, int pitch) {
  struct Patch {
    IBox box;
    bool has_metal = false;
  };
  std::map<std::pair<int, int>, Patch> patches;
  for (const ModelCell& cell : layer) {
    const IVec3 place = cell.place() - model.bounds.min;
    Patch& patch = patches[{place.x / pitch, place.z / pitch}];
    patch.box = patch.box.merged({place, place + 1});
    patch.has_metal |= model.swatches[cell.swatch()].material == "metal";
  }
  std::vector<Charge> charges;
  for (const auto& [square, patch] : patches) {
    const double needed = std::max(glm::length(DVec3(patch.box.size())), 0.8 * pitch) / 2;
    charges.push_back(
        {DVec3(patch.box.min + patch.box.max) / 2.0, needed / (patch.has_metal ? sure_reach_in_metal : sure_reach)});
  }
  return charges;
}

}  // namespace

int weakest_layer(const VoxelModel& model) {
  std::vector<double> counts(model.bounds.size().y);
  for (const ModelCell& cell : model.parts[0].cells) ++counts[cell.place().y - model.bounds.min.y];
  int best = 0;
  double best_score = 0;
  double above = 0;
  for (int y = std::ssize(counts) - 1; y >= 0; above += counts[y--]) {
    // Load alone would choose the foot of a thin spire, so what falls counts twice. A fall also needs some height.
    const double room = std::min(1.0, (y + 1) / (0.15 * static_cast<double>(counts.size())));
    const double score = counts[y] > 0 ? room * above * above / counts[y] : 0;
    if (score <= best_score) continue;
    best_score = score;
    best = y;
  }
  return best;
}

std::vector<Charge> plan_charges(const VoxelModel& model) {
  if (model.bounds.empty()) return {};
  const auto height = [](const ModelCell& cell) { return cell.place().y; };
  const auto layer =
      std::ranges::equal_range(model.parts[0].cells, model.bounds.min.y + weakest_layer(model), {}, height);
  for (int pitch = std::max(2, model.bounds.size().y / 5);; pitch += pitch / 8 + 1) {
    std::vector<Charge> charges = cover_layer(model, layer, pitch);
    if (charges.size() <= max_charges) return charges;
  }
}

}  // namespace talus
