#pragma once

#include <unordered_map>

#include "scene/art.hpp"
#include "scene/moment.hpp"

namespace holdout {

/// Poses the hero, the enemies and their things as figures.
class Puppets {
 public:
  /// `elapsed` is the seconds since the last call. `cursor` is a voxel to frame.
  void pose(const Moment& moment, const Vec3& look, double elapsed, const std::optional<IVec3>& cursor,
            Figures& figures);

 private:
  struct Stage;

  /// Glides over a step that the feet take at once.
  DVec3 smoothed(const Stage& stage, ActorId id, DVec3 feet, bool grounded);
  void pose_hero(const Stage& stage);
  void pose_enemy(const Stage& stage, const Enemy& enemy, const Actor& actor);
  void pose_things(const Stage& stage);

  Art art_;
  std::unordered_map<ActorId, double> heights_;  // As last shown. The hero's id is 0.
  std::unordered_map<ActorId, double> earlier_heights_;
};

}  // namespace holdout
