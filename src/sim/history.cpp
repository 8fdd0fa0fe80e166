#include "talus/sim/history.hpp"

#include <algorithm>
#include <deque>
#include <utility>

#include "sim/change_tracker.hpp"
#include "talus/sim/simulation.hpp"

namespace talus {
namespace {

// The new ids of bodies that came back, by their old ones.
using Renames = std::map<VolumeId, VolumeId>;

// All of one chunk. Systems hear of each write, so where a fluid's levels make many stamps, they go in as one.
void write_stamps(World& world, std::span<const Revision::Stamp> stamps) {
  constexpr std::size_t few = 3;
  std::vector<Placement> placements;
  for (const Revision::Stamp& stamp : stamps) {
    const Mask mask = mask_of_stamp(stamp);
    if (stamps.size() <= few) {
      world.write(terrain_id, stamp.chunk, mask, stamp.voxel);
    } else {
      mask.for_each([&](const IVec3& local) {
        placements.push_back({static_cast<std::uint16_t>(voxel_index(local)), stamp.voxel});
      });
    }
  }
  world.write(terrain_id, stamps.front().chunk, placements);
}

// Revisions to apply from the last to the first.
struct Trail {
  void add(WayBack way) {
    if (way.revision.empty()) return;
    bytes += way.bytes;
    voxels += way.voxels;
    loose += way.loose;
    revisions.push_back(std::move(way.revision));
  }

  void append(Trail later) {
    bytes += later.bytes;
    std::ranges::move(later.revisions, std::back_inserter(revisions));
  }

  void rename(const Renames& renames) {
    const auto update = [&](VolumeId& id) {
      if (const auto found = renames.find(id); found != renames.end()) id = found->second;
    };
    for (Revision& revision : revisions) {
      for (VolumeId& id : revision.removed) update(id);
      for (BodyRecord& body : revision.bodies) update(body.volume.id);
      for (JointRecord& joint : revision.joints) {
        for (JointRecord::End& end : joint.ends) update(end.volume);
      }
    }
  }

  std::vector<Revision> revisions;
  std::size_t bytes = 0;
  std::int64_t voxels = 0;
  std::int64_t loose = 0;
};

}  // namespace

// The trails form one chain: `tracker` leads back to the end of `recent`, that to the end of the last entry of `done`,
// and so on. The last of `undone` leads forward from where `recent` starts.
struct History::State {
  State(Simulation& owner, World& voxels) : simulation(owner), world(voxels) {}

  // The way back to the last call.
  WayBack cut() {
    publish();
    WayBack way = tracker ? tracker->way_back() : WayBack();
    tracker.emplace(world, simulation.physics());
    return way;
  }

  void publish() {
    const bool was_busy = std::exchange(busy, true);
    simulation.publish_changes();
    busy = was_busy;
  }

  Renames apply(const Revision& revision) {
    Physics& physics = simulation.physics();
    for (const VolumeId id : revision.removed) {
      if (world.volumes().contains(id)) TALUS_ASSERT(physics.remove_body(id));
    }
    for (auto first = revision.stamps.begin(), end = first; first != revision.stamps.end(); first = end) {
      while (end != revision.stamps.end() && end->chunk == first->chunk) ++end;
      write_stamps(world, {first, end});
    }
    Renames renames;
    for (const BodyRecord& body : revision.bodies) {
      if (const VolumeId id = physics.put_back(body); id != body.volume.id) renames[body.volume.id] = id;
    }
    for (JointRecord joint : revision.joints) {
      for (JointRecord::End& end : joint.ends) {
        if (const auto found = renames.find(end.volume); found != renames.end()) end.volume = found->second;
      }
      physics.put_back(joint);
    }
    publish();
    return renames;
  }

  // `later` is a trail that is yet to be followed.
  void follow(Trail trail, Trail* later, const Witness& witness) {
    while (!trail.revisions.empty()) {
      if (witness) witness(trail.revisions.back());
      const Renames renames = apply(trail.revisions.back());
      trail.revisions.pop_back();
      if (renames.empty()) continue;
      trail.rename(renames);
      if (later != nullptr) later->rename(renames);
      for (Trail& entry : done) entry.rename(renames);
      for (Trail& entry : undone) entry.rename(renames);
    }
  }

