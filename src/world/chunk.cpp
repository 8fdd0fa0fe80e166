#include "talus/world/chunk.hpp"

#include <algorithm>
#include <unordered_map>

#include "talus/world/detail/components.hpp"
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

// A chunk's entries, to which voxels are added as they are asked for.
class EntryTable {
 public:
  /// Only the voxels of `placements` will be asked for.
  EntryTable(const Chunk& chunk, std::span<const Placement> placements)
      : chunk_(chunk), placements_(placements), entries_(chunk.entries().begin(), chunk.entries().end()) {
    for (std::size_t entry = entries_.size(); entry-- > 0;) {
      if (entries_[entry] != air) recent_[entries_[entry] % recent_.size()] = {entries_[entry], entry << 1 | 1};
    }
  }

  // 0 for air; otherwise bit 0 is set, with the entry's index above it.
  std::uint16_t code_of(Voxel voxel) {
    auto& [known, code] = recent_[voxel % recent_.size()];
    if (known != voxel) [[unlikely]]
      std::tie(known, code) = std::pair(voxel, voxel == air ? 0 : find_or_add(voxel) << 1 | 1);
    return code;
  }

  std::vector<Voxel> take() { return std::move(entries_); }

 private:
  [[gnu::noinline]] std::size_t find_or_add(Voxel voxel) {
    std::size_t entry = index_in(entries_, voxel);
    // An unused entry is taken over rather than a plane added.
    if (entry == entries_.size() && planes_for(entry + 1) > planes_for(entry)) {
      for (; next_spare_ < chunk_.entries().size() && entry == entries_.size(); ++next_spare_) {
        if (!is_asked_for(entries_[next_spare_]) && !chunk_.mask_of_entry(next_spare_).any()) entry = next_spare_;
      }
    }
    entries_.resize(std::max(entries_.size(), entry + 1));
    entries_[entry] = voxel;
    return entry;
  }

  bool is_asked_for(Voxel voxel) {
    if (asked_for_.empty()) {
      asked_for_.resize(std::size_t{1} << 16);
      for (const Placement& placement : placements_) asked_for_[placement.voxel] = true;
    }
    return asked_for_[voxel];
  }

  const Chunk& chunk_;
  std::span<const Placement> placements_;
  std::vector<Voxel> entries_;
  std::vector<bool> asked_for_;  // By voxel; empty until it is needed.
  std::size_t next_spare_ = 0;
  std::array<std::pair<Voxel, std::uint16_t>, 256> recent_{};
};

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

Mask Chunk::mask_of_entry(std::size_t entry) const { return select_entry(*filled_, planes_, entry); }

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
  EntryTable table(*this, placements);
  thread_local CodeSheet blank;
  CodeSheet& sheet = blank;
  bool any_solid = false;
  for (const auto [index, voxel] : placements) {
    any_solid |= is_solid(voxel);
    sheet.codes[index] = static_cast<std::uint16_t>(table.code_of(voxel) + 1);
    sheet.touched[index / chunk_edge] = 1;
  }
  std::vector<Voxel> entries = table.take();
  const int mask_count = 1 + planes_for(entries.size());
  const bool has_passable = !std::ranges::all_of(entries, is_solid);
  std::vector<Mask> masks;
  masks.reserve(mask_count + (has_passable ? 1 : 0));
  masks.push_back(*filled_);
  masks.insert(masks.end(), planes_.begin(), planes_.end());
  masks.resize(mask_count);
  Mask* solid = has_passable ? &masks.emplace_back(*solid_) : nullptr;
  merge_bit_planes(sheet, masks.data(), mask_count, solid);
  for (const auto& [index, voxel] : placements.first(any_solid && has_passable ? placements.size() : 0)) {
    std::uint32_t& row = solid->rows[index / chunk_edge];
    const std::uint32_t bit = 1U << index % chunk_edge;
    row = (row & ~bit) | (is_solid(voxel) ? bit : 0);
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
