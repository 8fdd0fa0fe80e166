#include "physics/collision/box_queue.hpp"

namespace talus {
namespace {

constexpr float least_shift_to_look_ahead = 0.375F;  // Voxels.
constexpr int max_steps_ahead = 4;

}  // namespace

void BoxQueue::clear() {
  pairs_.clear();
  sources_.clear();
}

void BoxQueue::add(const Box4& a, const Box4& b, const RelativeMotion& motion,
                   const std::array<const Collider::Part*, 2>& parts) {
  const Float4 centre_b = motion.place(b.centre);
  const Float4 shift = motion.shift_at(centre_b);
  const float slack = motion.margin_for(b.half);
  pairs_.emplace_back(a.half, b.half, centre_b - a.centre, shift, motion.basis, slack + length3(shift), slack,
                      BoxPair::any_axis);
  sources_.push_back({{a.centre, b.centre}, parts});
}

void BoxQueue::collide() {
  if (contacts_.size() < pairs_.size()) contacts_.resize(pairs_.size());
  collide_boxes(pairs_, contacts_.data());

  // Boxes that close corner first show each other no face until they meet, so they are looked at there.
  advanced_.clear();
  for (std::size_t index = 0; index < pairs_.size(); ++index) {
    if (advance(index)) advanced_.push_back(index);
  }
  for (int step = 1; !advanced_.empty(); ++step) {
    advanced_pairs_.clear();
    for (const std::size_t index : advanced_) advanced_pairs_.push_back(pairs_[index]);
    if (advanced_contacts_.size() < advanced_.size()) advanced_contacts_.resize(advanced_.size());
    collide_boxes(advanced_pairs_, advanced_contacts_.data());
    for (std::size_t i = 0; i < advanced_.size(); ++i) contacts_[advanced_[i]] = advanced_contacts_[i];
    std::erase_if(advanced_, [&](std::size_t index) { return step == max_steps_ahead || !advance(index); });
  }
}

// Moves B up to the plane that separates the boxes, and a little past it, if it gets there in this tick.
bool BoxQueue::advance(std::size_t index) {
  const BoxContact& contact = contacts_[index];
  BoxPair& pair = pairs_[index];
  if (contact.count > 0 || pair.margin - pair.slack < least_shift_to_look_ahead) return false;
  const float closing = -dot3(pair.shift, contact.axis);
  const float distance = contact.separation() + on_face;
  if (closing <= 0 || distance > closing * (1 - sources_[index].time)) return false;
  sources_[index].time += distance / closing;
  pair.between += pair.shift * (distance / closing);
  return true;
}

}  // namespace talus
