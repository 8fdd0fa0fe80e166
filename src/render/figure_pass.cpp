#include "render/figure_pass.hpp"

#include "render/shaders.hpp"

namespace talus {
namespace {

constexpr float card_lean = 0.75F;  // Of the way to square with the camera.
// Away from the sun, for each metre of height. That leaves the shadow where it is, and keeps it off the card itself.
constexpr double caster_shear = 0.8;
constexpr std::size_t most_batches = std::size_t{1} << 20;

std::uint32_t packed_color(const Vec3& color, std::uint32_t alpha) {
  const glm::uvec3 bytes = glm::clamp(color, 0.0F, 1.0F) * 255.0F;
  return bytes.r | bytes.g << 8 | bytes.b << 16 | alpha << 24;
}

}  // namespace

Mat3 card_axes(const Vec3& look) {
  const Mat3 camera = camera_axes(look);
  const Vec3 up = glm::normalize(glm::mix(Vec3(0, 1, 0), camera[1], look.y < 0 ? card_lean : 0.0F));
  return {camera[0], up, glm::cross(camera[0], up)};
}

void FigurePass::compile() {
  const gpu::Shader shader = load_shader(device_, {"figures.wgsl"});
  const auto pipeline = [&](std::string_view vertex, std::string_view fragment) {
    const auto color = fragment.empty() ? std::nullopt : std::optional(gpu::Format::rg32_uint);
    return gpu::RasterPipeline(device_, shader,
                               {.vertex = vertex, .fragment = fragment, .color = color, .depth = gpu::Depth::nearer});
  };
  boxes_ = pipeline("box_vertex", "box_fragment");
  box_shadows_ = pipeline("box_vertex", "");
  triangles_ = pipeline("triangle_vertex", "triangle_fragment");
  triangle_shadows_ = pipeline("caster_vertex", "");
  outlines_ = {
      device_, shader, {.vertex = "triangle_vertex", .fragment = "outline_fragment", .color = gpu::Format::rg32_uint}};
}

MeshStore::GridId FigurePass::add_quads(std::uint64_t key, const Pose& pose, const Placed& placed, bool seen) {
  const auto [entry, is_new] = followed_.try_emplace(key);
  Followed& followed = entry->second;
  followed.present = true;
  if (is_new) followed.grid = scene_.add_grid({.pose = pose});
  scene_.move_grid(followed.grid, pose);
  const FigureStore::Place* place = store_.find(placed.quads.data());
  const DBox bounds = place != nullptr ? transformed(place->bounds, placed.axes, placed.origin) : DBox();
  if (followed.shape != placed.quads.data() || followed.axes != placed.axes || followed.bounds != bounds) {
    for (const DBox& box : {followed.bounds, bounds}) {
      if (!box.empty()) changed_.push_back(box);
    }
    followed = {followed.grid, placed.quads.data(), placed.axes, bounds, true};
  }
  if (place == nullptr || batches_.size() + unseen_.size() > most_batches) return followed.grid;
  auto& list = seen && lens_.may_see(bounds.moved(-eye_)) ? batches_ : unseen_;
  for (std::uint32_t first = 0; first < placed.quads.size(); first += layout::figure_batch_quads) {
    list.push_back({placed.axes[0], place->first_word + 8 * first, placed.axes[1],
                    static_cast<std::uint32_t>(placed.quads.size() - first), placed.axes[2], followed.grid,
                    placed.origin - eye_});
  }
  return followed.grid;
}

layout::FigureCorner FigurePass::textured(const Cutout* picture) const {
  const FigureStore::Place* place = picture != nullptr ? store_.find(picture->texels.data()) : nullptr;
  if (place == nullptr) return {};
  return {.first_texel = place->first_word,
          .texels = static_cast<std::uint32_t>(picture->size.x | picture->size.y << 16)};
}

void FigurePass::add_card(const Figures::Card& card, const Vec3& light) {
  const Mat3 axes = card_axes(lens_.axes[2]);
  const float side = card.mirrored ? -1 : 1;
  const Vec3 across_light = camera_axes(-light)[0];
  const DMat3 caster(across_light * (glm::dot(across_light, axes[0]) < 0 ? -side : side),
                     DVec3(0, 1, 0) - DVec3(light) * caster_shear, DVec3(0));
  layout::FigureCorner corner = textured(card.picture.get());
  corner.grid = add_quads(card.key, {card.feet, glm::quat_cast(axes)},
                          {card.picture->silhouette, caster * double{card.height}, card.feet}, false);
  if (!lens_.may_see(DBox().grown(2 * card.height).moved(card.feet - eye_))) return;
  const float width =
      side * card.height * static_cast<float>(card.picture->size.x) / static_cast<float>(card.picture->size.y);
  const Mat3 bent = axes * glm::mat3_cast(glm::angleAxis(-card.tilt, Vec3(0, 0, 1)));
  corner.color = packed_color(card.outline, static_cast<std::uint32_t>(glm::clamp(card.flash, 0.0F, 1.0F) * 127));
  has_outlines_ = has_outlines_ || card.outline != Vec3(0);
  for (const Vec2& uv : {Vec2(0, 0), Vec2(0, 1), Vec2(1, 0), Vec2(1, 0), Vec2(0, 1), Vec2(1, 1)}) {
    corner.position =
        Vec3(card.feet - eye_) + bent * Vec3(Vec2((uv.x - 0.5F) * width, (1 - uv.y) * card.height) * card.stretch, 0);
    corner.uv = uv;
    corners_.push_back(corner);
  }
}

void FigurePass::add_skin(const Figures::Skin& skin) {
  layout::FigureCorner corner = textured(skin.decal.get());
  DBox bounds;
  for (const Figures::Skin::Vertex& vertex : std::span(skin.vertices).first(skin.vertices.size() / 3 * 3)) {
    corner.position = Vec3(skin.origin - eye_) + vertex.position;
    corner.color = packed_color(vertex.color, 255);
    corner.normal = vertex.normal;
    corner.uv = vertex.uv;
    corners_.push_back(corner);
    bounds = bounds.merged(DBox().grown(1e-3).moved(skin.origin + DVec3(vertex.position)));
  }
  if (!bounds.empty()) skin_bounds_.push_back(bounds);
}

std::vector<DBox> FigurePass::update(const Figures* figures, const DVec3& eye, const Lens& lens, const Vec3& light) {
  eye_ = eye;
  lens_ = lens;
  lent_ = 0;
  batches_.clear();
  corners_.clear();
  seen_batches_ = skin_corners_ = 0;
  has_outlines_ = false;
  changed_ = std::exchange(skin_bounds_, {});
  if (figures != nullptr && figures->parts.size() + figures->cards.size() + figures->skins.size() > 0) {
    if (!boxes_) compile();
    store_.prepare(*figures);
    for (const Figures::Part& part : figures->parts)
      add_quads(part.key, part.pose, {*part.quads, part.pose.basis() * double{part.scale}, part.pose.position}, true);
    for (const Figures::Skin& skin : figures->skins) add_skin(skin);
    skin_corners_ = corners_.size();
    for (const Figures::Card& card : figures->cards) add_card(card, light);
    seen_batches_ = batches_.size();
    batches_.insert(batches_.end(), unseen_.begin(), unseen_.end());
    unseen_.clear();
    upload_all(device_, batch_table_, batches_);
    upload_all(device_, corner_table_, corners_);
  }
  for (auto entry = followed_.begin(); entry != followed_.end();) {
    if (std::exchange(entry->second.present, false)) {
      ++entry;
      continue;
    }
    scene_.remove_grid(entry->second.grid);
    if (!entry->second.bounds.empty()) changed_.push_back(entry->second.bounds);
    entry = followed_.erase(entry);
  }
  changed_.insert(changed_.end(), skin_bounds_.begin(), skin_bounds_.end());
  return std::move(changed_);
}

const gpu::Buffer& FigurePass::lend(const layout::CullView& view) {
  if (lent_ == views_.size()) views_.emplace_back(device_, sizeof view, gpu::Buffer::uniform);
  views_[lent_].set(view);
  return views_[lent_++];
}

void FigurePass::draw_camera(gpu::Commands& commands, const layout::CullView& view, const gpu::Texture& surfaces,
                             const gpu::Texture& depth) {
  if (seen_batches_ + corners_.size() == 0) return;
  const gpu::Buffer& uniforms = lend(view);
  // First, while the depths are those of the voxels alone.
  if (has_outlines_) {
    gpu::RasterPass pass = commands.raster("figures", {.color = &surfaces});
    pass.use(outlines_, {uniforms, store_.words(), corner_table_, depth});
    pass.draw(corners_.size());
  }
  gpu::RasterPass pass = commands.raster("figures", {.color = &surfaces, .depth = &depth});
  pass.use(boxes_, {uniforms, store_.words(), batch_table_});
  pass.draw(6 * layout::figure_batch_quads, seen_batches_);
  pass.use(triangles_, {uniforms, store_.words(), corner_table_});
  pass.draw(corners_.size());
}

void FigurePass::draw_shadows(gpu::Commands& commands, const layout::CullView& view,
                              const QuadPasses::ShadowArea& area) {
  if (batches_.size() + skin_corners_ == 0) return;
  const gpu::Buffer& uniforms = lend(view);
  gpu::RasterPass pass = commands.raster("shadows", {.depth = &area.map, .depth_layer = area.layer});
  pass.scissor(area.origin, area.size);
  pass.use(box_shadows_, {uniforms, store_.words(), batch_table_});
  pass.draw(6 * layout::figure_batch_quads, batches_.size());
  pass.use(triangle_shadows_, {uniforms, corner_table_});
  pass.draw(skin_corners_);
}

}  // namespace talus
