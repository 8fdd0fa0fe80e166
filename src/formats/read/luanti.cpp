#include "formats/bytes.hpp"
#include "formats/read/model_builder.hpp"
#include "talus/core/compression.hpp"

namespace talus::formats {

Result<ModelFile> read_luanti(std::string_view bytes, const Reading& reading) {
  constexpr std::int64_t bytes_per_node = 4;  // Its id, then in later runs its probability and its turn.
  ByteReader in(bytes);
  in.take(4);
  const int version = in.big<std::uint16_t>();
  IVec3 size;
  for (int axis = 0; axis < 3; ++axis) size[axis] = in.big<std::uint16_t>();
  if (in.ok() && (version < 1 || version > 4))
    return fail("it is a Luanti schematic of version {}, and only 1 to 4 can be read", version);
  if (version >= 3) in.take(size.y);  // The probability of each layer.

  ModelBuilder builder("mts", reading);
  builder.file().size = size;
  std::vector<int> swatches(in.big<std::uint16_t>());
  for (int& swatch : swatches) {
    const std::string_view name = in.take(in.big<std::uint16_t>());
    if (in.ok()) TALUS_TRY(builder.block(name).transform([&](int found) { swatch = found; }));
  }
  if (!in.ok()) return fail("it is cut short");
  if (cell_count(size) * bytes_per_node > std::int64_t{max_model_bytes}) {
    return fail("its size is {} × {} × {}, which is more than the limit of {} cells", size.x, size.y, size.z,
                max_model_bytes / bytes_per_node);
  }
  const Result<std::string> nodes = expand_from(Wrapper::zlib, in.rest(), cell_count(size) * bytes_per_node);
  TALUS_TRY(nodes);
  if (std::ssize(*nodes) != cell_count(size) * bytes_per_node) return fail("it has too few nodes for its size");

  // Its axes are left-handed, and its nodes are listed by z first.
  ByteReader ids(*nodes);
  for (int z = size.z - 1; z >= 0 && cell_count(size) > 0; --z) {
    TALUS_TRY(builder.add_grid({0, 0, z}, {size.x, size.y, 1}, [&]() -> Result<int> {
      const auto id = ids.big<std::uint16_t>();
      if (id >= swatches.size()) return fail("node {} is not among its names", id);
      return swatches[id];
    }));
  }
  return builder.finish();
}

}  // namespace talus::formats
