#include "render/compositor.hpp"

#include <array>
#include <bit>

#include "render/shaders.hpp"

namespace talus {

using gpu::Attribute;
using gpu::Buffer;

static_assert(sizeof(OverlayVertex) == 20);

Compositor::Compositor(gpu::Device& device)
    : device_(device), linear_(device, gpu::Sampler::Kind::color), target_size_(device, sizeof(Vec2), Buffer::uniform) {
  create({1, 1}, std::array<std::uint8_t, 4>{255, 255, 255, 255}, Alpha::premultiplied);
}

Compositor::Sheet& Compositor::sheet(OverlayTexture texture) {
  TALUS_ASSERT(texture < sheets_.all().size() && sheets_[texture].texture);
  return sheets_[texture];
}

OverlayTexture Compositor::create(IVec2 size, std::span<const std::uint8_t> rgba, Alpha alpha) {
  const OverlayTexture texture = sheets_.add({{device_, size, gpu::Format::rgba8, gpu::Texture::copy}, alpha});
  update(texture, {0, 0}, size, rgba);
  return texture;
}

void Compositor::update(OverlayTexture texture, IVec2 origin, IVec2 size, std::span<const std::uint8_t> rgba) {
  std::vector<std::uint8_t> premultiplied;
  if (sheet(texture).given_as == Alpha::straight) {
    premultiplied.assign(rgba.begin(), rgba.end());
    for (std::size_t i = 0; i < rgba.size(); ++i) {
      if (i % 4 != 3) premultiplied[i] = (rgba[i] * rgba[i | 3] + 127) / 255;
    }
    rgba = premultiplied;
  }
  sheet(texture).texture.write(origin, size, rgba);
}

void Compositor::destroy(OverlayTexture texture) {
  TALUS_ASSERT(texture != 0 && sheet(texture).texture);
  sheets_.remove(texture);
}

void Compositor::compile(gpu::Format format) {
  const gpu::Shader shader = load_shader(device_, {"composite.wgsl"});
  format_ = format;
  stretch_ = {device_, shader, {.vertex = "picture_vertex", .fragment = "picture_fragment", .color = format}};
  triangles_ = {device_,
                shader,
                {.vertex = "overlay_vertex",
                 .fragment = "overlay_fragment",
                 .attributes = {Attribute::float2, Attribute::float2, Attribute::unorm4},
                 .color = format,
                 .blend = true}};
}

void Compositor::upload(std::span<const OverlayList> overlay) {
  const auto gather = [&]<class Item>(std::vector<Item> OverlayList::* member, Buffer& buffer, Buffer::Use use) {
    std::vector<Item> items;
    for (const OverlayList& list : overlay) items.insert(items.end(), (list.*member).begin(), (list.*member).end());
    const std::size_t bytes = std::bit_ceil(std::span(items).size_bytes() + 4096);
    if (buffer.size() < bytes) buffer = {device_, bytes, use};
    buffer.write(items);
  };
  gather(&OverlayList::vertices, vertices_, Buffer::vertex);
  gather(&OverlayList::indices, indices_, Buffer::index);
}

void Compositor::draw_overlay(gpu::RasterPass& pass, std::span<const OverlayList> overlay, IVec2 target_size) {
  upload(overlay);
  target_size_.set(Vec2(target_size));
  pass.vertices(vertices_);
  pass.indices(indices_);
  std::uint32_t first_vertex = 0;
  std::uint32_t first_index = 0;
  for (const OverlayList& list : overlay) {
    for (const OverlayBatch& batch : list.batches) {
      TALUS_ASSERT(batch.first_index + batch.index_count <= list.indices.size());
      const IVec2 low = glm::max(batch.clip_min, 0);
      const IVec2 size = glm::min(batch.clip_max, target_size) - low;
      if (size.x <= 0 || size.y <= 0) continue;
      pass.use(triangles_, {sheet(batch.texture).texture, linear_, target_size_});
      pass.scissor(low, size);
      pass.draw_indexed(first_index + batch.first_index, batch.index_count, first_vertex + batch.first_vertex);
    }
    first_vertex += list.vertices.size();
    first_index += list.indices.size();
  }
}

void Compositor::draw(gpu::Commands& commands, const gpu::Texture& picture, std::span<const OverlayList> overlay,
                      const gpu::Texture& target) {
  if (format_ != target.format()) compile(target.format());
  gpu::RasterPass pass = commands.raster("composite", {.color = &target, .clear_color = true});
  pass.use(stretch_, {picture, linear_});
  pass.draw(3);
  if (!overlay.empty()) draw_overlay(pass, overlay, target.size());
}

}  // namespace talus
