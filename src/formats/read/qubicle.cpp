#include <unordered_map>

#include "formats/bytes.hpp"
#include "formats/read/model_builder.hpp"

namespace talus::formats {
namespace {

constexpr std::uint32_t max_matrices = 1 << 16;

struct QubicleMatrix {
  std::string_view name;
  WideVec3 corner;
  IVec3 size;
  std::string_view cells;
};

// Calls `visit(z, first, count, color)` for each run of cells of a slice, which are numbered by y and then x.
template <class Visit>
Result<> for_each_run(ByteReader& in, const IVec3& size, bool compressed, const Visit& visit) {
  constexpr std::uint32_t run_code = 2;
  constexpr std::uint32_t next_slice = 6;
  const std::int64_t area = std::int64_t{size.x} * size.y;
  for (int z = 0; z < size.z && (compressed || area > 0); ++z) {
    for (std::int64_t first = 0; compressed || first < area;) {
      auto color = in.little<std::uint32_t>();
      std::int64_t count = 1;
      if (compressed && color == next_slice) break;
      if (compressed && color == run_code) {
        count = in.little<std::uint32_t>();
        color = in.little<std::uint32_t>();
      }
      if (!in.ok()) return fail("it is cut short");
      if (first + count > area) return fail("a run of cells goes past the end of its slice");
      if (color >> 24 != 0) TALUS_TRY(visit(z, first, count, color));
      first += count;
    }
  }
  return {};
}

// Passes over the cells, since the box around all matrices must be known before any is placed.
Result<QubicleMatrix> read_matrix(ByteReader& in, bool compressed, std::int64_t& voxels) {
  QubicleMatrix matrix{.name = in.take(in.little<std::uint8_t>())};
  WideVec3 size;
  for (int axis = 0; axis < 3; ++axis) size[axis] = in.little<std::uint32_t>();
  for (int axis = 0; axis < 3; ++axis) matrix.corner[axis] = in.little<std::int32_t>();
  if (!in.ok()) return fail("it is cut short");
  TALUS_TRY(checked_grid(size));
  matrix.size = IVec3(size);
  matrix.cells = in.rest();
  TALUS_TRY(for_each_run(in, matrix.size, compressed, [&](int, std::int64_t, std::int64_t count, std::uint32_t) {
    return (voxels += count) <= std::int64_t{max_model_voxels} ? Result<>() : std::unexpected(too_many_voxels());
  }));
  return matrix;
}

}  // namespace

Result<ModelFile> read_qubicle(std::string_view bytes, const Reading& reading) {
  ByteReader in(bytes);
  in.take(4);
  const bool blue_first = in.little<std::uint32_t>() != 0;
  // The flag is called right-handed, but lettering and named limbs in real files show that these are the mirrored ones.
  const bool mirrored = in.little<std::uint32_t>() != 0;
  const bool compressed = in.little<std::uint32_t>() != 0;
  in.take(4);  // Whether the fourth byte lists visible sides. Either way, zero is empty.
  const auto count = in.little<std::uint32_t>();
  if (!in.ok()) return fail("it is cut short");
  if (count > max_matrices) return fail("it has {} matrices, and the limit is {}", count, max_matrices);

  std::vector<QubicleMatrix> matrices;
  WideBox box;
  for (std::int64_t voxels = 0; matrices.size() < count;) {
    const Result<QubicleMatrix> matrix = read_matrix(in, compressed, voxels);
    TALUS_TRY(matrix);
    matrices.push_back(*matrix);
    box = box.merged({matrix->corner, matrix->corner + WideVec3(matrix->size)});
  }
  const Result<IVec3> size = checked_sides(box.size());
  TALUS_TRY(size);

  ModelBuilder builder("qb", reading);
  builder.file().size = *size;
  builder.file().models = count;
  std::unordered_map<Rgb, int> swatches;
  for (const QubicleMatrix& matrix : matrices) {
    builder.begin_object(matrix.name);
    builder.report(&matrix - matrices.data(), count);
    ByteReader cells(matrix.cells);
    const auto add_run = [&](int z, std::int64_t first, std::int64_t length, std::uint32_t stored) -> Result<> {
      const Rgb color = blue_first ? stored & 0xFFFFFF : std::byteswap(stored) >> 8;
      if (!swatches.contains(color))
        TALUS_TRY(builder.color({.look = {to_linear(color)}}).transform([&](int added) { swatches[color] = added; }));
      const int swatch = swatches[color];
      for (std::int64_t i = first; i < first + length; ++i) {
        IVec3 place = IVec3(matrix.corner - box.min) + IVec3(i % matrix.size.x, i / matrix.size.x, z);
        if (mirrored) place.z = size->z - 1 - place.z;
        TALUS_TRY(builder.add(place, swatch));
      }
      return {};
    };
    TALUS_TRY(for_each_run(cells, matrix.size, compressed, add_run));
  }
  return builder.finish();
}

}  // namespace talus::formats
