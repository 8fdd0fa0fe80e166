#include "talus/sim/scenery.hpp"

#include <algorithm>

#include "talus/figure/box_model.hpp"

namespace talus {
namespace {

Result<> check_piece(const SceneryPiece& piece) {
  if (!(piece.scale >= 1e-4 && piece.scale <= 100)) return fail("the scale must be from 0.0001 to 100 m a unit");
  if (!(glm::length(piece.pose.position) < 2 * world_limit && std::abs(glm::length(piece.pose.rotation) - 1) < 1e-3F))
    return fail("scenery must be within the world, and its rotation a unit quaternion");
  for (const BoxModel::Part& part : piece.model->parts) {
    if (!std::ranges::all_of(part.boxes, [](const FigureBox& box) { return is_sound(box); }))
      return fail("a box has no volume, or is too far from its model's origin");
  }
  return {};
}

}  // namespace

Result<std::uint64_t> SceneryPieces::add(SceneryPiece piece) {
  TALUS_TRY(check_piece(piece));
  piece.id = ++last_id_;
  pieces_.push_back(std::move(piece));
  return last_id_;
}

Result<> SceneryPieces::remove(std::uint64_t id) {
  if (std::erase_if(pieces_, [&](const SceneryPiece& piece) { return piece.id == id; }) > 0) return {};
  return fail("there is no scenery {}", id);
}

void SceneryPieces::visit(StateVisitor& visitor) {
  if (visitor.blank()) pieces_.clear();
  visitor(last_id_);
  visitor.length(pieces_);
  for (SceneryPiece& piece : pieces_) {
    visitor(piece.id, piece.pose.position, piece.pose.rotation, piece.scale, piece.merged);
    // Snapshots share the model, so loading makes another. Any other visitor only reads.
    if (visitor.loading()) piece.model = std::make_shared<BoxModel>();
    auto& model = const_cast<BoxModel&>(*piece.model);
    visitor.length(model.parts);
    for (BoxModel::Part& part : model.parts) {
      visitor.text(part.name);
      visitor.length(part.boxes);
      if (!part.boxes.empty()) visitor.bytes(part.boxes.data(), std::span(part.boxes).size_bytes());
    }
    if (visitor.loading()) visitor.expect(check_piece(piece).has_value(), "a piece of scenery");
  }
}

}  // namespace talus
