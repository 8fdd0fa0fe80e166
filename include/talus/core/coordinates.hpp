#pragma once

#include <cstddef>

#include "talus/core/hash.hpp"
#include "talus/core/math.hpp"

namespace talus {

inline constexpr int chunk_shift = 5;
inline constexpr int chunk_edge = 1 << chunk_shift;
inline constexpr int chunk_rows = chunk_edge * chunk_edge;
inline constexpr int chunk_volume = chunk_rows * chunk_edge;

inline constexpr double world_limit = 1e6;  ///< Metres from the origin, on each axis.
inline constexpr double min_voxel_size = 0.05;
inline constexpr double max_voxel_size = 2.0;
inline constexpr int ticks_per_second = 60;
inline constexpr double tick_seconds = 1.0 / ticks_per_second;

inline IVec3 chunk_of(const IVec3& voxel) { return voxel >> chunk_shift; }
inline IVec3 within_chunk(const IVec3& voxel) { return voxel & (chunk_edge - 1); }
inline IVec3 chunk_origin(const IVec3& chunk) { return chunk * chunk_edge; }
inline IBox voxels_of(const IVec3& chunk) { return {chunk_origin(chunk), chunk_origin(chunk + 1)}; }
inline IVec3 voxel_at(const DVec3& metres, double voxel_size) { return IVec3(glm::floor(metres / voxel_size)); }

/// The chunks that a box of voxels touches.
inline IBox chunks_of(const IBox& voxels) {
  return voxels.empty() ? IBox{} : IBox{chunk_of(voxels.min), chunk_of(voxels.max - 1) + 1};
}

/// The voxels that a box in metres touches.
inline IBox voxels_touching(const DBox& metres, double voxel_size) {
  return {voxel_at(metres.min, voxel_size), voxel_at(metres.max, voxel_size) + 1};
}

inline DBox in_metres(const IBox& voxels, double voxel_size) {
  return {DVec3(voxels.min) * voxel_size, DVec3(voxels.max) * voxel_size};
}

/// Within a chunk, x runs fastest, then z, then y.
constexpr int row_index(int y, int z) { return y * chunk_edge + z; }
inline int voxel_index(const IVec3& local) { return row_index(local.y, local.z) * chunk_edge + local.x; }

inline std::uint64_t hash_cell(std::uint64_t seed, const IVec3& cell) {
  return mix_bits(seed + static_cast<std::uint64_t>(cell.x) * 0x9e3779b97f4a7c15U +
                  static_cast<std::uint64_t>(cell.y) * 0xc2b2ae3d27d4eb4fU +
                  static_cast<std::uint64_t>(cell.z) * 0x165667b19e3779f9U);
}

struct CellHash {
  std::size_t operator()(const IVec3& cell) const noexcept { return hash_cell(0, cell); }
};

/// Orders cells by y, then z, then x.
struct CellOrder {
  bool operator()(const IVec3& a, const IVec3& b) const noexcept {
    if (a.y != b.y) return a.y < b.y;
    return a.z != b.z ? a.z < b.z : a.x < b.x;
  }
};

}  // namespace talus
