#include "render/lamp_clusters.hpp"

#include <algorithm>

#include "render/shaders.hpp"

namespace talus {
namespace {

constexpr int cuts = layout::lamp_cuts;

int slice_at(float ahead) {
  return static_cast<int>(std::min(std::log2(std::max(ahead, 1.0F)) * layout::lamp_slices_a_doubling, cuts - 1.0F));
}

// Whether a sphere meets the wedge between two slopes, each a distance aside for a metre ahead.
bool meets_wedge(const Vec2& centre, float radius, float low, float high) {
  return centre.x - low * centre.y > -radius * std::hypot(1.0F, low) &&
         high * centre.y - centre.x > -radius * std::hypot(1.0F, high);
}

}  // namespace

void LampClusters::update(std::span<const Lamp> lamps, const DVec3& eye, const Lens& lens) {
  records_.clear();
  for (const Lamp& lamp : lamps) {
    const DVec3 position = lamp.at - eye;
    if (lamp.reach > 0 && lens.may_see(DBox{position, position}.grown(lamp.reach)))
      records_.push_back({position, lamp.reach, lamp.color, lamp.radius});
  }
  // Columns, rows, slices, and last the whole depth.
  std::vector<std::uint32_t> masks(std::size_t{3 * cuts + 1} * words());
  for (std::size_t index = 0; index < records_.size(); ++index) {
    const auto add_to = [&](std::size_t mask) { masks[mask * words() + index / 32] |= 1U << index % 32; };
    const Vec3 seen = records_[index].position * lens.axes;
    const float reach = records_[index].reach;
    for (int cut = 0; cut < cuts; ++cut) {
      const Vec2 low = lens.reach * (2.0F * static_cast<float>(cut) / cuts - 1);
      const Vec2 high = low + lens.reach * (2.0F / cuts);
      if (meets_wedge({seen.x, seen.z}, reach, low.x, high.x)) add_to(cut);
      if (meets_wedge({-seen.y, seen.z}, reach, low.y, high.y)) add_to(cuts + cut);
    }
    for (int slice = slice_at(seen.z - reach); slice <= slice_at(seen.z + reach); ++slice) add_to(2 * cuts + slice);
    add_to(std::size_t{3} * cuts);
  }
  upload_all(device_, lamps_, records_);
  upload_all(device_, masks_, masks);
}

}  // namespace talus
