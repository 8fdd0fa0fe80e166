#include "render/far/far_pool.hpp"

#include <vector>

#include "render/layouts.hpp"

namespace talus {
namespace {

// A software adapter clears a page when it is first used, and pays little for each.
std::size_t page_bytes(const gpu::Device& device) { return std::size_t{device.software() ? 16U : 64U} << 20; }

std::vector<std::uint32_t> box_quads() {
  constexpr std::uint32_t origin = layout::net_max_vertices;
  constexpr std::uint32_t along_u = origin + 32;
  constexpr std::uint32_t along_v = origin + 32 * 64;
  std::vector<std::uint32_t> words;
  for (std::uint32_t face = 0; face < 6; ++face) {
    const bool positive = (face & 1) != 0;
    words.push_back(origin | (positive ? along_u : along_v) << 16 | face << 31);
    words.push_back((along_u | along_v) | (positive ? along_v : along_u) << 16 | (face & 2) << 14 | (face & 4) << 29);
  }
  return words;
}

}  // namespace

FarPool::FarPool(gpu::Device& device) : device_(device), page_words_(page_bytes(device) / sizeof(std::uint32_t)) {}

void FarPool::add_page() {
  pages_.push_back({{device_, page_words_ * sizeof(std::uint32_t), gpu::Buffer::storage}, RangeAllocator(page_words_)});
  if (pages_.size() > 1) return;
  pages_[0].space.allocate(box_words);
  pages_[0].words.write(box_quads());
}

gpu::Buffer& FarPool::page(std::size_t index) {
  if (pages_.empty()) add_page();
  return pages_[index].words;
}

std::optional<FarPool::Range> FarPool::allocate(std::uint32_t words) {
  if (used_words_ + words > capacity_words_) return {};
  for (std::uint32_t index = 0; index * page_words_ < capacity_words_; ++index) {
    if (index == pages_.size()) add_page();
    if (const auto first = pages_[index].space.allocate(words)) {
      used_words_ += words;
      return Range{index, *first, words};
    }
  }
  return {};
}

void FarPool::release(const Range& range) {
  pages_[range.page].space.release(range.first, range.words);
  used_words_ -= range.words;
}

}  // namespace talus
