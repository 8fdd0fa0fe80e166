#pragma once

#include <vector>

#include "talus/gpu/detail/resources.hpp"
#include "talus/render/detail/renderer.hpp"

namespace talus {

/// The palette and the level's recipes, as shaders read them.
class Looks {
 public:
  explicit Looks(gpu::Device& device);

  void set_palette(const Palette& palette);
  /// For each frame. `appearance` may be null.
  void set_recipes(const gen::Appearance* appearance, const DVec3& eye);

  /// Of a voxel that glows without burning; otherwise zero.
  Vec3 glow(Voxel voxel) const {
    return palette_index(voxel) < std::ssize(glows_) ? glows_[palette_index(voxel)] : Vec3(0);
  }
  const gpu::Buffer& palette() const { return palette_; }
  /// Recipe i is record i + 1. The first record, and those of no recipe, are plain.
  const gpu::Buffer& recipes() const { return recipes_; }

 private:
  gpu::Buffer palette_;
  gpu::Buffer recipes_;
  std::vector<Vec3> glows_;
  std::size_t recipe_count_ = 0;
};

}  // namespace talus
