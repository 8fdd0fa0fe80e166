#include "render/figure_store.hpp"

#include <algorithm>
#include <bit>

namespace talus {
namespace {

constexpr std::size_t least_figure_bytes = std::size_t{1} << 21;
constexpr std::size_t most_figure_bytes = std::size_t{1} << 27;  // What every adapter can bind.

static_assert(sizeof(FigureQuad) == 32, "figures.wgsl reads it as eight words");

struct FigureData {
  std::shared_ptr<const void> owner;
  std::span<const std::byte> bytes;
  std::span<const FigureQuad> quads;
};

std::map<const void*, FigureData> data_of(const Figures& figures) {
  std::map<const void*, FigureData> all;
  const auto add_quads = [&](const auto& owner, std::span<const FigureQuad> quads) {
    if (!quads.empty() && !all.contains(quads.data())) all[quads.data()] = {owner, std::as_bytes(quads), quads};
  };
  const auto add_texels = [&](const std::shared_ptr<const Cutout>& picture) {
    if (picture) all.try_emplace(picture->texels.data(), picture, std::as_bytes(std::span(picture->texels)));
  };
  for (const Figures::Part& part : figures.parts) add_quads(part.quads, *part.quads);
  for (const Figures::Card& card : figures.cards) {
    add_quads(card.picture, card.picture->silhouette);
    add_texels(card.picture);
  }
  for (const Figures::Skin& skin : figures.skins) add_texels(skin.decal);
  return all;
}

DBox bounds_of_quads(std::span<const FigureQuad> quads) {
  DBox bounds;
  for (const FigureQuad& quad : quads) {
    DBox own{quad.corner, quad.corner};
    own.max[quad.u()] += quad.size.x;
    own.max[quad.v()] += quad.size.y;
    bounds = bounds.merged(own.grown(1e-3));
  }
  return bounds;
}

}  // namespace

void FigureStore::prepare(const Figures& figures) {
  const std::map<const void*, FigureData> wanted = data_of(figures);
  std::size_t all_bytes = 0;
  std::size_t new_bytes = 0;
  for (const auto& [address, data] : wanted) {
    all_bytes += data.bytes.size();
    new_bytes += held_.contains(address) ? 0 : data.bytes.size();
  }
  const bool hopeless = all_bytes > most_figure_bytes && words_.size() == most_figure_bytes;
  if (words_.size() == 0 || (used_bytes_ + new_bytes > words_.size() && !hopeless)) {
    // It grows each time, since the frames of an animation are never all in use at once.
    const std::size_t bytes = std::max(std::bit_ceil(all_bytes), 2 * words_.size());
    words_ = {device_, std::clamp(bytes, least_figure_bytes, most_figure_bytes), gpu::Buffer::storage};
    held_.clear();
    used_bytes_ = 0;
  }
  for (const auto& [address, data] : wanted) {
    if (held_.contains(address) || used_bytes_ + data.bytes.size() > words_.size()) continue;
    words_.write_bytes(used_bytes_, data.bytes);
    held_[address] = {{static_cast<std::uint32_t>(used_bytes_ / 4), bounds_of_quads(data.quads)}, data.owner};
    used_bytes_ += data.bytes.size();
  }
}

const FigureStore::Place* FigureStore::find(const void* data) const {
  const auto found = held_.find(data);
  return found != held_.end() ? &found->second.place : nullptr;
}

}  // namespace talus
