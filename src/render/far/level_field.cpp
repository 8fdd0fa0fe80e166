#include "render/far/level_field.hpp"

#include <bit>
#include <unordered_map>

#include "render/shaders.hpp"

namespace talus {
namespace {

constexpr std::size_t points_a_run = 16'384;

}  // namespace

std::uint32_t FieldInputs::add_anchors(const gen::DensityShader& shader, const DVec3& origin) {
  const std::size_t first = words.size();
  words.resize(first + shader.anchor_words());
  shader.anchors(origin, std::span(words).subspan(first));
  return first;
}

void FieldInputs::append(const FieldInputs& other, std::uint32_t base) {
  const std::uint32_t shift = words.size();
  for (layout::NetTile tile : other.tiles) {
    tile.base += base;
    tile.anchors += shift;
    tile.upper_anchors += shift;
    tile.list += shift;
    if (tile.edits != 0) tile.edits += shift;
    tile.first_op += ops.size();
    tiles.push_back(tile);
  }
  words.insert(words.end(), other.words.begin(), other.words.end());
  ops.insert(ops.end(), other.ops.begin(), other.ops.end());
}

std::string level_prelude(const Level& level) {
  return format_text("const needs_slope = {};\n{}", level.shader().needs_slope(), level.shader().source());
}

void LevelField::open(const Level& level) {
  if (std::string prelude = level_prelude(level); prelude != prelude_) {
    prelude_ = std::move(prelude);
    pipeline_ = {};
  }
  std::vector<std::uint32_t> entries;
  for (std::uint32_t material = 0; material < layout::net_materials; ++material) {
    for (std::uint32_t slope = 0; slope < layout::net_slopes; ++slope)
      entries.push_back(palette_index(level.voxel(material, static_cast<float>(slope) / (layout::net_slopes - 1))));
  }
  const auto waters = std::ssize(level.water_levels());
  for (int water = -1; water < waters; ++water) entries.push_back(palette_index(level.fluid(water)));
  upload_all(device_, entries_, entries);
}

void LevelField::run(gpu::Commands& commands, const FieldInputs& inputs, Buffers& buffers, const gpu::Buffer& field) {
  if (!pipeline_)
    pipeline_ = {device_, load_shader(device_, {"far_ops.wgsl", "far_grid.wgsl", "far_field.wgsl"}, prelude_)};
  upload_all(device_, buffers.tiles, inputs.tiles);
  upload_all(device_, buffers.words, inputs.words);
  upload_all(device_, buffers.ops, inputs.ops);
  commands.compute("far field", pipeline_, {buffers.tiles, buffers.words, buffers.ops, entries_, field},
                   {inputs.tiles.size(), 1});
}

Result<std::vector<LevelSample>> sample_on_gpu(gpu::Device& device, const Level& level, std::span<const DVec3> points,
                                               double voxel_size) {
  const gpu::ComputePipeline pipeline(device,
                                      load_shader(device, {"far_ops.wgsl", "far_sample.wgsl"}, level_prelude(level)));
  TALUS_TRY(device.check());
  std::vector<LevelSample> samples;
  LevelField::Buffers buffers;
  while (samples.size() < points.size()) {
    FieldInputs inputs{.words = {std::bit_cast<std::uint32_t>(static_cast<float>(voxel_size))}};
    std::unordered_map<IVec3, std::uint32_t, CellHash> places;
    std::vector<layout::vec4f> offsets;
    for (const DVec3& point : points.subspan(samples.size(), std::min(points_a_run, points.size() - samples.size()))) {
      const IVec3 voxel = voxel_at(point, voxel_size);
      const IVec3 anchor(anchor_of(voxel.x), anchor_of(voxel.y), anchor_of(voxel.z));
      const DVec3 origin = DVec3(anchor) * voxel_size;
      if (!places.contains(anchor)) places[anchor] = inputs.add_anchors(level.shader(), origin);
      offsets.emplace_back(point - origin, places[anchor]);
    }
    std::vector<Vec2> values(offsets.size());
    const gpu::Buffer results(device, std::span(values).size_bytes(), gpu::Buffer::storage);
    gpu::Readback readback(device, results.size());
    upload_all(device, buffers.tiles, offsets);
    upload_all(device, buffers.words, inputs.words);
    gpu::Commands commands(device);
    commands.compute("sample", pipeline, {buffers.tiles, buffers.words, results},
                     {values.size() / layout::far_group + 1, 1});
    commands.copy(results, results.size(), readback);
    TALUS_TRY(commands.submit());
    readback.request();
    device.wait();
    TALUS_TRY(device.check());
    if (!readback.take(std::as_writable_bytes(std::span(values)))) return fail("the GPU did not return the samples");
    for (const Vec2& value : values) samples.push_back({value.x, static_cast<int>(value.y)});
  }
  return samples;
}

}  // namespace talus
