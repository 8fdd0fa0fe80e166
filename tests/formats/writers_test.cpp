#include <nlohmann/json.hpp>

#include <cstdlib>

#include "sample_files.hpp"
#include "support/scratch_folder.hpp"
#include "talus/core/hash.hpp"

namespace talus::test {
namespace {

VoxelModel random_model(std::uint64_t seed, const IVec3& size, int cells, int colors) {
  Random random(seed);
  VoxelModel model{.parts = {{}}};
  for (int i = 0; i < colors; ++i) model.swatches.push_back({"wood", {formats::to_linear(random.bits() & 0xFFFFFF)}});
  for (int i = 0; i < cells; ++i) {
    const IVec3 place = 7 + IVec3{random.below(size.x), random.below(size.y), random.below(size.z)};
    model.parts[0].cells.push_back(ModelCell::of(place, i % colors));
    model.bounds = model.bounds.merged({place, place + 1});
  }
  sort_cells(model.parts[0].cells);
  return model;
}

struct RoundTrip {
  VoxelModel model;
  std::vector<std::string> warnings;
};

RoundTrip round_trip(const VoxelModel& model, const std::string& name) {
  const ScratchFolder folder;
  const std::string path = folder.write(name, "");
  std::vector<std::string> warnings = write_model(path, model).value();
  return {read_model(path).value().model, warnings};
}

std::vector<Place> places_of(const VoxelModel& model) {
  std::vector<Place> places;
  for (const auto& [place, name] : drawing_of(model)) places.push_back(place);
  return places;
}

TEST(Writers, EveryLevelOfAColourComesBack) {
  for (Rgb level = 0; level < 256; ++level) ASSERT_EQ(formats::to_rgb(formats::to_linear(level << 8)), level << 8);
  EXPECT_NEAR(formats::to_linear(0x800000).r, 0.2158605, 1e-6);
}

TEST(Writers, AVoxHasTheSameCellsAndColoursAtAnySize) {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    const VoxelModel model =
        random_model(seed, IVec3(3 + 40 * seed, 257, 600 - 29 * seed), 200 * static_cast<int>(seed), 255);
    const auto [again, warnings] = round_trip(model, "a.vox");
    ASSERT_EQ(drawing_of(again), drawing_of(model)) << seed;
    EXPECT_TRUE(warnings.empty());
  }
}

TEST(Writers, TooManyColoursAreReducedWithAWarning) {
  const VoxelModel model = random_model(1, IVec3(99), 6000, 3000);
  const auto [again, warnings] = round_trip(model, "a.vox");
  EXPECT_EQ(warnings, std::vector<std::string>{"its 3000 colours were reduced to the 255 that .vox holds"});
  ASSERT_EQ(places_of(again), places_of(model));
  const Drawing reduced = drawing_of(again);
  for (const auto& [place, color] : drawing_of(model))
    ASSERT_LT(formats::difference(std::stoi(color, nullptr, 16), std::stoi(reduced.at(place), nullptr, 16)),
              9 * 45 * 45);
}

TEST(Writers, MaterialsOfOneColourStayApart) {
  VoxelModel model = random_model(2, IVec3(9), 3, 3);
  const Vec3 orange = formats::to_linear(0xFF8000);
  model.swatches = {{"glass", {.color = orange, .roughness = 0.25F}},
                    {"metal", {.color = orange, .metalness = 1}},
                    {"wood", {.color = orange, .emission = orange * 2.0F}}};
  const VoxelModel again = round_trip(model, "a.vox").model;
  for (std::size_t i = 0; i < 3; ++i) {
    const Swatch& before = model.swatches[model.parts[0].cells[i].swatch()];
    const Swatch& after = again.swatches[again.parts[0].cells[i].swatch()];
    EXPECT_EQ(after.material, before.material);
    EXPECT_EQ(after.look, before.look);
  }
}

TEST(Writers, ASchematicKeepsBlocksAndPaintsTheRest) {
  VoxelModel model = random_model(3, {9, 20, 30}, 2000, 300);
  for (std::size_t i = 1; i < model.swatches.size(); ++i)
    model.swatches[i].block = format_text("mod:stairs[turn={}]", i);
  model.swatches[0] = {"brick", {formats::to_linear(0x992421)}};
  const VoxelModel again = round_trip(model, "a.schem").model;
  model.swatches[0].block = "minecraft:red_concrete";
  EXPECT_EQ(drawing_of(again), drawing_of(model));
  EXPECT_TRUE(write_model("a.obj", model).error().message.contains(".vox, .schem or .glb"));
}

TEST(Writers, AMeshIsWatertightAndEnclosesTheVoxels) {
  VoxelModel model = random_model(4, {6, 7, 8}, 700, 2);
  model.cell_size = 1;
  const ScratchFolder folder;
  const std::string path = folder.write("a.glb", "");
  ASSERT_TRUE(write_model(path, model));
  const std::string bytes = read_file(path, 1 << 24).value();
  formats::ByteReader in(std::string_view(bytes).substr(12));
  const auto length = in.little<std::uint32_t>();
  const auto document = nlohmann::json::parse(in.take(length + 4).substr(4));
  const auto data_of = [&](const nlohmann::json& accessor) {
    const auto& view = document["bufferViews"][document["accessors"][accessor.get<int>()]["bufferView"].get<int>()];
    return in.rest().substr(8 + view["byteOffset"].get<std::size_t>(), view["byteLength"].get<std::size_t>());
  };

  double volume = 0;
  std::map<std::array<float, 6>, int> edges;
  for (const auto& primitive : document["meshes"][0]["primitives"]) {
    const std::string_view positions = data_of(primitive["attributes"]["POSITION"]);
    for (formats::ByteReader indices(data_of(primitive["indices"])); !indices.rest().empty();) {
      std::array<Vec3, 3> corners;
      for (Vec3& corner : corners)
        corner = formats::ByteReader(positions.substr(12 * indices.little<std::uint32_t>())).little<Vec3>();
      volume += glm::dot(corners[0], glm::cross(corners[1], corners[2])) / 6.0;
      for (int i = 0; i < 3; ++i) {
        const Vec3& a = corners[i];
        const Vec3& b = corners[(i + 1) % 3];
        ++edges[{a.x, a.y, a.z, b.x, b.y, b.z}];
        --edges[{b.x, b.y, b.z, a.x, a.y, a.z}];
      }
    }
  }
  EXPECT_NEAR(volume, static_cast<double>(model.voxel_count()), 1e-3);
  for (const auto& [edge, surplus] : edges) ASSERT_EQ(surplus, 0);
}

TEST(RealModels, EachHasItsExpectedValuesAndSurvivesConversion) {
  const char* data = std::getenv("TALUS_TEST_DATA");
  if (data == nullptr) GTEST_SKIP() << "TALUS_TEST_DATA does not name a folder of other projects' models";
  const std::string folder = std::string(data) + "/models/";
  const auto all = nlohmann::json::parse(read_file(folder + "expected.json", 1 << 20).value());
  ASSERT_FALSE(all.empty());
  for (const nlohmann::json& expected : all) {
    const Result<ModelFile> file = read_model(folder + expected["file"].get<std::string>());
    ASSERT_TRUE(file) << file.error().message;
    nlohmann::json found{{"file", expected["file"]},
                         {"format", file->format},
                         {"voxels", file->model.voxel_count()},
                         {"size", {file->size.x, file->size.y, file->size.z}}};
    for (const auto& [key, count] :
         {std::pair("models", file->models), {"instances", file->instances}, {"colors", file->colors}}) {
      if (count) found[key] = *count;
    }
    EXPECT_EQ(found, expected);
    const auto colored_cells = [](const VoxelModel& model) {
      std::vector<std::pair<std::uint64_t, Rgb>> cells;
      for (const ModelCell& cell : model.parts[0].cells)
        cells.emplace_back(ModelCell::of(cell.place() - model.bounds.min, 0).key(),
                           formats::to_rgb(model.swatches[cell.swatch()].look.color));
      return cells;
    };
    EXPECT_TRUE(colored_cells(round_trip(file->model, "a.vox").model) == colored_cells(file->model))
        << expected["file"];
  }
}

}  // namespace
}  // namespace talus::test
