#include "talus/world/chunk.hpp"

#include <algorithm>
#include <unordered_map>

#include "talus/world/components.hpp"
#include "world/chunk_kernels.hpp"

namespace talus {
namespace {

int planes_for(std::size_t entries) { return entries <= 1 ? 0 : std::bit_width(entries - 1); }

std::size_t index_in(std::span<const Voxel> entries, Voxel voxel) {
  return std::ranges::find(entries, voxel) - entries.begin();
}

// Makes a chunk of a filled mask and its planes, as a uniform one if it is.
ChunkRef assemble(std::vector<Voxel> entries, std::vector<Mask> masks, bool solid_is_last = false) {
  const int count = masks[0].count();
  if (count == 0) return Chunk::uniform(air);
  if (count == chunk_volume) {
    std::size_t entry = 0;
    bool uniform = true;
    for (std::size_t plane = 1; plane + (solid_is_last ? 1 : 0) < masks.size() && uniform; ++plane) {
      const bool set = masks[plane].rows[0] != 0;
      uniform = masks[plane] == (set ? Mask::all() : Mask::none());
      entry |= std::size_t{set} << (plane - 1);
    }
    if (uniform) return Chunk::uniform(entries[entry]);
  }
  return std::make_shared<const Chunk>(std::move(entries), std::move(masks), count, solid_is_last);
}

std::vector<Mask> copy_masks(const Chunk& chunk) {
  std::vector<Mask> masks;
  masks.reserve(1 + chunk.planes().size());
  masks.push_back(chunk.filled());
  masks.insert(masks.end(), chunk.planes().begin(), chunk.planes().end());
  return masks;
}

// The place for a voxel that is new to the chunk: a spare index, else one that nothing outside `replaced` uses, so
// that repainting for ever does not add planes for ever.
std::size_t free_entry(const Chunk& chunk, const Mask& replaced) {
  const std::size_t size = chunk.entries().size();
  if (planes_for(size + 1) == planes_for(size)) return size;
  for (std::size_t entry = 0; entry < size; ++entry) {
    if (!chunk.mask_of_entry(entry).remove(replaced).any()) return entry;
  }
  return size;
}

// Finds a chunk's entries by voxel, with a memory of the last few.
class EntryFinder {
 public:
  explicit EntryFinder(const std::vector<Voxel>& entries) : entries_(entries) {}

  // The number of entries if it is not among them.
  std::size_t operator()(Voxel voxel) {
    std::uint16_t& guess = guesses_[voxel % guesses_.size()];
    if (guess >= entries_.size() || entries_[guess] != voxel) guess = index_in(entries_, voxel);
    return guess;
  }