  // Follows the last entry of `from`, and puts its opposite on `to`.
  std::int64_t travel(std::deque<Trail>& from, std::deque<Trail>& to, const Witness& witness) {
    close_stroke();
    std::int64_t changed = 0;
    // An entry can come to nothing, such as a body that fell out of the world.
    while (changed == 0 && !from.empty()) {
      recent.add(cut());
      Trail entry = std::move(from.back());
      from.pop_back();
      if (&from == &done && undone.empty()) {
        entry.append(std::exchange(recent, {}));
      } else {
        // What happened since the last undo lies off the chain.
        follow(std::exchange(recent, {}), &entry, witness);
        tracker.emplace(world, simulation.physics());
      }
      follow(std::move(entry), nullptr, witness);
      Trail opposite;
      opposite.add(cut());
      changed = opposite.voxels != 0 ? opposite.voxels : opposite.loose;
      if (changed != 0) to.push_back(std::move(opposite));
    }
    trim();
    return changed;
  }

  void close_stroke() {
    if (!tracker || !std::exchange(in_stroke, false)) return;
    stroke.add(cut());
    if (stroke.revisions.empty()) return;
    if (!done.empty()) done.back().append(std::move(recent));
    recent = {};
    undone.clear();
    done.push_back(std::exchange(stroke, {}));
  }

  void open_stroke() {
    recent.add(cut());
    in_stroke = true;
  }

  std::size_t bytes() const {
    std::size_t total = recent.bytes + stroke.bytes + (tracker ? tracker->held_bytes() : 0);
    for (const Trail& entry : done) total += entry.bytes;
    for (const Trail& entry : undone) total += entry.bytes;
    return total;
  }

  void trim() {
    if (done.size() > max_entries) done.pop_front();
    for (std::size_t total = bytes(); total > budget && !(done.empty() && undone.empty());) {
      std::deque<Trail>& entries = done.empty() ? undone : done;
      total -= entries.front().bytes;
      entries.pop_front();
    }
    if (!done.empty() || !undone.empty()) return;
    recent = {};
    if (stroke.bytes > budget) {
      stroke = {};
      in_stroke = false;
    }
    if (!in_stroke) tracker.reset();
  }

  Simulation& simulation;
  World& world;
  std::size_t budget = default_budget;
  std::deque<Trail> done;
  std::deque<Trail> undone;
  Trail recent;
  Trail stroke;                          // Between `recent` and `tracker`, while one is open.
  std::optional<ChangeTracker> tracker;  // None while there is nothing to go back to.
  int depth = 0;
  bool in_stroke = false;
  bool busy = false;
};

History::History(Simulation& simulation, World& world) : state_(std::make_unique<State>(simulation, world)) {}

History::~History() = default;

void History::begin_stroke() {
  // An undo within a stroke ends it, and the next edit starts another.
  if ((state_->depth++ == 0 || !state_->in_stroke) && state_->budget > 0) state_->open_stroke();
}

void History::end_stroke() {
  TALUS_ASSERT(state_->depth > 0);
  if (--state_->depth == 0) state_->close_stroke();
  state_->trim();
}

std::int64_t History::undo(const Witness& witness) { return state_->travel(state_->done, state_->undone, witness); }

std::int64_t History::redo(const Witness& witness) { return state_->travel(state_->undone, state_->done, witness); }

Result<> History::apply(const Revision& revision) {
  const World& world = state_->world;
  bool fits = true;
  for (const Revision::Stamp& stamp : revision.stamps)
    fits = fits && world.palette().holds(stamp.voxel) && chunks_of(world.limits()).contains(stamp.chunk);
  for (const BodyRecord& body : revision.bodies) {
    body.volume.chunks->for_each([&](const IVec3&, const ChunkRef& chunk) {
      for (const Voxel voxel : chunk->entries()) fits = fits && world.palette().holds(voxel);
    });
  }
  if (!fits) return fail("the revision is of another world");
  state_->apply(revision);
  return {};
}

std::size_t History::undo_count() const { return state_->done.size(); }

std::size_t History::redo_count() const { return state_->undone.size(); }

std::size_t History::memory_bytes() const { return state_->bytes(); }

void History::set_budget(std::size_t bytes) {
  state_->budget = bytes;
  state_->trim();
}

void History::clear() {
  State& state = *state_;
  state.done.clear();
  state.undone.clear();
  state.stroke = {};
  state.in_stroke = false;
  state.trim();
}

void History::notice(std::span<const Change> changes) {
  State& state = *state_;
  if (!state.tracker) return;
  state.tracker->notice(changes);
  // Whole chunks are many times the size of their differences.
  if (state.busy || state.tracker->held_bytes() <= state.budget / 4) return;
  (state.in_stroke ? state.stroke : state.recent).add(state.cut());
  state.trim();
}

}  // namespace talus
