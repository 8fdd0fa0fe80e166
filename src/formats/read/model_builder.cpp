#include "formats/read/model_builder.hpp"

#include <algorithm>

#include "formats/bytes.hpp"

namespace talus::formats {
namespace {

constexpr std::size_t max_block_name = 1024;  // With its state.

bool is_air(std::string_view block) {
  constexpr std::array<std::string_view, 5> names{"air", "cave_air", "void_air", "structure_void", "ignore"};
  const std::string_view name = without_state(block);
  return std::ranges::contains(names, name.starts_with("minecraft:") ? without_namespace(name) : name);
}

std::string unknown_blocks_warning(const std::map<std::string_view, std::size_t>& uses) {
  constexpr std::size_t named = 5;
  std::vector<std::pair<std::string_view, std::size_t>> commonest(uses.begin(), uses.end());
  std::ranges::stable_sort(commonest, std::greater(), [](const auto& entry) { return entry.second; });
  std::size_t voxels = 0;
  std::string names;
  for (std::size_t i = 0; i < commonest.size(); ++i) {
    voxels += commonest[i].second;
    if (i < named) names += (i > 0 ? ", " : "") + printable(commonest[i].first);
  }
  return format_text("{} unknown {} ({} voxels) got the fallback colour: {}{}", uses.size(),
                     uses.size() == 1 ? "block" : "blocks", voxels, names,
                     uses.size() > named ? format_text(" and {} more", uses.size() - named) : "");
}

}  // namespace

Result<IVec3> checked_sides(const WideVec3& size) {
  if (min_component(size) >= 0 && max_component(size) <= max_model_side) return IVec3(size);
  return fail("its size is {} × {} × {}, and a side must be from 0 to the limit of {}", size.x, size.y, size.z,
              max_model_side);
}

Result<IVec3> checked_grid(const WideVec3& size) {
  const Result<IVec3> sides = checked_sides(size);
  if (!sides || cell_count(*sides) <= 1 << 30) return sides;
  return fail("its size is {} × {} × {}, which is more than the limit of 2^30 cells", size.x, size.y, size.z);
}

Error too_many_voxels() { return fail("it has more than the limit of {} voxels", max_model_voxels).error(); }

ModelBuilder::ModelBuilder(std::string format, const Reading& reading) : reading_(reading) {
  file_.format = std::move(format);
  file_.model.parts.emplace_back();
}

Result<int> ModelBuilder::add_swatch(Swatch swatch) {
  if (file_.model.swatches.size() == max_model_swatches)
    return fail("it has more than the limit of {} colours or kinds of block", max_model_swatches);
  file_.model.swatches.push_back(std::move(swatch));
  return static_cast<int>(file_.model.swatches.size()) - 1;
}

Result<int> ModelBuilder::block(std::string_view name) {
  file_.model.cell_size = 1;
  if (is_air(name)) return no_swatch;
  if (name.empty() || name.size() > max_block_name)
    return fail("a block's name must have from 1 to {} letters, not {}", max_block_name, name.size());
  if (const auto known = blocks_.find(name); known != blocks_.end()) return known->second;
  const Result<int> added = add_swatch({.block = std::string(name)});
  if (added) blocks_.emplace(name, *added);
  return added;
}

Result<int> ModelBuilder::color(Swatch swatch) {
  reading_.rules.resolve_color(swatch);
  return add_swatch(std::move(swatch));
}

void ModelBuilder::begin_object(std::string_view name) {
  part_ = 0;
  if (name.empty()) return;
  file_.objects.push_back(printable(name));
  if (!reading_.options.objects) return;
  part_ = file_.model.parts.size();
  file_.model.parts.push_back({file_.objects.back()});
}

void ModelBuilder::report(std::int64_t done, std::int64_t total) const {
  if (reading_.options.progress)
    reading_.options.progress("reading", static_cast<double>(done) / static_cast<double>(total));
}

void ModelBuilder::resolve_blocks(const std::vector<std::size_t>& uses) {
  std::map<std::string_view, std::size_t> unknown;
  for (const auto& [name, index] : blocks_) {
    if (uses[index] > 0 && !reading_.rules.resolve_block(file_.model.swatches[index]))
      unknown[without_state(name)] += uses[index];
  }
  if (!unknown.empty()) file_.warnings.push_back(unknown_blocks_warning(unknown));
}

ModelFile ModelBuilder::finish() {
  VoxelModel& model = file_.model;
  std::vector<std::size_t> uses(model.swatches.size());
  IVec3 least(max_model_side);
  IVec3 most(-1);
  for (VoxelModel::Part& part : model.parts) {
    sort_cells(part.cells);
    for (const ModelCell& cell : part.cells) {
      ++uses[cell.swatch()];
      least = glm::min(least, cell.place());
      most = glm::max(most, cell.place());
    }
  }
  if (most.x >= 0) model.bounds = {least, most + 1};
  resolve_blocks(uses);
  return std::move(file_);
}

}  // namespace talus::formats
