#include "talus/gen/level.hpp"

namespace talus {
namespace {

// One material below y = 0.
class HalfSpace final : public Generator {
 public:
  explicit HalfSpace(Voxel ground) : ground_(ground) {}
  ChunkRef generate(const IVec3& chunk, int /*lod*/) const override {
    return Chunk::uniform(chunk.y < 0 ? ground_ : air);
  }
  HeightBounds column(const IVec2& /*chunk_xz*/, int /*lod*/) const override { return everywhere(); }
  HeightBounds everywhere() const override {
    return ground_ == air ? HeightBounds{.air_from = -HeightBounds::endless} : HeightBounds{0, 0};
  }
  Viewpoint start() const override { return {.position = {0, 1.62, 0}}; }
  std::uint64_t digest() const override { return ground_; }

 private:
  Voxel ground_;
};

}  // namespace

std::vector<std::string> built_in_levels() { return {"flat", "valley", "void"}; }

Result<std::shared_ptr<const Generator>> open_level(const std::string& name_or_file, Palette& palette,
                                                    double /*voxel_size*/, std::uint64_t /*seed*/) {
  if (name_or_file == "void") return std::make_shared<const HalfSpace>(air);
  if (name_or_file != "flat" && name_or_file != "valley") {
    return fail("unknown level \"{}\"{}", name_or_file, suggest(name_or_file, built_in_levels()));
  }
  const auto ground = palette.plain(name_or_file == "flat" ? "stone" : "grass");
  TALUS_TRY(ground);
  return std::make_shared<const HalfSpace>(*ground);
}

}  // namespace talus
