#pragma once

#include "gen/model.hpp"
#include "talus/gen/schema.hpp"

namespace talus::gen {

inline constexpr double max_prefab_extent = 10'000;  ///< Metres from its origin.

/// The key `ops`, which is optional.
Field ops_field();
/// `yaw_deg`, `scale` and `variant`, which an op that is a prefab shares with a placement.
std::vector<Field> pose_fields();
Transform read_pose(const Value& owner, const DVec3& position);

/// An op of any shape but `prefab`.
Op read_solid(const Value& given);
/// The ops of an op that is a prefab.
std::vector<Op> read_part(const Value& given, const Model& model);

}  // namespace talus::gen