 private:
  const std::vector<Voxel>& entries_;
  std::array<std::uint16_t, 256> guesses_{};
};

// The chunk's entries and those that are placed, which take over unused ones rather than add a plane.
std::vector<Voxel> entries_with(const Chunk& chunk, std::span<const Placement> placements) {
  const std::size_t known = chunk.entries().size();
  std::vector<Voxel> entries(chunk.entries().begin(), chunk.entries().end());
  std::vector<bool> placed(known);
  EntryFinder find(entries);
  for (const Placement& placement : placements) {
    if (placement.voxel == air) continue;
    const std::size_t entry = find(placement.voxel);
    if (entry == entries.size()) entries.push_back(placement.voxel);
    if (entry < known) placed[entry] = true;
  }
  for (std::size_t entry = 0; entry < known && planes_for(entries.size()) > planes_for(known); ++entry) {
    if (placed[entry] || chunk.mask_of_entry(entry).any()) continue;
    entries[entry] = entries.back();
    entries.pop_back();
  }
  return entries;
}

}  // namespace

Chunk::Chunk(std::vector<Voxel> entries, std::vector<Mask> masks, int count, bool solid_is_last)
    : entries_(std::move(entries)), masks_(std::move(masks)), count_(count) {
  const bool all_solid = std::ranges::all_of(entries_, is_solid);
  if (masks_.empty()) {
    filled_ = empty() ? &Mask::none() : &Mask::all();
    solid_ = all_solid ? filled_ : &Mask::none();
    return;
  }
  const std::size_t plane_count = masks_.size() - (solid_is_last ? 2 : 1);
  if (!all_solid && !solid_is_last) {
    masks_.reserve(masks_.size() + 1);
    masks_.push_back(masks_.front());
  }
  filled_ = masks_.data();
  planes_ = {masks_.data() + 1, plane_count};
  solid_ = all_solid ? filled_ : &masks_.back();
  for (std::size_t entry = 0; entry < entries_.size() && !solid_is_last; ++entry) {
    if (!is_solid(entries_[entry])) masks_.back().remove(mask_of_entry(entry));
  }
}

Chunk::~Chunk() = default;

ChunkRef Chunk::uniform(Voxel voxel) {
  if (voxel != air) return std::make_shared<const Chunk>(std::vector{voxel}, std::vector<Mask>(), chunk_volume);
  // Most of a world is air: a reference that owns nothing spares every thread a shared counter.
  static const Chunk nothing({}, {}, 0);
  return {ChunkRef(), &nothing};
}

ChunkRef Chunk::from_indices(std::span<const std::uint8_t, chunk_volume> indices, std::span<const Voxel> table) {
  const std::array<bool, 256> used = find_used_indices(indices.data());
  std::vector<Voxel> entries;
  std::array<std::uint16_t, 256> codes{};  // Bit 0 says filled; the entry's index is above it.
  bool has_air = false;
  int table_size = 0;
  for (std::size_t i = 0; i < used.size(); ++i) {
    if (!used[i]) continue;
    TALUS_ASSERT(i < table.size());
    table_size = static_cast<int>(i) + 1;
    has_air |= table[i] == air;
    if (table[i] == air) continue;
    const std::size_t entry = index_in(entries, table[i]);
    if (entry == entries.size()) entries.push_back(table[i]);
    codes[i] = static_cast<std::uint16_t>(entry << 1 | 1);
  }
  if (entries.empty()) return uniform(air);
  if (entries.size() == 1 && !has_air) return uniform(entries[0]);
  std::vector<Mask> masks(1 + planes_for(entries.size()));
  pack_bit_planes(indices.data(), codes, table_size, masks.data(), static_cast<int>(masks.size()));
  const int count = masks[0].count();
  return std::make_shared<const Chunk>(std::move(entries), std::move(masks), count);
}

ChunkRef Chunk::from_voxels(std::span<const Voxel, chunk_volume> voxels) {
  std::vector<Voxel> entries;
  std::unordered_map<Voxel, std::size_t> entry_of;
  std::vector<Mask> masks(1);
  for (int first = 0, last = 0; first < chunk_volume; first = last) {
    const Voxel voxel = voxels[first];
    const int row = first / chunk_edge;
    for (last = first + 1; last < (row + 1) * chunk_edge && voxels[last] == voxel;) ++last;
    if (voxel == air) continue;
    const auto [known, is_new] = entry_of.try_emplace(voxel, entries.size());
    if (is_new) {
      entries.push_back(voxel);
      masks.resize(1 + planes_for(entries.size()));
    }
    const std::uint32_t run = row_bits(first - row * chunk_edge, last - row * chunk_edge);
    for (std::size_t code = known->second << 1 | 1; code != 0; code &= code - 1) {
      masks[std::countr_zero(code)].rows[row] |= run;
    }
  }
  masks.shrink_to_fit();
  return assemble(std::move(entries), std::move(masks));
}

Voxel Chunk::at(const IVec3& local) const {
  if (!filled_->test(local)) return air;
  std::size_t entry = 0;
  for (std::size_t plane = 0; plane < planes_.size(); ++plane)
    entry |= std::size_t{planes_[plane].test(local)} << plane;
  return entries_[entry];
}

Mask Chunk::mask_of_entry(std::size_t entry) const {
  Mask mask = *filled_;
  for (std::size_t plane = 0; plane < planes_.size(); ++plane) {
    if (((entry >> plane) & 1) != 0) {
      mask &= planes_[plane];
    } else {
      mask.remove(planes_[plane]);
    }
  }
  return mask;
}

Mask Chunk::mask_of(Voxel voxel) const {
  if (voxel == air) return Mask(Mask::all()).remove(*filled_);
  const std::size_t entry = index_in(entries_, voxel);
  return entry < entries_.size() ? mask_of_entry(entry) : Mask::none();
}

ChunkRef Chunk::painted(const Mask& where, Voxel voxel) const {
  if (where == Mask::all()) return uniform(voxel);
  std::vector<Voxel> entries = entries_;
  std::vector<Mask> masks = copy_masks(*this);
  std::size_t code = 0;
  if (voxel != air) {
    std::size_t entry = index_in(entries, voxel);
    if (entry == entries.size()) entry = free_entry(*this, where);
    entries.resize(std::max(entries.size(), entry + 1));
    entries[entry] = voxel;
    masks.reserve(1 + planes_for(entries.size()));
    masks.resize(1 + planes_for(entries.size()));
    code = entry << 1 | 1;
  }
  for (std::size_t bit = 0; bit < masks.size(); ++bit) {
    if (((code >> bit) & 1) != 0) {
      masks[bit] |= where;
    } else {
      masks[bit].remove(where);
    }
  }
  return assemble(std::move(entries), std::move(masks));
}

ChunkRef Chunk::with(std::span<const Placement> placements) const {
  std::vector<Voxel> entries = entries_with(*this, placements);
  const int plane_count = planes_for(entries.size());
  const bool has_passable = !std::ranges::all_of(entries, is_solid);
  std::vector<Mask> masks;
  masks.reserve(1 + plane_count + (has_passable ? 1 : 0));
  masks.push_back(*filled_);
  masks.insert(masks.end(), planes_.begin(), planes_.end());
  masks.resize(1 + plane_count);
  if (has_passable) masks.push_back(*solid_);
  EntryFinder find(entries);
  for (const auto& [index, voxel] : placements) {
    std::size_t code = voxel == air ? 0 : find(voxel) << 1 | 1 | std::size_t{is_solid(voxel)} << (1 + plane_count);
    const int x = index % chunk_edge;
    for (Mask& mask : masks) {
      std::uint32_t& row = mask.rows[index / chunk_edge];
      row = (row & ~(1U << x)) | static_cast<std::uint32_t>(code & 1) << x;
      code >>= 1;
    }
  }
  return assemble(std::move(entries), std::move(masks), has_passable);
}

ChunkRef Chunk::cropped(const Mask& kept) const {
  std::vector<Mask> masks = copy_masks(*this);
  for (Mask& mask : masks) mask &= kept;
  return assemble(entries_, std::move(masks));
}

const ChunkComponents& Chunk::components() const {
  std::call_once(labelled_, [this] { components_ = std::make_unique<const ChunkComponents>(*solid_); });
  return *components_;
}

std::size_t Chunk::memory_bytes() const {
  return sizeof(Chunk) + entries_.capacity() * sizeof(Voxel) + masks_.capacity() * sizeof(Mask);
}

}  // namespace talus
