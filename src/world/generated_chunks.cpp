#include "talus/world/generated_chunks.hpp"

#include <algorithm>
#include <mutex>
#include <unordered_map>

namespace talus {
namespace {

struct Key {
  IVec3 position;
  int lod;
  bool operator==(const Key&) const = default;
};

struct KeyHash {
  std::size_t operator()(const Key& key) const noexcept { return hash_cell(key.lod, key.position); }
};

// A memo that forgets entries which were not used between two sweeps.
template <class Value>
class Memo {
 public:
  // `make` runs unlocked, so two threads may both make a value; they are equal, and the first is kept.
  template <class Make>
  Value get(const Key& key, Make make) {
    {
      const std::scoped_lock lock(mutex_);
      if (const auto found = entries_.find(key); found != entries_.end()) {
        found->second.used = true;
        return found->second.value;
      }
    }
    Value value = make();
    const std::scoped_lock lock(mutex_);
    return entries_.try_emplace(key, Entry{std::move(value), true}).first->second.value;
  }

  void sweep(const IBox& kept) {
    const std::scoped_lock lock(mutex_);
    for (auto entry = entries_.begin(); entry != entries_.end();) {
      const bool used = std::exchange(entry->second.used, false);
      const bool stays = used || (entry->first.lod == 0 && kept.contains(entry->first.position));
      entry = stays ? std::next(entry) : entries_.erase(entry);
    }
  }

  std::vector<std::pair<Key, Value>> all() const {
    const std::scoped_lock lock(mutex_);
    std::vector<std::pair<Key, Value>> copies;
    copies.reserve(entries_.size());
    for (const auto& [key, entry] : entries_) copies.emplace_back(key, entry.value);
    return copies;
  }

  std::size_t size() const {
    const std::scoped_lock lock(mutex_);
    return entries_.size();
  }

  template <class Measure>
  std::size_t memory_bytes(Measure extra_bytes) const {
    const std::scoped_lock lock(mutex_);
    std::size_t bytes = entries_.size() * (sizeof(Key) + sizeof(Entry) + 2 * sizeof(void*));
    for (const auto& [key, entry] : entries_) bytes += extra_bytes(entry.value);
    return bytes;
  }

 private:
  struct Entry {
    Value value;
    bool used;
  };

  mutable std::mutex mutex_;
  std::unordered_map<Key, Entry, KeyHash> entries_;
};

}  // namespace

struct GeneratedChunks::Memory {
  Memo<ChunkRef> chunks;
  Memo<HeightBounds> columns;  // At y = 0.
};

GeneratedChunks::GeneratedChunks(std::shared_ptr<const Generator> generator)
    : generator_(std::move(generator)), memory_(std::make_unique<Memory>()) {}

GeneratedChunks::~GeneratedChunks() = default;

ChunkRef GeneratedChunks::chunk(const IVec3& position, int lod) {
  if (position.y * chunk_edge >= column({position.x, position.z}, lod).air_from) return Chunk::uniform(air);
  return memory_->chunks.get({position, lod}, [&] { return generator_->generate(position, lod); });
}

HeightBounds GeneratedChunks::column(const IVec2& chunk_xz, int lod) {
  return memory_->columns.get({{chunk_xz.x, 0, chunk_xz.y}, lod}, [&] { return generator_->column(chunk_xz, lod); });
}

void GeneratedChunks::trim(const IBox& kept) {
  memory_->chunks.sweep(kept);
  memory_->columns.sweep({{kept.min.x, 0, kept.min.z}, {kept.max.x, 1, kept.max.z}});
}

std::size_t GeneratedChunks::inherit(const GeneratedChunks& earlier,
                                     const std::function<bool(const IVec3&, int)>& is_stale) {
  std::size_t stale = 0;
  for (const auto& [key, chunk] : earlier.memory_->chunks.all()) {
    if (is_stale(key.position, key.lod)) {
      ++stale;
    } else {
      memory_->chunks.get(key, [&] { return chunk; });
    }
  }
  return stale;
}

std::size_t GeneratedChunks::size() const { return memory_->chunks.size(); }

std::size_t GeneratedChunks::memory_bytes() const {
  return memory_->chunks.memory_bytes([](const ChunkRef& chunk) { return chunk->memory_bytes(); }) +
         memory_->columns.memory_bytes([](const HeightBounds&) { return std::size_t{0}; });
}

}  // namespace talus
