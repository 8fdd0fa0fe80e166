#include "talus/world/mask.hpp"

#include "world/chunk_kernels.hpp"

namespace talus {

const Mask& Mask::none() {
  static constexpr Mask mask;
  return mask;
}

const Mask& Mask::all() {
  static constexpr Mask mask = [] {
    Mask full;
    full.rows.fill(~0U);
    return full;
  }();
  return mask;
}

Mask Mask::of_box(const IBox& local) {
  Mask mask;
  const IBox box = local.intersection(voxels_of(IVec3(0)));
  if (box.empty()) return mask;
  for (int y = box.min.y; y < box.max.y; ++y) {
    for (int z = box.min.z; z < box.max.z; ++z) mask.rows[row_index(y, z)] = row_bits(box.min.x, box.max.x);
  }
  return mask;
}

bool Mask::any() const {
  std::uint32_t bits = 0;
  for (const std::uint32_t row : rows) bits |= row;
  return bits != 0;
}

int Mask::count() const { return count_bits(*this); }

IBox Mask::bounds() const {
  std::array<std::uint32_t, chunk_edge> by_z{};
  std::uint32_t xs = 0;
  std::uint32_t ys = 0;
  std::uint32_t zs = 0;
  for (int y = 0; y < chunk_edge; ++y) {
    std::uint32_t layer = 0;
    for (int z = 0; z < chunk_edge; ++z) {
      layer |= rows[row_index(y, z)];
      by_z[z] |= rows[row_index(y, z)];
    }
    xs |= layer;
    if (layer != 0) ys |= 1U << y;
  }
  if (xs == 0) return {};
  for (int z = 0; z < chunk_edge; ++z) zs |= (by_z[z] != 0 ? 1U : 0U) << z;
  return {{std::countr_zero(xs), std::countr_zero(ys), std::countr_zero(zs)},
          {std::bit_width(xs), std::bit_width(ys), std::bit_width(zs)}};
}

// Each copies its operand in blocks, which tells the compiler that stores cannot alias it and lets it vectorise.
namespace {

template <class Combine>
Mask& combine(Mask& mask, const Mask& other, Combine operation) {
  constexpr int block = 16;
  for (int first = 0; first < chunk_rows; first += block) {
    std::array<std::uint32_t, block> operand;
    for (int i = 0; i < block; ++i) operand[i] = other.rows[first + i];
    for (int i = 0; i < block; ++i) mask.rows[first + i] = operation(mask.rows[first + i], operand[i]);
  }
  return mask;
}

}  // namespace

Mask& Mask::operator&=(const Mask& other) {
  return combine(*this, other, [](std::uint32_t a, std::uint32_t b) { return a & b; });
}

Mask& Mask::operator|=(const Mask& other) {
  return combine(*this, other, [](std::uint32_t a, std::uint32_t b) { return a | b; });
}

Mask& Mask::remove(const Mask& other) {
  return combine(*this, other, [](std::uint32_t a, std::uint32_t b) { return a & ~b; });
}

}  // namespace talus
