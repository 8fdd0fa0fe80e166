#include "talus/world/chunk_map.hpp"

#include <algorithm>

#include "talus/world/edited_chunk.hpp"

namespace talus {
namespace {

IVec3 page_of(const IVec3& chunk) { return chunk >> 2; }

// Both pages and their entries are kept sorted by position.
template <class Items>
auto place_of(Items& items, const IVec3& position) {
  return std::partition_point(items.begin(), items.end(),
                              [&](const auto& item) { return CellOrder()(item.position, position); });
}

template <class Item>
const Item* find_item(const std::vector<Item>& items, const IVec3& position) {
  const auto place = place_of(items, position);
  return place != items.end() && place->position == position ? &*place : nullptr;
}

}  // namespace

template <class Ref>
const Ref* SparseChunks<Ref>::find(const IVec3& position) const {
  const Page* page = find_item(pages_, page_of(position));
  const Entry* entry = page != nullptr ? find_item(*page->entries, position) : nullptr;
  return entry != nullptr ? &entry->chunk : nullptr;
}

template <class Ref>
void SparseChunks<Ref>::set(const IVec3& position, Ref chunk) {
  auto page = place_of(pages_, page_of(position));
  if (page == pages_.end() || page->position != page_of(position)) page = pages_.insert(page, {page_of(position), {}});
  std::vector<Entry> entries = page->entries ? *page->entries : std::vector<Entry>();
  const auto place = place_of(entries, position);
  if (place != entries.end() && place->position == position) {
    place->chunk = std::move(chunk);
  } else {
    entries.insert(place, {position, std::move(chunk)});
    ++size_;
  }
  page->entries = std::make_shared<const std::vector<Entry>>(std::move(entries));
}

template <class Ref>
void SparseChunks<Ref>::erase(const IVec3& position) {
  if (find(position) == nullptr) return;
  const auto page = place_of(pages_, page_of(position));
  std::vector<Entry> entries = *page->entries;
  entries.erase(place_of(entries, position));
  --size_;
  if (entries.empty()) {
    pages_.erase(page);
  } else {
    page->entries = std::make_shared<const std::vector<Entry>>(std::move(entries));
  }
}

template <class Ref>
void SparseChunks<Ref>::for_each_difference(const SparseChunks& earlier,
                                            const std::function<void(const IVec3&)>& visit) const {
  const auto for_unshared_entries = [](const SparseChunks& map, const SparseChunks& other, const auto& visit_entry) {
    auto twin = other.pages_.begin();
    for (const Page& page : map.pages_) {
      while (twin != other.pages_.end() && CellOrder()(twin->position, page.position)) ++twin;
      const bool has_twin = twin != other.pages_.end() && twin->position == page.position;
      if (has_twin && twin->entries == page.entries) continue;
      std::size_t at = 0;
      for (const Entry& entry : *page.entries) {
        const std::span rivals = has_twin ? std::span(*twin->entries) : std::span<const Entry>();
        while (at < rivals.size() && CellOrder()(rivals[at].position, entry.position)) ++at;
        visit_entry(entry, at < rivals.size() && rivals[at].position == entry.position ? &rivals[at].chunk : nullptr);
      }
    }
  };
  for_unshared_entries(*this, earlier, [&](const Entry& entry, const Ref* before) {
    if (before == nullptr || *before != entry.chunk) visit(entry.position);
  });
  for_unshared_entries(earlier, *this, [&](const Entry& entry, const Ref* now) {
    if (now == nullptr) visit(entry.position);
  });
}

template class SparseChunks<ChunkRef>;
template class SparseChunks<EditedChunkRef>;

Voxel ChunkMap::voxel(const IVec3& position) const {
  const ChunkRef* chunk = find(chunk_of(position));
  return chunk != nullptr ? (*chunk)->at(within_chunk(position)) : air;
}

}  // namespace talus
