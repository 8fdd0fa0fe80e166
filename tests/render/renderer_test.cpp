#include "talus/render/detail/renderer.hpp"

#include <gtest/gtest.h>

#include "render/range_allocator.hpp"
#include "support/scratch_folder.hpp"
#include "talus/render/image.hpp"

namespace talus {
namespace {

constexpr IVec2 size(96, 64);

class Rendering : public testing::Test {
 protected:
  Rendering() { renderer.meshes().set_palette(palette); }

  // 3.2 m a side, from the grid's origin.
  MeshStore::GridId add_cube(const DVec3& position) {
    const ChunkRef chunk = Chunk::uniform(palette.plain("brick").value());
    Neighbourhood around;
    around[IVec3(0)] = chunk.get();
    ChunkQuads quads;
    mesh_chunk(around, quads.surface);
    MeshStore& store = renderer.meshes();
    const MeshStore::GridId grid = store.add_grid({.pose = {position}});
    store.show_mesh(store.add_mesh(grid, IVec3(0), quads).value(), 0);
    return grid;
  }

  Image draw() {
    const Result<> drawn = renderer.draw(frame, target);
    EXPECT_TRUE(drawn) << drawn.error().message;
    Image image{size, std::vector<std::uint8_t>(std::size_t{4} * size.x * size.y)};
    EXPECT_TRUE(target.read(image.rgba));
    EXPECT_EQ(renderer.poll(), 0U);
    return image;
  }

