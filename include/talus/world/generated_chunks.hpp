#pragma once

#include <functional>
#include <memory>

#include "talus/world/generator.hpp"

namespace talus {

/// A generator with a memory of what it made lately. What it remembers never affects an answer, so the simulation,
/// the streamer and a renderer share one, from any threads.
class GeneratedChunks {
 public:
  explicit GeneratedChunks(std::shared_ptr<const Generator> generator);
  ~GeneratedChunks();

  const Generator& generator() const { return *generator_; }

  /// Generates the chunk on the calling thread unless it is remembered or proved to be air.
  ChunkRef chunk(const IVec3& position, int lod = 0);
  HeightBounds column(const IVec2& chunk_xz, int lod = 0);

  /// Forgets what nobody asked for since the last call, except level 0 within `kept` (chunks).
  void trim(const IBox& kept);

  /// Takes over the chunks that `earlier` remembers, but for those that `is_stale(position, lod)`. Returns how many
  /// those are.
  std::size_t inherit(const GeneratedChunks& earlier, const std::function<bool(const IVec3&, int)>& is_stale);

  std::size_t size() const;
  std::size_t memory_bytes() const;

 private:
  struct Memory;
  std::shared_ptr<const Generator> generator_;
  std::unique_ptr<Memory> memory_;
};

}  // namespace talus
