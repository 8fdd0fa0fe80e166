#pragma once

#include <cstdint>

#include "talus/world/palette.hpp"

namespace talus {

/// Faces are numbered -x, +x, -y, +y, -z, +z.
inline constexpr int face_count = 6;
constexpr int normal_axis(int face) { return face >> 1; }
constexpr int normal_sign(int face) { return (face & 1) * 2 - 1; }
/// The axes of a face's width and height: (y, z) on x faces, (x, z) on y faces and (x, y) on z faces.
constexpr int u_axis(int face) { return normal_axis(face) == 0 ? 1 : 0; }
constexpr int v_axis(int face) { return normal_axis(face) == 2 ? 1 : 2; }

/// A rectangle of voxel faces, laid out for a shader to read as two 32-bit words.
///
///     shape  bits 0-4, 5-9, 10-14   x, y, z of the lowest voxel behind it, within the chunk
///            bits 15-19, 20-24      width - 1 (along u), height - 1 (along v)
///            bits 25-27             face
///            bit 28                 flip
///            bit 29                 clear: it is glass. `mesh_chunk` never sets it
///     look   bits 0-15              voxel
///            bits 16-23             ambient light at corners 0 to 3, two bits each, from 0 (enclosed) to 3 (open)
///
/// The other bits are zero. Corner c is at position + (c & 1) · width · u + (c >> 1) · height · v, and one voxel
/// further along the normal on a positive face. The two triangles share corners 0 and 3, or 1 and 2 when flipped: the
/// brighter pair. Seen from outside, corners 0, 1, 3, 2 run anticlockwise on +x, -y and +z faces, and clockwise on the
/// others.
struct Quad {
  static constexpr int y_shift = 5;
  static constexpr int z_shift = 10;
  static constexpr int width_shift = 15;
  static constexpr int height_shift = 20;
  static constexpr int face_shift = 25;
  static constexpr int flip_shift = 28;
  static constexpr int clear_shift = 29;
  static constexpr int light_shift = 16;

  std::uint32_t shape;
  std::uint32_t look;

  IVec3 position() const { return {shape & 31, (shape >> y_shift) & 31, (shape >> z_shift) & 31}; }
  int width() const { return static_cast<int>((shape >> width_shift) & 31) + 1; }
  int height() const { return static_cast<int>((shape >> height_shift) & 31) + 1; }
  int face() const { return static_cast<int>((shape >> face_shift) & 7); }
  bool flipped() const { return ((shape >> flip_shift) & 1) != 0; }
  Voxel voxel() const { return static_cast<Voxel>(look); }
  int light(int corner) const { return static_cast<int>((look >> (light_shift + 2 * corner)) & 3); }

  bool operator==(const Quad&) const = default;
};

static_assert(sizeof(Quad) == 8);

}  // namespace talus
