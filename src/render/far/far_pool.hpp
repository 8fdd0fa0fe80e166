#pragma once

#include <deque>
#include <optional>

#include "render/range_allocator.hpp"
#include "talus/gpu/detail/resources.hpp"

namespace talus {

/// The words of nets and props, in pages that are made as they are needed. Several worlds may share it.
class FarPool {
 public:
  /// The first page starts with the six caps that every solid chunk shares.
  static constexpr std::uint32_t box_words = 12;

  struct Range {
    std::uint32_t page = 0;
    std::uint32_t first = 0;
    std::uint32_t words = 0;
  };

  explicit FarPool(gpu::Device& device);

  /// What is held beyond it stays until it is released.
  void set_capacity(std::size_t bytes) { capacity_words_ = bytes / sizeof(std::uint32_t); }

  std::optional<Range> allocate(std::uint32_t words);
  void release(const Range& range);

  std::size_t page_count() const { return pages_.size(); }
  gpu::Buffer& page(std::size_t index);
  std::size_t used_bytes() const { return used_words_ * sizeof(std::uint32_t); }
  std::size_t capacity_bytes() const { return capacity_words_ * sizeof(std::uint32_t); }

 private:
  struct Page {
    gpu::Buffer words;
    RangeAllocator space;
  };

  void add_page();

  gpu::Device& device_;
  std::size_t page_words_;
  std::size_t capacity_words_ = std::size_t{1} << 27;
  std::deque<Page> pages_;
  std::size_t used_words_ = 0;
};

}  // namespace talus
