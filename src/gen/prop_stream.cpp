#include "talus/gen/prop_stream.hpp"

#include <algorithm>
#include <cmath>

namespace talus::gen {

PropStream::PropStream(std::shared_ptr<const Level> level, int prop_class, double radius)
    : level_(std::move(level)), class_(prop_class) {
  TALUS_ASSERT(prop_class >= 0 && prop_class < std::ssize(level_->prop_classes()));
  const PropClass& chosen = level_->prop_classes()[prop_class];
  tile_ = chosen.tile;
  radius_ = (radius > 0 ? radius : chosen.radius) / tile_;
}

PropStream::Changes PropStream::update(const DVec3& centre, std::size_t max_tiles) {
  Changes changes;
  const IVec2 here(glm::floor(DVec2(centre.x, centre.z) / tile_));
  const auto distance = [&](const IVec2& tile) { return glm::length(DVec2(tile - here)); };
  if (std::exchange(centre_, here) != here) {
    std::erase_if(present_, [&](const auto& entry) {
      const bool leaves = distance(entry.second.position) > radius_ + 1;
      if (leaves) changes.left.push_back(entry.second);
      return leaves;
    });
    waiting_.clear();
    const int reach = static_cast<int>(radius_);
    for (int z = here.y - reach; z <= here.y + reach; ++z) {
      for (int x = here.x - reach; x <= here.x + reach; ++x) {
        if (distance({x, z}) <= radius_ && !present_.contains({x, z})) waiting_.emplace_back(x, z);
      }
    }
    std::ranges::stable_sort(waiting_, std::greater(), distance);
  }
  for (; !waiting_.empty() && changes.entered.size() < max_tiles; waiting_.pop_back()) {
    const IVec2 tile = waiting_.back();
    present_[{tile.x, tile.y}] = changes.entered.emplace_back(tile, level_->props(class_, tile));
  }
  return changes;
}

}  // namespace talus::gen
