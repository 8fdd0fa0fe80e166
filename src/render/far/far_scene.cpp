#include "render/far/far_scene.hpp"

#include <cmath>

#include "render/shaders.hpp"

namespace talus {
namespace {

constexpr std::size_t held_words = std::size_t{FarTerrain::held_side} * FarTerrain::held_side;
static_assert(FarTerrain::held_side == 32, "a row of blocks is a word");

}  // namespace

FarScene::FarScene(gpu::Device& device, std::shared_ptr<FarPool> pool)
    : device_(device),
      pool_(std::move(pool)),
      field_(device),
      builder_(device, field_, *pool_),
      held_blocks_(device, (max_lod + 1) * held_words * sizeof(std::uint32_t), gpu::Buffer::storage) {}

void FarScene::open(const FarWorld& world) {
  world_ = world;
  field_.open(*world.level);
}

void FarScene::forget_props() {
  kinds_.assign(world_.level->prop_classes().size(), {});
  looks_ = {};
}

std::shared_ptr<FarMesh> FarScene::make(std::shared_ptr<const NetPlan> plan, bool urgent) {
  auto net = std::make_shared<PooledMesh>(*pool_, stage_);
  net->chunk = plan->chunk;
  net->lod = plan->lod;
  net->entries = plan->entries;
  net->cell = std::ldexp(world_.voxel_size, plan->lod);
  net->origin = DVec3(chunk_origin(plan->chunk) - 1) * net->cell + 0.5 * world_.voxel_size;
  // Its parent's first cell starts one sooner.
  net->box = {net->origin - net->cell, net->origin + (chunk_edge + 1.0) * net->cell};
  if (plan->field.tiles.empty()) {
    net->become_box();
  } else {
    builder_.add(net, std::move(plan), urgent);
  }
  return net;
}

void FarScene::define_props(int prop_class, const PropLooks& looks, int held_lod) {
  PropKind& kind = kinds_[prop_class];
  kind = {static_cast<std::uint32_t>(looks_.shapes.size()), std::min(held_lod, max_lod), looks.size, kind.reach};
  for (layout::PropShape shape : looks.shapes) {
    shape.model_quads += static_cast<std::uint32_t>(looks_.quads.size() / PropLooks::quad_words);
    looks_.shapes.push_back(shape);
  }
  looks_.quads.insert(looks_.quads.end(), looks.quads.begin(), looks.quads.end());
  looks_changed_ = true;
}

void FarScene::upload_looks() {
  if (!std::exchange(looks_changed_, false)) return;
  upload_all(device_, shape_table_, looks_.shapes);
  upload_all(device_, model_table_, looks_.quads);
}

std::shared_ptr<FarMesh> FarScene::make(const PropPlan& plan) {
  auto props = std::make_shared<PooledMesh>(*pool_, stage_);
  props->prop_class = plan.prop_class;
  props->origin = plan.origin;
  props->cell = plan.cell;
  props->box = plan.feet.grown(kinds_[plan.prop_class].size * plan.largest_scale);
  if (props->hold(plan.words.size())) pool_->page(props->range.page).write(plan.words, props->range.first);
  return props;
}

void FarScene::set_held_blocks(int lod, const IVec3& first, std::span<const IVec3> blocks) {
  std::array<std::uint32_t, held_words> words{};
  for (const IVec3& block : blocks) {
    const IVec3 at = block - first;
    if (IBox{IVec3(0), IVec3(held_side)}.contains(at)) words[at.y * held_side + at.z] |= 1U << at.x;
  }
  held_from_[lod] = first;
  held_blocks_.write(words, lod * held_words);
}

layout::PropItem FarScene::item_for(const PooledMesh& props, const DVec3& eye) const {
  const PropKind& kind = kind_of(props);
  layout::PropItem item{.origin = props.origin - eye,
                        .cell = static_cast<float>(props.cell),
                        .first = props.range.first,
                        .count = props.range.words / 3,
                        .first_shape = kind.first_shape,
                        .reach = static_cast<float>(kind.reach)};
  if (kind.held_lod >= 0) {
    const double block = std::ldexp(2 * chunk_edge * world_.voxel_size, kind.held_lod);
    item.map_origin = DVec3(held_from_[kind.held_lod]) * block - eye;
    item.map_scale = static_cast<float>(1 / block);
    item.map = kind.held_lod * held_words;
  }
  return item;
}

FarStatus FarScene::status() const {
  FarStatus status{pool_->used_bytes(), pool_->capacity_bytes(), 0, 0, builder_.sampled()};
  for (const PooledMesh* mesh : stage_.shown) {
    status.quads += mesh->counts.quads;
    if (!mesh->is_net()) status.props += mesh->range.words / 3;
  }
  return status;
}

}  // namespace talus
