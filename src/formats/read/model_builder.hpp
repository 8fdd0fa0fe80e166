#pragma once

#include <map>

#include "formats/read/readers.hpp"

namespace talus::formats {

/// Sums of a file's 32-bit numbers fit in these.
using WideVec3 = glm::vec<3, std::int64_t>;
using WideBox = Bounds<std::int64_t>;

/// Fails for a side that is negative or over `max_model_side`.
Result<IVec3> checked_sides(const WideVec3& size);
/// The same for a box whose every cell is in the file, of which there may be 2³⁰.
Result<IVec3> checked_grid(const WideVec3& size);
inline std::int64_t cell_count(const IVec3& size) { return std::int64_t{size.x} * size.y * size.z; }
Error too_many_voxels();

/// Gathers what a reader finds into a ModelFile.
class ModelBuilder {
 public:
  static constexpr int no_swatch = -1;

  ModelBuilder(std::string format, const Reading& reading);

  ModelFile& file() { return file_; }

  /// The swatch of a block, or `no_swatch` for air.
  Result<int> block(std::string_view name);
  /// Its material is the file's own, or empty.
  Result<int> color(Swatch swatch);

  /// The cells to come are an object's. Those with no name count as one.
  void begin_object(std::string_view name);
  /// `place` is from 0 up to `max_model_side`. Later cells replace earlier ones.
  Result<> add(const IVec3& place, int swatch) {
    if (swatch == no_swatch) return {};
    if (++added_ > max_model_voxels) return std::unexpected(too_many_voxels());
    file_.model.parts[part_].cells.push_back(ModelCell::of(place, swatch));
    return {};
  }
  void report(std::int64_t done, std::int64_t total) const;

  /// Adds a box of cells that are listed by y, z and x: `next()` gives each one's swatch, or an error.
  template <class Next>
  Result<> add_grid(const IVec3& corner, const IVec3& size, const Next& next) {
    for (int y = 0; y < size.y && size.x > 0 && size.z > 0; ++y) {
      report(y, size.y);
      for (int z = 0; z < size.z; ++z) {
        for (int x = 0; x < size.x; ++x) {
          const Result<int> swatch = next();
          TALUS_TRY(swatch);
          TALUS_TRY(add(corner + IVec3(x, y, z), *swatch));
        }
      }
    }
    return {};
  }

  ModelFile finish();

 private:
  Result<int> add_swatch(Swatch swatch);
  void resolve_blocks(const std::vector<std::size_t>& uses);

  const Reading& reading_;
  ModelFile file_;
  std::map<std::string, int, std::less<>> blocks_;
  std::size_t part_ = 0;
  std::size_t added_ = 0;
};

}  // namespace talus::formats
