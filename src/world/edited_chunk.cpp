#include "talus/world/edited_chunk.hpp"

#include <utility>

namespace talus {

EditedChunk::Contents EditedChunk::contents() const {
  const std::scoped_lock lock(mutex_);
  if (!held_.chunk) held_ = loader_();
  used_ = true;
  return held_;
}

EditedChunk::Contents EditedChunk::peek() const {
  const std::scoped_lock lock(mutex_);
  return held_.chunk ? held_ : loader_();
}

bool EditedChunk::in_memory() const {
  const std::scoped_lock lock(mutex_);
  return held_.chunk != nullptr;
}

bool EditedChunk::take_used() const {
  const std::scoped_lock lock(mutex_);
  return std::exchange(used_, false);
}

void EditedChunk::page_out(const std::function<Loader(const Contents&)>& put_away) const {
  std::unique_lock lock(mutex_);
  if (!loader_) {
    // Readers do not wait for the disk.
    const Contents held = held_;
    lock.unlock();
    Loader loader = put_away(held);
    lock.lock();
    if (!loader_) loader_ = std::move(loader);
  }
  if (loader_) held_ = {};
}

}  // namespace talus
