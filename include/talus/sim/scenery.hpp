#pragma once

#include <memory>
#include <span>
#include <vector>

#include "talus/world/system.hpp"

namespace talus {

struct BoxModel;

struct SceneryPiece {
  std::uint64_t id = 0;
  std::shared_ptr<const BoxModel> model;
  Pose pose;            ///< Of the model's origin.
  double scale = 0.1;   ///< Metres a unit.
  bool merged = false;  ///< It is drawn with `merge_quads`.
};

/// Box models that stand in the world. They are saved and drawn, but nothing touches them.
class SceneryPieces final : public System {
 public:
  std::string_view name() const override { return "scenery"; }
  int version() const override { return 1; }
  void step() override {}
  void visit(StateVisitor& visitor) override;

  /// Gives it its id.
  Result<std::uint64_t> add(SceneryPiece piece);
  Result<> remove(std::uint64_t id);
  /// By ascending id.
  std::span<const SceneryPiece> all() const { return pieces_; }

 private:
  std::vector<SceneryPiece> pieces_;
  std::uint64_t last_id_ = 0;
};

}  // namespace talus
