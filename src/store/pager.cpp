#include "talus/store/detail/pager.hpp"

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <cstdlib>

#include "store/archive.hpp"
#include "store/codec.hpp"
#include "talus/core/detail/serial_queue.hpp"

namespace talus {
namespace {

constexpr int updates_between_sweeps = 240;
constexpr std::size_t growth_between_sweeps = 256;  // Chunks.
// Edits that run this far ahead of the sweeps wait for them.
constexpr std::size_t most_growth = 2048;

// Numbered records. It is opened for the first, and lasts as long as any chunk that is in it.
class Scratch {
 public:
  std::optional<std::uint64_t> put(const std::string& value) {
    const std::scoped_lock lock(mutex_);
    if (!store_) store_ = open_scratch_store().value_or(nullptr);
    const std::uint64_t slot = take_slot();
    if (store_ && store_->put(std::to_string(slot), value)) return slot;
    release(slot);
    return std::nullopt;
  }

  Result<std::string> get(std::uint64_t slot) {
    const std::scoped_lock lock(mutex_);
    return store_->get(std::to_string(slot)).transform([](std::optional<std::string> value) {
      return std::move(value).value_or("");
    });
  }

  // The next record overwrites it, so whoever drops a chunk never waits for the disk.
  void release(std::uint64_t slot) {
    const std::scoped_lock lock(slots_mutex_);
    free_slots_.push_back(slot);
  }

 private:
  std::uint64_t take_slot() {
    const std::scoped_lock lock(slots_mutex_);
    if (free_slots_.empty()) return slot_count_++;
    const std::uint64_t slot = free_slots_.back();
    free_slots_.pop_back();
    return slot;
  }

  std::mutex mutex_;
  std::unique_ptr<KeyValueStore> store_;
  std::mutex slots_mutex_;
  std::vector<std::uint64_t> free_slots_;
  std::uint64_t slot_count_ = 0;
};

class PagedChunk {
 public:
  PagedChunk(std::shared_ptr<Scratch> scratch, std::uint64_t slot) : scratch_(std::move(scratch)), slot_(slot) {}
  ~PagedChunk() { scratch_->release(slot_); }
  PagedChunk(const PagedChunk&) = delete;
  PagedChunk& operator=(const PagedChunk&) = delete;

  EditedChunk::Contents read() const {
    EditedChunk::Contents contents;
    const Result<> read =
        scratch_->get(slot_)
            .and_then([](const std::string& value) { return unseal_record({}, value); })
            .and_then([&](const std::string& bytes) {
              return from_bytes(bytes, [&](StateVisitor& reader) { visit_edited_chunk(reader, contents, nullptr); });
            });
    if (read) return contents;
    // It is as if memory had failed. To go on without the chunk would spoil the next save.
    fmt::print(stderr, "talus: cannot read back an edited chunk from the scratch store: {}\n", read.error().message);
    std::abort();
  }

 private:
  std::shared_ptr<Scratch> scratch_;
  std::uint64_t slot_;
};

}  // namespace

struct Pager::State {
  // Returns whether the scratch store is taking chunks.
  bool page_out(const EditedChunk& chunk) const {
    bool taken = true;
    chunk.page_out([&](EditedChunk::Contents contents) -> EditedChunk::Loader {
      if (contents.chunk->is_uniform() && !contents.written) return {};
      const std::string bytes = to_bytes([&](StateVisitor& writer) { visit_edited_chunk(writer, contents, nullptr); });
      const std::optional<std::uint64_t> slot = scratch->put(seal_record({}, bytes));
      taken = slot.has_value();
      if (!taken) return {};
      return [paged = std::make_shared<const PagedChunk>(scratch, *slot)] { return paged->read(); };
    });
    return taken;
  }

  // A chunk goes when it has not been used from one sweep to the next.
  void sweep(const EditedChunks& edited, std::span<const IVec3> centres) const {
    bool working = true;
    edited.for_each([&](const IVec3& position, const EditedChunkRef& chunk) {
      const auto is_near = [&](const IVec3& centre) { return max_component(glm::abs(position - centre)) <= radius; };
      if (!working || stopping || !chunk->in_memory() || std::ranges::any_of(centres, is_near) || chunk->take_used())
        return;
      working = page_out(*chunk);
    });
  }

  std::shared_ptr<Scratch> scratch = std::make_shared<Scratch>();
  int updates_since_sweep = 0;
  std::size_t size_at_sweep = 0;
  std::atomic<bool> stopping = false;
  SerialQueue queue;
};

Pager::Pager() : state_(std::make_unique<State>()) {}

Pager::~Pager() { state_->stopping = true; }

void Pager::update(const World& world, std::span<const DVec3> centres) {
  State& state = *state_;
  const std::size_t size = world.edited_chunks().size();
  const std::size_t growth = size - std::min(size, state.size_at_sweep);
  if (size == 0 || (++state.updates_since_sweep < updates_between_sweeps && growth < growth_between_sweeps)) return;
  if (growth < most_growth && state.queue.pending() > 0) return;
  state.queue.wait();
  state.updates_since_sweep = 0;
  state.size_at_sweep = size;
  std::vector<IVec3> chunks;
  for (const DVec3& centre : centres) chunks.push_back(chunk_of(voxel_at(centre, world.voxel_size())));
  state.queue.post([&state, edited = world.share_edited_chunks(), chunks] { state.sweep(*edited, chunks); });
}

void Pager::wait() { state_->queue.wait(); }

void Pager::page_out(const EditedChunk& chunk) { state_->page_out(chunk); }

}  // namespace talus
