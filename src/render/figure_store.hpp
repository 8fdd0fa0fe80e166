#pragma once

#include <map>
#include <optional>

#include "talus/gpu/detail/resources.hpp"
#include "talus/render/figures.hpp"

namespace talus {

/// One buffer with the quads and texels that figures use. When it is full, it starts again with those still in use.
class FigureStore {
 public:
  struct Place {
    std::uint32_t first_word = 0;
    DBox bounds;  ///< Of quads.
  };

  explicit FigureStore(gpu::Device& device) : device_(device) {}

  void prepare(const Figures& figures);
  /// For the quads or texels of those figures. Null if there was no room for them.
  const Place* find(const void* data) const;
  const gpu::Buffer& words() const { return words_; }

 private:
  struct Held {
    Place place;
    std::shared_ptr<const void> owner;  // So that nothing else can get its address.
  };

  gpu::Device& device_;
  gpu::Buffer words_;
  std::size_t used_bytes_ = 0;
  std::map<const void*, Held> held_;
};

}  // namespace talus
