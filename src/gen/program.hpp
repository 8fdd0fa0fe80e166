#pragma once

#include <array>
#include <bitset>
#include <functional>
#include <string>
#include <vector>

#include "gen/fields.hpp"
#include "gen/kernels.hpp"
#include "talus/world/palette.hpp"

namespace talus::gen {

/// Which masks decide where a node acts: the product of those in `where`, and of one minus each of those in `except`.
struct Coverage {
  std::vector<int> where;
  std::vector<int> except;
};

/// The running values of point nodes, for a batch of columns near one origin.
class Columns {
 public:
  /// Every value starts at 0, positions included. Arrays are padded for the kernels.
  Columns(const DVec2& near, std::size_t count, int masks);

  Values mask(int index) { return array(fixed_arrays + index); }
  /// Overwrites `scratch[0]`.
  Values weights(const Coverage& coverage);

  DVec2 origin;
  Values x, z;  ///< Metres from the origin.
  Values warp_x, warp_z, height;
  std::array<Values, 3> scratch;

 private:
  static constexpr int fixed_arrays = 8;

  // Aligned, so that no vector straddles two cache lines.
  struct alignas(sizeof(float) * lane_block) Block {
    std::array<float, lane_block> values;
  };

  Values array(int index) { return {reinterpret_cast<float*>(&storage_[index * blocks_]), blocks_ * lane_block}; }

  std::size_t blocks_;  // In each array.
  std::vector<Block> storage_;
};

using LayerBytes = std::array<std::uint8_t, chunk_rows>;

/// The running values for one level sheet of a chunk's voxels.
struct Layer {
  DVec3 origin;  ///< The centre of its first voxel, in metres.
  float y;       ///< In voxels.
  float voxel_size;
  const float* levels;                          ///< In each column, the voxels with a smaller y are under the ground.
  const std::uint8_t* depths;                   ///< See `Kernels::layer_depths`.
  std::span<const std::uint8_t* const> covers;  ///< Each cover's thickness by column; null if it misses this layer.
  float* distances;
  std::uint8_t* materials;
};

/// A layer of material that follows the ground.
struct Cover {
  Coverage coverage;
  Range up;
  float depth = 0;  ///< Metres.
};

/// Prefabs strewn over the ground, at most one to a square cell.
struct Grove {
  std::vector<int> prefabs;
  Coverage coverage;
  double cell = 1;  ///< Metres.
  float chance = 1;
  Range up;
  Range scale;
  double max_voxel = 0;  ///< Metres; absent from coarser voxels.
  std::uint64_t salt = 0;
};

/// The sea or a lake: a fluid that stands at one level over the ground.
struct Water {
  Coverage coverage;
  double level = 0;   ///< Metres.
  std::string fluid;  ///< A material's name.

  /// The y above its highest voxel. At level 0 it holds the voxels whose centres are in it, as the ground does. At the
  /// others its highest voxels are partly filled, so that its surface is at one height in all.
  int top(double voxel_size, int lod = 0) const {
    return -(-static_cast<int>(glm::ceil(level / voxel_size - 0.5)) >> lod);
  }
  /// The `Condition::lack` of those voxels.
  int lack(double voxel_size, int lod) const {
    const std::int64_t gap = (std::int64_t{top(voxel_size, lod)} << lod) - top(voxel_size);
    return static_cast<int>(gap * Condition::full_fill >> lod);
  }
};

inline constexpr int max_lakes = 64;

/// A level's nodes, ready to run. What depends only on x and z runs first, once a column.
struct Program {
  std::uint32_t seed = 0;
  int masks = 0;
  std::vector<std::function<void(Columns&)>> column_steps;
  std::vector<Cover> covers;
  std::vector<std::function<void(const Layer&)>> layer_steps;
  std::vector<Grove> groves;
  std::vector<Water> waters;  ///< The sea, if there is one, and then the lakes. The last that covers a column has it.

  // What the nodes prove.
  Range height;                         ///< The ground is within this everywhere.
  bool has_ground = false;              ///< Some node makes the ground solid.
  bool solid_under_ground = false;      ///< And no later one hollows it.
  bool solid_only_under_ground = true;  ///< Nothing else adds solid.
  std::bitset<material_ids> materials;  ///< The ids that voxels can have.

  void run(Columns& columns) const {
    for (const auto& step : column_steps) step(columns);
  }
};

}  // namespace talus::gen
