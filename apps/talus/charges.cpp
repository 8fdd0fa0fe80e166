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

// In the fullest cubes of a coarse grid over the cells.
std::vector<Charge> break_up(const VoxelModel& model, std::span<const ModelCell> cells, int pitch) {
  constexpr std::size_t most = 10;
  struct Cube {
    DVec3 sum{0};
    double count = 0;
  };
  std::map<IVec3, Cube, CellOrder> grid;
  for (const ModelCell& cell : cells) {
    const IVec3 place = cell.place() - model.bounds.min;
    Cube& cube = grid[place / pitch];
    cube = {cube.sum + DVec3(place) + 0.5, cube.count + 1};
  }
  std::vector<Cube> cubes;
  cubes.reserve(grid.size());
  for (const auto& [place, cube] : grid) cubes.push_back(cube);
  std::ranges::stable_sort(cubes, std::greater(), &Cube::count);
  std::vector<Charge> charges;
  for (const Cube& cube : std::span(cubes).first(std::min(most, cubes.size() / 3)))
    charges.push_back({cube.sum / cube.count, 0.55 * pitch});
  return charges;
}

}  // namespace

std::array<std::vector<Charge>, 2> plan_charges(const VoxelModel& model) {
  if (model.bounds.empty()) return {};
  const std::vector<ModelCell>& cells = model.parts[0].cells;
  const IVec3 size = model.bounds.size();
  const auto height = [](const ModelCell& cell) { return cell.place().y; };
  const int cut = model.bounds.min.y + weakest_layer(model);
  const auto layer = std::ranges::equal_range(cells, cut, {}, height);
  int pitch = std::max(2, size.y / 5);
  while (cover_layer(model, layer, pitch).size() > max_charges) pitch += pitch / 8 + 1;
  if (size.y > std::max(size.x, size.z)) return {cover_layer(model, layer, pitch), {}};
  const auto above = std::ranges::lower_bound(cells, cut + size.y / 8 + 1, {}, height);
  return {cover_layer(model, layer, pitch),
          break_up(model, {above, cells.end()}, std::clamp(max_component(size) / 3, 4, std::max(size.y, 4)))};
}

}  // namespace talus
