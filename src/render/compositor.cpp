#include "render/compositor.hpp"

#include <bit>

#include "render/shaders.hpp"

namespace talus {

using gpu::Attribute;
using gpu::Buffer;

static_assert(sizeof(OverlayVertex) == 20);

Compositor::Compositor(gpu::Device& device, const OverlaySheets& sheets)
    : device_(device),
      sheets_(sheets),
      linear_(device, gpu::Sampler::Kind::color),
      target_size_(device, sizeof(Vec2), Buffer::uniform) {}

void Compositor::copy_sheets() {
  copies_.resize(sheets_.all().size());
  for (std::size_t texture = 0; texture < copies_.size(); ++texture) {
    const OverlaySheets::Sheet& sheet = sheets_.all()[texture];
    Copy& copy = copies_[texture];
    if (std::exchange(copy.revision, sheet.revision) == sheet.revision) continue;
    if (sheet.revision == 0) {
      copy = {};
      continue;
    }
    if (copy.texture.size() != sheet.size) copy.texture = {device_, sheet.size, gpu::Format::rgba8, gpu::Texture::copy};
    copy.texture.write({0, 0}, sheet.size, sheet.rgba);
  }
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
  copy_sheets();
  target_size_.set(Vec2(target_size));
  pass.vertices(vertices_);
  pass.indices(indices_);
  std::uint32_t first_vertex = 0;
  std::uint32_t first_index = 0;
  for (const OverlayList& list : overlay) {
    for (const OverlayBatch& batch : list.batches) {
      TALUS_ASSERT(batch.first_index + batch.index_count <= list.indices.size());
      TALUS_ASSERT(batch.texture < copies_.size() && copies_[batch.texture].texture);
      const IVec2 low = glm::max(batch.clip_min, 0);
      const IVec2 size = glm::min(batch.clip_max, target_size) - low;
      if (size.x <= 0 || size.y <= 0) continue;
      pass.use(triangles_, {copies_[batch.texture].texture, linear_, target_size_});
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
