#include <gtest/gtest.h>

#include "support/all_pairs.hpp"
#include "talus/core/hash.hpp"

namespace talus::test {
namespace {

BoxModel one_part(std::vector<FigureBox> boxes) { return {{{"part", std::move(boxes)}}}; }

// On a lattice of tenths, which floats cannot hold, so that many faces touch. Every third has sizes far apart.
BoxModel random_model(std::uint64_t seed) {
  Random random(seed);
  BoxModel model;
  for (int part = 0; part <= static_cast<int>(seed % 3); ++part) {
    std::vector<FigureBox>& boxes = model.parts.emplace_back().boxes;
    for (int i = 0; i < 120; ++i) {
      FigureBox& box = boxes.emplace_back();
      for (int axis = 0; axis < 3; ++axis) {
        const int most = seed % 3 == 0 && random.below(12) == 0 ? 900 : 5;
        box.min[axis] = 0.1F * static_cast<float>(random.below(12) - 6) + (seed % 5 == 0 && i % 9 == 0 ? 500 : 0);
        box.max[axis] = box.min[axis] + 0.1F * static_cast<float>(1 + random.below(most));
      }
    }
  }
  return model;
}

const FigureQuad& top_at(const FigureMesh& mesh, float x, float z) {
  const auto found = std::ranges::find_if(mesh.parts[0], [&](const FigureQuad& quad) {
    const Vec2 within = Vec2(z, x) - Vec2(quad.corner.z, quad.corner.x);
    return quad.face == 3 && quad.corner.y == 0 && within.x >= 0 && within.y >= 0 && within.x < quad.size.x &&
           within.y < quad.size.y;
  });
  return mesh.parts[0].at(found - mesh.parts[0].begin());
}

TEST(FigureMeshing, TheGridFindsTheSameFacesAsTestingEveryPair) {
  for (std::uint64_t seed = 0; seed < 30; ++seed) {
    const BoxModel model = random_model(seed);
    const std::vector<BoxFace> expected = faces_by_all_pairs(model);
    EXPECT_LT(expected.size(), 6 * model.box_count() - 20) << "some are hidden";
    ASSERT_TRUE(find_visible_faces(model) == expected) << seed;
    if (seed < 3) {
      EXPECT_TRUE(mesh_figure(model) == shade_faces(model, expected));
    }
  }
}

TEST(FigureMeshing, ASplitBoxKeepsItsAreaAndMergesBackIntoSixBevelledQuads) {
  FigureMesh mesh = mesh_figure(subdivided(one_part({{{-0.7, 0.1, 0}, {1.4, 2.1, 3}}}), 7));
  EXPECT_EQ(mesh.quad_count(), 6U * 49);
  merge_quads(mesh);
  EXPECT_NEAR(mesh.area(), 2 * (2.1 * 2 + 2.1 * 3 + 2 * 3), 1e-4);
  ASSERT_EQ(mesh.quad_count(), 6U);
  for (const FigureQuad& quad : mesh.parts[0]) EXPECT_EQ(quad.bevels, 15);
}

TEST(FigureMeshing, AnotherPartShadesAndStopsABevelButHidesNothing) {
  const FigureBox floor{{0, -1, 0}, {8, 0, 8}};
  const FigureBox wall{{8, -1, -2}, {9, 4, 10}};
  const FigureMesh apart = mesh_figure({{{"floor", {floor}}, {"wall", {wall}}}});
  EXPECT_EQ(apart.area() - mesh_figure(one_part({floor, wall})).area(), 8);
  const FigureQuad& beside = top_at(apart, 7.5, 4);
  EXPECT_EQ(beside.size.y, 1) << "the contact band";
  EXPECT_EQ(beside.light[0], 255);
  EXPECT_LT(beside.light[2], 160);
  EXPECT_EQ(beside.bevels & 8, 0);
  EXPECT_EQ(top_at(apart, 0.5, 4).bevels & 4, 4);
}

TEST(FigureMeshing, PaintCastsNoShadeAndWhatIsDeeperDoes) {
  const auto quads_under = [](float depth) {
    const FigureMesh mesh = mesh_figure(one_part({{{0, -1, 0}, {8, 0, 8}}, {{3, 0, 3}, {5, depth, 5}}}));
    return std::ranges::count_if(mesh.parts[0],
                                 [](const FigureQuad& quad) { return quad.face == 3 && quad.corner.y == 0; });
  };
  EXPECT_EQ(quads_under(0.25F), 1);
  EXPECT_GT(quads_under(0.35F), 8);
}

TEST(FigureMeshing, ABevelIsAtLeastAPixelAndAQuarterButNeverAFifthOfItsQuad) {
  EXPECT_FLOAT_EQ(bevel_width({.size = {1, 4}}, 0.01F), 0.09F);
  EXPECT_FLOAT_EQ(bevel_width({.size = {1, 4}}, 0.1F), 0.125F);
  EXPECT_FLOAT_EQ(bevel_width({.size = {4, 0.25}}, 0.01F), 0.05F);
}

TEST(BoxModelFile, IsReadOrRefusedWithThePlaceAndTheCause) {
  const auto with = [](const std::string& box) {
    return parse_box_model(R"({"parts": [{"name": "a", "boxes": [)" + box + "]}]}", "m");
  };
  const BoxModel model = with(R"({"min": [0, 0.25, -1], "max": [1, 2, 3], "color": "#Ff8000"})").value();
  EXPECT_TRUE(is_box_model_file("a.BOXES.json") && !is_box_model_file("a.json"));
  EXPECT_EQ(model.parts[0].boxes[0].color, 0xff8000U);
  EXPECT_EQ(model.bounds().min, Vec3(0, 0.25, -1));
  EXPECT_EQ(mesh_figure(with("").value()).quad_count(), 0U);
  for (const auto& [box, cause] :
       {std::pair(R"({"min": [0, 0, 0], "max": [1, 0, 1], "color": "#000000"})", "boxes[0] needs \"min\" below"),
        {R"({"min": [0, 0], "max": [1, 1, 1], "color": "#000000"})", "three numbers"},
        {R"({"min": [0, 0, 0], "max": [1, 1, 1e39], "color": "#000000"})", "three numbers"},
        {R"({"min": [0, 0, 0], "max": [1, 1, 1], "color": "#00000g"})", "such as"},
        {R"({"min": [0, 0, 0], "max": [1, 1, 1], "colour": "#000000"})", "did you mean"},
        {R"({"min": [0, 0, 0], "max": [1, 1, 1]})", "has no \"color\""},
        {"7", "must be an object"},
        {"{", "line 1"}}) {
    const std::string error = with(box).error_or(Error()).message;
    EXPECT_TRUE(error.starts_with("m: ") && error.contains(cause)) << error;
  }
}

}  // namespace
}  // namespace talus::test
