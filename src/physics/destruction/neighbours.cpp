#include "physics/destruction/neighbours.hpp"

namespace talus {
namespace {

constexpr int far_side = chunk_edge - 1;

}  // namespace

Mask neighbours_within(const Mask& mask) {
  Mask result;
  for (int row = 0; row < chunk_rows; ++row) {
    const std::uint32_t bits = mask.rows[row];
    if (bits == 0) continue;
    result.rows[row] |= bits << 1 | bits >> 1;
    if (row % chunk_edge > 0) result.rows[row - 1] |= bits;
    if (row % chunk_edge < far_side) result.rows[row + 1] |= bits;
    if (row / chunk_edge > 0) result.rows[row - chunk_edge] |= bits;
    if (row / chunk_edge < far_side) result.rows[row + chunk_edge] |= bits;
  }
  return result;
}

Mask neighbours_beyond(const Mask& mask, int face) {
  const int here = face % 2 == 1 ? far_side : 0;
  const int there = far_side - here;
  Mask result;
  if (face / 2 == 0) {
    for (int row = 0; row < chunk_rows; ++row) result.rows[row] = ((mask.rows[row] >> here) & 1U) << there;
    return result;
  }
  for (int i = 0; i < chunk_edge; ++i) {
    if (face / 2 == 1) {
      result.rows[row_index(there, i)] = mask.rows[row_index(here, i)];
    } else {
      result.rows[row_index(i, there)] = mask.rows[row_index(i, here)];
    }
  }
  return result;
}

}  // namespace talus
