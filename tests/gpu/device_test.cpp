#include <gtest/gtest.h>

#include <array>
#include <cstdlib>
#include <numeric>

#include "talus/gpu/detail/commands.hpp"

namespace talus::gpu {
namespace {

class Gpu : public testing::Test {
 protected:
  void SetUp() override {
    auto opened = Device::open();
    ASSERT_TRUE(opened) << opened.error().message;
    device = std::move(*opened);
  }

  std::unique_ptr<Device> device;
};

TEST_F(Gpu, ComputesTimesAndReadsBack) {
  const ComputePipeline square(*device, Shader(*device, "square", R"(
    @group(0) @binding(0) var<storage, read_write> numbers: array<u32>;
    @compute @workgroup_size(4) fn main(@builtin(global_invocation_id) id: vec3u) { numbers[id.x] *= numbers[id.x]; })"));
  std::array<std::uint32_t, 4> numbers{2, 3, 4, 5};
  Buffer buffer(*device, sizeof numbers, Buffer::storage);
  buffer.write(numbers);
  Readback readback(*device, sizeof numbers);
  Timer timer(*device);

  Commands commands(*device, &timer);
  commands.compute("square", square, {buffer}, {1, 1});
  commands.copy(buffer, sizeof numbers, readback);
  ASSERT_TRUE(commands.submit());
  readback.request();
  device->wait();

  ASSERT_TRUE(readback.take(std::as_writable_bytes(std::span(numbers))));
  EXPECT_EQ(numbers, (std::array<std::uint32_t, 4>{4, 9, 16, 25}));
  std::vector<PassTime> passes;
  EXPECT_TRUE(timer.take(passes));
  EXPECT_EQ(passes.size(), device->timestamp_period() > 0 ? 1U : 0U);
}

TEST_F(Gpu, ATextureOfAwkwardSizeComesBackAsWritten) {
  const IVec2 size(37, 700);
  std::vector<std::uint8_t> written(static_cast<std::size_t>(size.x) * size.y * 4);
  std::ranges::iota(written, 0);
  Texture texture(*device, size, Format::rgba8, Texture::copy);
  texture.write({0, 0}, size, written);
  std::vector<std::uint8_t> read(written.size());
  ASSERT_TRUE(texture.read(read));
  EXPECT_EQ(read, written);
}

TEST_F(Gpu, AMistakeInAShaderIsReported) {
  const Shader shader(*device, "broken", "fn main() { return missing_name; }");
  ASSERT_FALSE(device->check());
  EXPECT_TRUE(device->check().error().message.contains("missing_name"));
  EXPECT_FALSE(Commands(*device).submit());
}

TEST_F(Gpu, TheDefaultLimitsApply) {
  const Texture texture(*device, {Texture::max_side + 1, 1}, Format::rgba8, 0);
  EXPECT_FALSE(device->check());
}

TEST(GpuDeathTest, NoAdapterIsAClearError) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto open_without_a_driver = [] {
    setenv("VK_DRIVER_FILES", "no_such_driver.json", 1);
    const auto device = Device::open();
    std::fputs(device ? "opened" : device.error().message.c_str(), stderr);
    std::exit(0);
  };
  EXPECT_EXIT(open_without_a_driver(), testing::ExitedWithCode(0), "no GPU.*VK_DRIVER_FILES");
}

}  // namespace
}  // namespace talus::gpu