  Palette palette{MaterialTable::built_in()};
  std::unique_ptr<gpu::Device> device = gpu::Device::open().value();
  Renderer renderer{*device, 4096};
  gpu::Texture target{*device, size, gpu::Format::rgba8, gpu::Texture::attachment | gpu::Texture::copy};
  Frame frame{.kind = Frame::Kind::coverage,
              .render_size = size,
              .effects = {.shadow_cascades = 0,
                          .sky_rays = 0,
                          .lamp_rays = 0,
                          .shaft_steps = 0,
                          .cloud_steps = 0,
                          .plant_density = 0,
                          .eye_adaptation = false,
                          .bloom = false}};
};

bool is_brick(const IVec3& color) { return color.r > color.b; }

TEST_F(Rendering, CullsWhatFacesAwayOrIsOutOfViewOrHidden) {
  add_cube({-1.6, -1.6, -8});
  add_cube({-1.6, -1.6, 8});
  add_cube({-1.6, -1.6, -60});
  draw();
  EXPECT_EQ(renderer.report().quads_drawn, 2U);
  draw();
  draw();
  EXPECT_EQ(renderer.report().quads_drawn, 1U);
}

TEST_F(Rendering, AntialiasingSoftensEdgesAndLeavesNoTrail) {
  frame.kind = Frame::Kind::live;
  const MeshStore::GridId cube = add_cube({-1.6, -1.6, -12});
  const auto blended_pixels = [](const Image& image) {
    int count = 0;
    for (int x = 0; x < size.x; ++x) count += std::abs(image.at(x, 30).b - 150) < 55 ? 1 : 0;
    return count;
  };
  // The cube's edges fall in the middle of pixels.
  frame.camera.position.z = 1.6 * size.y / (2 * std::tan(glm::radians(30.0))) / 10.5 - 8.8;
  EXPECT_EQ(blended_pixels(draw()), 0);
  for (int i = 0; i < 15; ++i) draw();
  EXPECT_EQ(blended_pixels(draw()), 2);

  renderer.meshes().move_grid(cube, {{2.5, -1.6, -12}});
  const Image moved = draw();
  EXPECT_GT(moved.at(44, 30).b, 205);
  EXPECT_TRUE(is_brick(moved.at(74, 30)));
}

TEST_F(Rendering, TheOverlayIsTexturedTintedClippedAndSharp) {
  OverlayTextures& textures = renderer.textures();
  const std::array<std::uint8_t, 4> half_green{0, 255, 0, 128};
  const OverlayTexture texture = textures.create({1, 1}, half_green, OverlayTextures::Alpha::straight);
  const auto rectangle = [](const Vec2& low, const Vec2& high, std::uint32_t color, OverlayBatch batch) {
    batch.index_count = 6;
    return OverlayList{
        {{low, {}, color}, {{high.x, low.y}, {}, color}, {high, {}, color}, {{low.x, high.y}, {}, color}},
        {0, 1, 2, 0, 2, 3},
        {batch}};
  };
  const std::array lists{rectangle({3, 3}, {40, 20}, 0xff0000ff, {.clip_max = {11, 500}}),
                         rectangle({50, 30}, {70, 50}, 0xffffffff, {.texture = texture})};
  frame.overlay = lists;
  frame.render_size = size / 4;
  const Image image = draw();
  EXPECT_EQ(image.at(2, 3), IVec3(255, 0, 255));
  EXPECT_EQ(image.at(3, 3), IVec3(255, 0, 0));
  EXPECT_EQ(image.at(10, 19), IVec3(255, 0, 0));
  EXPECT_EQ(image.at(11, 19), IVec3(255, 0, 255));
  EXPECT_LE(max_component(glm::abs(image.at(60, 40) - IVec3(127, 128, 127))), 1);

  textures.update(texture, {0, 0}, {1, 1}, std::array<std::uint8_t, 4>{0, 0, 255, 255});
  EXPECT_EQ(draw().at(60, 40), IVec3(0, 0, 255));
}

TEST_F(Rendering, AnEditedShaderIsReloadedAndAMistakeInItChangesNothing) {
  const test::ScratchFolder folder;
  setenv("TALUS_SHADERS", folder.path().c_str(), 1);
  auto edit = [&, seconds = 0](std::string_view color) mutable {
    const std::string file = folder.write("coverage.wgsl", format_text(R"(
        @group(0) @binding(2) var picture: texture_storage_2d<rgba8unorm, write>;
        @compute @workgroup_size(pixel_group, pixel_group) fn main(@builtin(global_invocation_id) id: vec3u) {{
          textureStore(picture, id.xy, {});
        }})",
                                                                       color));
    // A file's clock is too coarse for edits that follow so quickly.
    std::filesystem::last_write_time(file, std::chrono::file_clock::now() + std::chrono::seconds(++seconds));
    return draw().at(5, 5);
  };
  EXPECT_EQ(draw().at(5, 5), IVec3(255, 0, 255));
  EXPECT_EQ(edit("vec4f(0, 1, 0, 1)"), IVec3(0, 255, 0));
  EXPECT_EQ(edit("no_such_color"), IVec3(0, 255, 0));
  EXPECT_EQ(edit("vec4f(0, 0, 1, 1)"), IVec3(0, 0, 255));
  unsetenv("TALUS_SHADERS");
}

TEST_F(Rendering, ALostDeviceFailsTheFrameAndDoesNotAbort) {
  add_cube({-1.6, -1.6, -8});
  draw();
  device->lose();
  const Result<> drawn = renderer.draw(frame, target);
  ASSERT_FALSE(drawn);
  EXPECT_TRUE(drawn.error().message.contains("lost"));
}

TEST(RangeAllocator, NeverOverlapsAndJoinsWhatComesBack) {
  constexpr std::uint32_t capacity = 1000;
  RangeAllocator allocator(capacity);
  std::vector<std::pair<std::uint32_t, std::uint32_t>> held;
  Random random(5);
  for (int step = 0; step < 5000; ++step) {
    const std::uint32_t length = 1 + random.below(60);
    if (const auto first = allocator.allocate(length)) {
      ASSERT_LE(*first + length, capacity);
      for (const auto& [other, other_length] : held)
        ASSERT_TRUE(*first + length <= other || other + other_length <= *first);
      held.emplace_back(*first, length);
    } else {
      std::swap(held[random.below(static_cast<int>(held.size()))], held.back());
      allocator.release(held.back().first, held.back().second);
      held.pop_back();
    }
  }
  for (const auto& [first, length] : held) allocator.release(first, length);
  EXPECT_EQ(allocator.allocate(capacity), 0U);
}

}  // namespace
}  // namespace talus
