#include "render/far/far_passes.hpp"

#include <algorithm>
#include <bit>

#include "render/conditions.hpp"
#include "render/shaders.hpp"
#include "talus/core/detail/prefetch.hpp"

namespace talus {
namespace {

constexpr std::size_t sifted_bytes = 80;
constexpr std::size_t max_sifted_bytes = std::size_t{128} << 20;
constexpr std::size_t max_models = 1 << 16;
constexpr std::size_t quads_a_prop = 24;  // On average, at most.
constexpr std::size_t prefetched_meshes = 8;
constexpr std::size_t max_items = 65'535;  // That one dispatch can take.
// A prop that is smaller than this many texels of a cascade casts no shadow in it.
constexpr float least_caster_texels = 3;

// The arguments of an indirect draw, and then how many quads and models were listed.
using FarDraw = std::array<std::uint32_t, 8>;

bool touches_tiles(const layout::CullView& view, const Vec2& low, const Vec2& high) {
  constexpr float side = layout::shadow_tiles;
  const IVec2 first(glm::clamp((low + 1.0F) * (side / 2), 0.0F, side));
  const IVec2 last(glm::ceil(glm::clamp((high + 1.0F) * (side / 2), 0.0F, side)));
  std::uint32_t touched = 0;
  for (int y = first.y; y < last.y; ++y) touched |= view.tiles[y / 4][y % 4];
  return (touched & row_bits(first.x, last.x)) != 0;
}

}  // namespace

FarPasses::FarPasses(gpu::Device& device, FarScene& scene) : device_(device), scene_(scene), baker_(device, scene) {
  for (gpu::Buffer& view : views_) view = {device, sizeof(layout::FarView), gpu::Buffer::uniform};
  if (!device.software()) compile(true);
}

void FarPasses::compile(bool with_props) {
  const auto sifter = [&](std::string_view file) {
    return gpu::ComputePipeline(device_, load_shader(device_, {"view.wgsl", "far_vertex.wgsl", "far_sift.wgsl", file}));
  };
  if (!sift_nets_) {
    sift_nets_ = sifter("far_nets.wgsl");
    const gpu::Shader shader = load_shader(device_, {"far_vertex.wgsl", "far_quads.wgsl"});
    gpu::RasterOptions options{.vertex = "depth_vertex", .depth = gpu::Depth::nearer, .cull_clockwise = true};
    depth_ = {device_, shader, options};
    options.vertex = "surface_vertex";
    options.fragment = "surface_fragment";
    options.color = gpu::Format::rg32_uint;
    surfaces_ = {device_, shader, options};
  }
  if (with_props && !sift_props_) {
    sift_props_ = sifter("far_props.wgsl");
    sift_models_ = sifter("far_models.wgsl");
    models_ = {device_, max_models * sizeof(layout::PropModel), gpu::Buffer::storage};
  }
}

template <class Value>
const gpu::Buffer* FarPasses::lend(const std::vector<Value>& values) {
  if (values.empty()) return nullptr;
  if (tables_lent_ == tables_.size()) tables_.emplace_back();
  upload_all(device_, tables_[tables_lent_], values);
  return &tables_[tables_lent_++];
}

layout::NetItem FarPasses::item_for(const PooledMesh& net, bool casting) const {
  const layout::NetJob parts = net.parts();
  const Seams& seams = net.seams;
  const IVec3 origin = (chunk_origin(net.chunk) - 1) * (1 << net.lod) - eye_voxel_;
  // Only the caps that face the eye.
  unsigned capped_sides = 0;
  for (int axis = 0; axis < 3 && !casting; ++axis) {
    if (origin[axis] + (2 << net.lod) > 0) capped_sides |= 1U << 2 * axis;
    if (origin[axis] + (31 << net.lod) < 0) capped_sides |= 2U << 2 * axis;
  }
  return {.origin = origin,
          .lod = static_cast<std::uint32_t>(net.lod),
          .first_vertex = parts.first_vertex,
          .first_parent = parts.first_parent,
          .first_quad = parts.first_quad,
          .quad_count = net.counts.quads,
          .cap_count = net.counts.caps,
          .capped_sides = capped_sides & seams.capped_sides,
          .coarser = seams.coarser,
          .finer = seams.finer,
          .morph = {seams.morph.x, 1 / (seams.morph.y - seams.morph.x)},
          .cubes = seams.cubes,
          .entries = net.entries};
}

std::vector<FarPasses::PageList> FarPasses::list(std::span<PooledMesh* const> meshes, bool casting) {
  const std::size_t pages = std::max<std::size_t>(scene_.pool()->page_count(), 1);
  std::vector<std::vector<layout::NetItem>> nets(pages);
  std::vector<std::vector<layout::PropItem>> props(pages);
  for (const PooledMesh* mesh : meshes) {
    if (!mesh->is_net()) {
      props[mesh->range.page].push_back(scene_.item_for(*mesh, eye_));
    } else if (const layout::NetItem item = item_for(*mesh, casting); item.quad_count + item.capped_sides > 0) {
      nets[mesh->range.page].push_back(item);
    }
  }
  std::vector<PageList> lists;
  for (std::size_t page = 0; page < pages; ++page) {
    if (nets[page].empty() && props[page].empty()) continue;
    lists.push_back({page, lend(nets[page]), lend(props[page]),
                     static_cast<int>(std::min(nets[page].size(), max_items)),
                     static_cast<int>(std::min(props[page].size(), max_items))});
    compile(!props[page].empty());
  }
  return lists;
}

void FarPasses::list_fluids(std::span<PooledMesh* const> meshes) {
  std::vector<std::vector<layout::NetFluidQuad>> by_page(scene_.pool()->page_count());
  for (const PooledMesh* net : meshes) {
    if (net->counts.fluid_quads == 0 || !net->seams.fluid) continue;
    const IVec3 origin = chunk_origin(net->chunk) * (1 << net->lod) - eye_voxel_;
    const std::uint32_t first = net->parts().first_fluid | static_cast<std::uint32_t>(net->lod) << 27;
    for (std::uint32_t quad = 0; quad < net->counts.fluid_quads; ++quad)
      by_page[net->range.page].push_back({origin, first + quad * layout::net_fluid_words});
    fluid_quad_count_ += net->counts.fluid_quads;
  }
  for (std::size_t page = 0; page < by_page.size(); ++page) {
    if (by_page[page].empty()) continue;
    fluid_lists_.push_back(
        {.page = page, .nets = lend(by_page[page]), .net_count = static_cast<int>(by_page[page].size())});
  }
}

void FarPasses::describe_view(const Frame& frame, const Lens& lens) {
  const double voxel_size = scene_.world().voxel_size;
  eye_ = frame.camera.position;
  eye_voxel_ = voxel_at(eye_, voxel_size);
  const auto sample = static_cast<float>(frame.kind == Frame::Kind::live ? ++frames_ % 16 : frame.sample);
  layout::FarView view{.eye_fraction = eye_ / voxel_size - DVec3(eye_voxel_) - 0.5,
                       .voxel_size = static_cast<float>(voxel_size),
                       .pixel_angle = 2 * lens.reach.y / static_cast<float>(frame.render_size.y),
                       .eye_height = static_cast<float>(eye_.y),
                       .dither = frame.effects.antialiasing ? 0.7F : 0,
                       .noise_phase = Vec2(0.7548777F, 0.5698403F) * sample};
  for (; view.stage < views_.size(); ++view.stage) views_[view.stage].set(view);
}

void FarPasses::begin_frame(gpu::Commands& commands, const Frame& frame, const Vec3& light,
                            std::vector<DBox>& changed) {
  FarStage& stage = scene_.stage();
  changed.insert(changed.end(), stage.changed.begin(), stage.changed.end());
  stage.changed.clear();
  tables_lent_ = draws_lent_ = fluid_quad_count_ = 0;
  clearance_ = frame.view_distance;
  casters_.clear();
  in_view_.clear();
  fluid_lists_.clear();
  if (stage.shown.empty()) return;

  const Lens lens(frame);
  describe_view(frame, lens);
  scene_.upload_looks();
  std::vector<PooledMesh*> seen;
  std::size_t quads = 0;
  for (std::size_t i = 0; i < stage.shown.size(); ++i) {
    if (i + prefetched_meshes < stage.shown.size()) prefetch(stage.shown[i + prefetched_meshes], sizeof(PooledMesh));
    PooledMesh* mesh = stage.shown[i];
    const DBox box = mesh->box.moved(-eye_);
    const double range = glm::length(glm::clamp(DVec3(0), box.min, box.max));
    if (range > (mesh->is_net() ? frame.view_distance : scene_.kind_of(*mesh).reach)) continue;
    if (mesh->is_net() && mesh->counts.quads > 0) clearance_ = std::min(clearance_, range);
    if (!mesh->is_net() || mesh->counts.quads > 0) {
      const double size = mesh->is_net() ? box.size().x : scene_.kind_of(*mesh).size;
      casters_.push_back({mesh, box.centre(), box.size() / 2.0, static_cast<float>(size)});
    }
    quads += mesh->is_net() ? mesh->counts.quads + mesh->counts.caps : mesh->range.words / 3 * quads_a_prop;
    if (lens.may_see(box)) seen.push_back(mesh);
  }
  const std::size_t bytes = std::min(std::bit_ceil((quads + (1 << 16)) * sifted_bytes), max_sifted_bytes);
  if (sifted_.size() < bytes) sifted_ = {device_, bytes, gpu::Buffer::storage};
  if (frame.kind != Frame::Kind::coverage && frame.effects.shadow_cascades > 0 && !is_indoors(frame))
    baker_.bake(commands, seen, eye_, light, frame.view_distance, frame.kind == Frame::Kind::still);
  in_view_ = list(seen, false);
  list_fluids(seen);
}

std::vector<PooledMesh*> FarPasses::casters(const layout::CullView& view) const {
  const Vec3 across(view.row_x);
  const Vec3 up(view.row_y);
  const float texel = 2 / (glm::length(across) * view.pixels.x);
  std::vector<PooledMesh*> meshes;
  for (const auto& [mesh, from_eye, half, size] : casters_) {
    if (size < least_caster_texels * texel) continue;
    const Vec3 centre = from_eye - view.origin;
    const Vec2 middle(glm::dot(across, centre), glm::dot(up, centre));
    const Vec2 reach(glm::dot(glm::abs(across), half), glm::dot(glm::abs(up), half));
    if (touches_tiles(view, middle - reach, middle + reach)) meshes.push_back(mesh);
  }
  return meshes;
}

const gpu::Buffer* FarPasses::sift(gpu::Commands& commands, const View& view, std::uint32_t stage) {
  const bool casting = stage == layout::far_casters;
  const std::vector<PageList> lists = casting ? list(casters(view.rows), true) : in_view_;
  last_draw_ = nullptr;
  if (lists.empty()) return nullptr;
  if (draws_lent_ == draws_.size())
    draws_.emplace_back(device_, sizeof(FarDraw), gpu::Buffer::uniform | gpu::Buffer::storage | gpu::Buffer::indirect);
  gpu::Buffer& draw = draws_[draws_lent_++];
  draw.set(FarDraw{6 * layout::batch_quads});

  const std::string_view name = casting ? "far shadow sift" : "far sift";
  const gpu::Buffer& far = views_[stage];
  const bool software = device_.software();
  bool has_props = false;
  for (const PageList& listed : lists) {
    const gpu::Buffer& page = scene_.pool()->page(listed.page);
    if (listed.nets != nullptr) {
      commands.compute(name, sift_nets_, {view.uniforms, far, view.pyramid, draw, sifted_, *listed.nets, page},
                       {software ? 1 : 16, listed.net_count});
    }
    if (listed.props != nullptr) {
      commands.compute(name, sift_props_,
                       {view.uniforms, far, view.pyramid, draw, sifted_, *listed.props, page, scene_.shapes(),
                        scene_.held_blocks(), models_},
                       {software ? 1 : 32, listed.prop_count});
      has_props = true;
    }
  }
  if (has_props && !casting) {
    commands.compute(name, sift_models_,
                     {view.uniforms, far, view.pyramid, draw, sifted_, models_, scene_.model_quads()},
                     {software ? 16 : 4096, 1});
  }
  return last_draw_ = &draw;
}

void FarPasses::draw(gpu::RasterPass& pass, const gpu::Buffer& indices, std::uint32_t stage) const {
  if (last_draw_ == nullptr) return;
  if (stage == layout::far_casters) {
    pass.use(depth_, {sifted_, *last_draw_});
  } else {
    pass.use(surfaces_, {sifted_, *last_draw_, views_[stage]});
  }
  pass.indices(indices);
  pass.draw_indexed_indirect(*last_draw_);
}

void FarPasses::draw_fluids(gpu::RasterPass& pass, const gpu::Buffer& view) {
  for (const PageList& listed : fluid_lists_) {
    if (!fluids_) {
      fluids_ = {device_,
                 load_shader(device_, {"far_fluid.wgsl"}),
                 {.vertex = "fluid_vertex",
                  .fragment = "fluid_fragment",
                  .color = gpu::Format::rg32_uint,
                  .depth = gpu::Depth::nearer}};
    }
    pass.use(fluids_, {view, views_[0], *listed.nets, scene_.pool()->page(listed.page)});
    pass.draw(6 * listed.net_count);
  }
}

}  // namespace talus
