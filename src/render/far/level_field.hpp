#pragma once

#include <string>
#include <vector>

#include "render/layouts.hpp"
#include "talus/gpu/detail/commands.hpp"
#include "talus/render/detail/far_terrain.hpp"

namespace talus {

/// What one run of far_field.wgsl reads.
struct FieldInputs {
  std::vector<layout::NetTile> tiles;
  std::vector<std::uint32_t> words{0};  ///< Place 0 stands for none.
  std::vector<layout::NetOp> ops;

  /// Returns their place in `words`.
  std::uint32_t add_anchors(const gen::DensityShader& shader, const DVec3& origin);
  /// Its tiles then write from `base` on.
  void append(const FieldInputs& other, std::uint32_t base);
};

/// The origin from which a sample of some level is reached, as a sample too.
inline int anchor_of(int sample) {
  constexpr int side = layout::net_anchor_cells;
  return (sample + side / 2) & -side;
}

/// The level's WGSL, and the constant `needs_slope`.
std::string level_prelude(const Level& level);

/// A level on the GPU: its shader, which is compiled on first use, and its palette entries.
class LevelField {
 public:
  /// Hold the inputs of one run until it has been submitted.
  struct Buffers {
    gpu::Buffer tiles, words, ops;
  };

  explicit LevelField(gpu::Device& device) : device_(device) {}

  void open(const Level& level);
  void run(gpu::Commands& commands, const FieldInputs& inputs, Buffers& buffers, const gpu::Buffer& field);
  const gpu::Buffer& entries() const { return entries_; }

 private:
  gpu::Device& device_;
  std::string prelude_;
  gpu::ComputePipeline pipeline_;
  gpu::Buffer entries_;
};

}  // namespace talus
