#pragma once

#include <map>

#include "talus/core/detail/state_bytes.hpp"
#include "talus/sim/revision.hpp"
#include "talus/world/edited_chunk.hpp"

// The layouts that docs/saves.md specifies. Each function both writes and reads; what it has read is fit to use only if
// the visitor then has no problem. With a palette, it also checks that every voxel is in that.
namespace talus {

/// `visit` is called with a StateVisitor.
template <class Visit>
std::string to_bytes(const Visit& visit) {
  StateWriter writer;
  visit(writer);
  return writer.take();
}

template <class Visit>
Result<> from_bytes(std::string_view bytes, const Visit& visit) {
  StateReader reader(bytes);
  visit(reader);
  return reader.finish();
}

/// A list of keys and values; `visit_value` is called with each of the latter.
template <class Value, class Visit>
void visit_map(StateVisitor& visitor, std::map<std::string, Value>& map, const Visit& visit_value) {
  std::uint64_t size = map.size();
  visitor(size);
  auto next = map.begin();
  for (std::uint64_t i = 0; i < size && visitor.expect(true, {}); ++i) {
    std::string key = visitor.loading() ? std::string() : (next++)->first;
    visitor.text(key);
    visit_value(map[key]);
  }
}

/// Whether a chunk could be of some world's terrain.
bool is_possible_chunk(const IVec3& position);

void visit_edited_chunk(StateVisitor& visitor, EditedChunk::Contents& contents, const Palette* palette);
/// A body's voxels.
void visit_body_chunks(StateVisitor& visitor, std::shared_ptr<const ChunkMap>& chunks, const Palette* palette);
/// All of a volume but its chunks.
void visit_placing(StateVisitor& visitor, Volume& volume);
void visit_palette_entries(StateVisitor& visitor, std::vector<PaletteEntry>& entries);
void visit_revision(StateVisitor& visitor, Revision& revision);

}  // namespace talus
