#include "status_log.hpp"

#include <algorithm>

namespace talus {
namespace {

constexpr double interval_seconds = 0.1;

std::int64_t voxels_in(const BodySnapshot& body) {
  std::int64_t voxels = 0;
  body.volume.chunks->for_each([&](const IVec3&, const ChunkRef& chunk) { voxels += chunk->count(); });
  return voxels;
}

Message status_of(const PlayerState& player) {
  return Message()
      .add("position", player.position)
      .add("velocity", player.velocity)
      .add("grounded", player.grounded)
      .add("flying", player.flying)
      .add("swimming", player.swimming);
}

Message status_of(const BodySnapshot& body) {
  return Message()
      .add("id", body.volume.id)
      .add("voxels", voxels_in(body))
      .add("position", body.volume.pose.to_world(body.local_centre))
      .add("up", body.volume.pose.basis()[1])
      .add("asleep", body.asleep);
}

Message status_of(const Settings& settings) {
  Message all;
  for (const Settings::Entry& entry : settings.all()) {
    std::visit([&](const auto& value) { all.add(entry.definition.name, value); }, entry.value);
  }
  return all;
}

}  // namespace

void StatusLog::update(ClientFrame& frame) {
  ++frames_;
  if (frame.time < written_at_ + interval_seconds) return;
  const Snapshot& world = *frame.snapshot;
  count_terrain_changes(world);
  const double period = frame.time - std::exchange(written_at_, frame.time);
  Message line;
  line.add("time", static_cast<float>(frame.time))
      .add("fps", static_cast<float>(std::exchange(frames_, 0) / period))
      .add("gpu_ms", static_cast<float>(frame.stats.gpu_ms))
      .add("tick", world.tick)
      .add("tick_ms", static_cast<float>(world.tick_ms))
      .add("window", frame.size)
      .add("devices_lost", frame.stats.devices_lost)
      .add("pending", frame.stats.pending_jobs)
      .add("horizon", frame.stats.terrain.has_horizon)
      .add("pool_full", frame.stats.pool_full)
      .append(more_());
  if (world.player) line.append(status_of(*world.player));
  line.add("terrain_change", terrain_change_)
      .add("active_cells", world.activity.active_cells)
      .add("burning", world.activity.burning)
      .add("fluid_quads", frame.stats.fluid_quads_drawn)
      .add("particles", frame.stats.particles_drawn)
      .add("bodies", world.bodies.size())
      .add("awake", std::ranges::count(world.bodies, false, &BodySnapshot::asleep));
  if (!world.bodies.empty()) line.add("largest", status_of(*std::ranges::max_element(world.bodies, {}, voxels_in)));
  line.add("settings", status_of(*world.settings));
  std::fputs((line.json() + '\n').c_str(), &file_);
  std::fflush(&file_);
}

void StatusLog::count_terrain_changes(const Snapshot& world) {
  world.edited->for_each_difference(counted_, [&](const IVec3& position) {
    const auto count_in = [&](const EditedChunks& edits) {
      const EditedChunkRef* edited = edits.find(position);
      return (edited != nullptr ? (*edited)->peek().chunk : world.generated->chunk(position))->solid().count();
    };
    terrain_change_ += count_in(*world.edited) - count_in(counted_);
  });
  counted_ = *world.edited;
}

}  // namespace talus
