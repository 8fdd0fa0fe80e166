// The members of Simulation that walk over all its state.
#include <algorithm>
#include <utility>

#include "talus/core/detail/state_bytes.hpp"
#include "talus/sim/history.hpp"
#include "talus/sim/simulation.hpp"

namespace talus {
namespace {

// Fields are small, and the hasher is several times faster on blocks.
class StateHasher final : public StateVisitor {
 public:
  explicit StateHasher(Hasher& hasher) : hasher_(hasher) {}

  void bytes(void* data, std::size_t size) override {
    if (size > block_.size() - used_) flush();
    if (size > block_.size()) return hasher_.bytes(data, size);
    std::copy_n(static_cast<const char*>(data), size, block_.data() + used_);
    used_ += size;
  }

  void flush() { hasher_.bytes(block_.data(), std::exchange(used_, 0)); }

 private:
  Hasher& hasher_;
  std::array<char, 4096> block_{};
  std::size_t used_ = 0;
};

SystemState save_system(System& system) {
  StateWriter cache;
  StateWriter lasting(&cache);
  system.visit(lasting);
  return {std::string(system.name()), system.version(), lasting.take(),
          system.cache_version(),     cache.take(),     lasting.spoilt() || cache.spoilt()};
}

// `state` may be null.
Result<> load_system(System& system, const SystemState* state) {
  using Bytes = std::optional<std::string_view>;
  if (state != nullptr && state->version > system.version()) {
    return fail("the state of \"{}\" is of version {}, which is newer than this program's {}", system.name(),
                state->version, system.version());
  }
  const bool cached = state != nullptr && state->cache && state->cache_version == system.cache_version();
  StateReader cache(cached ? Bytes(*state->cache) : std::nullopt);
  StateReader lasting(state != nullptr ? Bytes(state->lasting) : std::nullopt,
                      state != nullptr ? state->version : system.version(), &cache);
  system.visit(lasting);
  if (const Result<> read = lasting.finish(); !read)
    return fail("the state of \"{}\" is damaged: {}", system.name(), read.error().message);
  return {};
}

}  // namespace

void Simulation::hash(Hasher& hasher) {
  publish_changes();
  hasher(tick_);
  StateHasher visitor(hasher);
  for (System* system : systems_) {
    // Two ways to the same world have one hash, whatever they have yet to report.
    if (system == pending_.get()) continue;
    hasher.text(system->name());
    system->visit(visitor);
    visitor.flush();
  }
  world_.hash(hasher);
}

Checkpoint Simulation::checkpoint() {
  publish_changes();
  Checkpoint checkpoint{world_.state(), tick_};
  for (System* system : systems_) checkpoint.systems.push_back(save_system(*system));
  return checkpoint;
}

Result<> Simulation::restore(const Checkpoint& checkpoint) {
  const Checkpoint before = this->checkpoint();
  if (Result<> loaded = load(checkpoint); !loaded) {
    TALUS_ASSERT(load(before));
    return loaded;
  }
  explosions_felt_ = events_.explosions.size();
  history_->clear();
  return {};
}

Result<> Simulation::load(const Checkpoint& checkpoint) {
  world_.restore(checkpoint.world);
  tick_ = checkpoint.tick;
  for (System* system : systems_) {
    const auto state = std::ranges::find(checkpoint.systems, system->name(), &SystemState::name);
    TALUS_TRY(load_system(*system, state != checkpoint.systems.end() ? &*state : nullptr));
  }
  return {};
}

}  // namespace talus
