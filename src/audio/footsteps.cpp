#include "audio/footsteps.hpp"

#include <algorithm>
#include <utility>

namespace talus {
namespace {

constexpr double stride_length = 1.5;  // Metres, as is the next.
constexpr double stroke_length = 2.2;
constexpr double walking_pace = 4.3;  // m/s, as is the next.
constexpr double heard_fall = 2.5;
constexpr double most_steps_a_second = 5;

// The player may stand on something with no more than a corner.
const Timbre* ground_under(const Snapshot& world, const DVec3& feet) {
  if (material_in(world, feet + DVec3(0, 0.08, 0), false).fluid) return &timbre_named("water");
  constexpr double out = 0.29;
  for (const DVec2& offset : {DVec2(0), DVec2(out, out), DVec2(out, -out), DVec2(-out, out), DVec2(-out, -out)}) {
    const DVec3 under = feet + DVec3(offset.x, -world.voxel_size / 2, offset.y);
    const Material& material = material_in(world, under, true);
    if (material.solid) return &timbre_of(material);
  }
  return &timbre_named("soil");
}

}  // namespace

const Material& material_in(const Snapshot& world, const DVec3& point, bool bodies_too) {
  const IVec3 cell = voxel_at(point, world.voxel_size);
  const EditedChunkRef* edited = world.edited->find(chunk_of(cell));
  const ChunkRef chunk = edited != nullptr ? (*edited)->chunk() : world.generated->chunk(chunk_of(cell));
  Voxel voxel = chunk->at(within_chunk(cell));
  for (const BodySnapshot& body : world.bodies) {
    if (!bodies_too || is_solid(voxel)) break;
    const IVec3 local = voxel_at(body.volume.pose.to_local(point), world.voxel_size);
    if (!body.volume.bounds.contains(local)) continue;
    if (const ChunkRef* held = body.volume.chunks->find(chunk_of(local))) voxel = (*held)->at(within_chunk(local));
  }
  return world.palette->material(voxel);
}

std::optional<Footsteps::Step> Footsteps::follow(const Snapshot& world, double seconds) {
  if (!world.player || world.player->flying) {
    *this = {};
    return std::nullopt;
  }
  const PlayerState& player = *world.player;
  if (!player.grounded && !player.swimming) {
    fall_speed_ = -player.velocity.y;
    return std::nullopt;
  }
  const double landing = std::exchange(fall_speed_, 0);
  const double pace = glm::length(DVec2(player.velocity.x, player.velocity.z));
  stride_ += seconds * std::min(pace / (player.swimming ? stroke_length : stride_length), most_steps_a_second);
  // From rest, the first step comes soon.
  if (pace < 0.3) stride_ = 0.7;
  if (stride_ < 1 && landing < heard_fall) return std::nullopt;
  stride_ = landing < heard_fall ? std::min(stride_ - 1, 0.5) : 0;
  const double force =
      landing < heard_fall ? std::min(0.4 + 0.6 * pace / walking_pace, 1.5) : std::min(landing / 3, 4.0);
  return Step{player.swimming ? &timbre_named("water") : ground_under(world, player.position),
              static_cast<float>(force)};
}

}  // namespace talus
