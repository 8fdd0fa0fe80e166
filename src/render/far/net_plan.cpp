#include <algorithm>
#include <cmath>
#include <cstring>

#include "render/far/plans.hpp"

namespace talus {
namespace {

// Lengths in cells are multiples of one over this, so that shifting them by whole cells rounds nothing.
constexpr double exact_steps = 1024;
constexpr double op_reach = 2;  // Cells within which an op's distance decides where vertices lie.

// An op that is thinner than a cell is thickened to one, unless it is thinner than this share of one.
constexpr double least_thickened = 0.2;
constexpr double least_round_radius = 0.72;  // At which a line still meets a sample in every layer.
constexpr double least_op_length = 0.5;
constexpr double structure_swell = 0.3;
// Metres of a cell. The distances of 3D noise never grow large, so in wide cells it would swell to fill the sky.
constexpr double coarsest_swollen = 4;

constexpr double widest_line = 3;  // Half widths, in cells: wider roads are also paved, which fills their junctions;
constexpr double thinnest_line = 0.14;  // thinner ones are drawn this wide;
constexpr double faintest_line = 0.03;  // and still thinner ones not at all.

float exact(double cells) { return static_cast<float>(std::round(cells * exact_steps) / exact_steps); }
Vec3 exact(const DVec3& cells) { return {exact(cells.x), exact(cells.y), exact(cells.z)}; }

double thickened(double half, double least) { return half >= least * least_thickened ? std::max(half, least) : half; }

// From metres to cells.
gen::Op as_sampled(const gen::Op& metres, double cell, double voxel_size) {
  gen::Op op = metres.transformed({.position = DVec3(-0.5 * voxel_size / cell), .scale = 1 / cell});
  op.blend = metres.blend / cell;
  if (op.shape == gen::OpShape::gable) op.thickness *= op.half.z / std::max(std::hypot(op.half.z, 2 * op.half.y), 1e-9);
  const double across = 0.505 * (std::abs(op.yaw.cos) + std::abs(op.yaw.sin));
  if (op.thickness > 0) op.thickness = std::max(op.thickness, op.shape == gen::OpShape::gable ? 1.2 : 2 * across);
  if (op.mode == gen::OpMode::add) {
    op.half = {thickened(op.half.x, across), thickened(op.half.y, 0.505), thickened(op.half.z, across)};
    op.radius = thickened(op.radius, least_round_radius);
    if (op.shape == gen::OpShape::capsule) op.end_radius = thickened(op.end_radius, least_round_radius);
  }
  op.half = glm::max(op.half, 0.01);
  op.radius = std::max(op.radius, 0.01);
  return op;
}

// Turns one grid into tiles, each with the list of what reaches it.
class GridPlanner {
 public:
  GridPlanner(const FarWorld& world, NetPlan& plan, const IBox& samples, int lod)
      : world_(world),
        plan_(plan),
        samples_(samples),
        cell_(std::ldexp(world.voxel_size, lod)),
        lod_(lod),
        first_op_(plan.field.ops.size()) {}

  void add(const GridSource& grid, const NetSource& source, std::uint32_t base) {
    for (const gen::Op& op : grid.ops) add_op(op);
    const std::size_t op_count = plan_.field.ops.size() - first_op_;
    for (const gen::Ribbon& ribbon : grid.ribbons) add_ribbon(ribbon);

    layout::NetTile tile = describe(source, base);
    std::vector<std::uint32_t>& words = plan_.field.words;
    if (!grid.edits.empty()) {
      tile.edits = words.size();
      words.resize(words.size() + grid.edits.size() / 2);
      std::memcpy(&words[tile.edits], grid.edits.data(), std::span(grid.edits).size_bytes());
    }
    for (int z = 0, depth = 0; z < side(); z += depth) {
      depth = run_from(z, 2);
      for (int x = 0, width = 0; x < side(); x += width) {
        width = run_from(x, 0);
        add_tile(tile, {x, z}, {width, depth}, op_count);
      }
    }
  }

 private:
  int side() const { return samples_.size().x; }
  DVec3 in_metres(const IVec3& sample) const { return DVec3(sample) * cell_ + 0.5 * world_.voxel_size; }

  // How many samples from `first` on have its anchor.
  int sharing_anchor(int first, int axis) const {
    const int sample = samples_.min[axis] + first;
    return std::min(anchor_of(sample) + static_cast<int>(layout::net_anchor_cells / 2) - sample, side() - first);
  }
  int run_from(int first, int axis) const { return std::min<int>(sharing_anchor(first, axis), layout::net_tile); }

  void keep(layout::NetOp op, const DBox& reach) {
    op.low = glm::max(glm::ceil(reach.min) - DVec3(samples_.min), 0.0);
    op.high = glm::min(glm::floor(reach.max) - DVec3(samples_.min), side() - 1.0);
    if (min_component(op.high - op.low) >= 0) plan_.field.ops.push_back(op);
  }

  void add_op(const gen::Op& metres) {
    if (metres.stamp != nullptr || max_component(metres.bounds().size()) < least_op_length * cell_) return;
    const gen::Op op = as_sampled(metres, cell_, world_.voxel_size);
    keep({.center = exact(op.center - DVec3(samples_.min)),
          .kind = static_cast<unsigned>(op.shape) | static_cast<unsigned>(op.mode) << 4 | unsigned{op.material} << 8,
          .size = op.shape == gen::OpShape::capsule ? op.end - op.center : op.half,
          .radius = static_cast<float>(op.radius),
          .yaw = {op.yaw.cos, op.yaw.sin},
          .end_radius = static_cast<float>(op.end_radius),
          .thickness = static_cast<float>(op.thickness),
          .blend = static_cast<float>(op.blend)},
         op.bounds().grown(op_reach));
  }

  // From 1, or 0 if the net has three others already.
  unsigned paint_of(Voxel voxel) {
    for (int paint = 1; paint < 4; ++paint) {
      if (plan_.entries[paint] == 0) plan_.entries[paint] = palette_index(voxel);
      if (std::cmp_equal(plan_.entries[paint], palette_index(voxel))) return paint;
    }
    return 0;
  }

  void add_ribbon(const gen::Ribbon& ribbon) {
    const DVec2 half_widths = DVec2(ribbon.from_half_width, ribbon.to_half_width) / cell_;
    if (ribbon.river && cell_ <= NetSource::coarsest_river_bed)
      return add_use(ribbon, layout::net_river, half_widths, (gen::Ribbon::shore + gen::Ribbon::bank) / cell_);
    const double widest = std::max(half_widths.x, half_widths.y);
    if (widest < faintest_line) return;
    const Level& level = *world_.level;
    const unsigned paint = paint_of(ribbon.river ? level.fluid(-1) : level.voxel(ribbon.material, 1));
    add_use(ribbon, layout::net_line | paint << 4, glm::max(half_widths, thinnest_line), layout::net_line_reach);
    if (!ribbon.river && widest > widest_line) add_use(ribbon, layout::net_road, glm::max(half_widths - 1.0, 0.01), 0);
  }

  void add_use(const gen::Ribbon& ribbon, unsigned kind, const DVec2& half_widths, double margin) {
    margin += std::max(half_widths.x, half_widths.y);
    DVec3 from = (ribbon.from - 0.5 * world_.voxel_size) / cell_;
    const DVec3 way = (ribbon.to - ribbon.from) / cell_;
    DBox reach = DBox{glm::min(from, from + way), glm::max(from, from + way)}.grown(margin);
    reach.min.y = samples_.min.y;
    reach.max.y = samples_.max.y;
    from -= DVec3(samples_.min);
    keep({.center = {exact(from.x), ribbon.from.y, exact(from.z)},
          .kind = kind | unsigned{ribbon.material} << 8,
          .size = {way.x, ribbon.to.y - ribbon.from.y, way.z},
          .radius = static_cast<float>(half_widths.x),
          .end_radius = static_cast<float>(half_widths.y)},
         reach);
  }

  layout::NetTile describe(const NetSource& source, std::uint32_t base) const {
    const double distance = source.cells_away * cell_;
    layout::NetTile tile{
        .cell = static_cast<float>(cell_),
        .base = base,
        .side = static_cast<std::uint32_t>(side()),
        .upper_from = static_cast<std::uint32_t>(sharing_anchor(0, 1)),
        .first_op = static_cast<std::uint32_t>(first_op_),
        .low = Vec3(-1e4F),
        .high = Vec3(1e4F),
        .swell = cell_ < coarsest_swollen ? static_cast<float>(structure_swell * (1 - std::ldexp(1.0, -lod_))) : 0,
        .floor = static_cast<float>(in_metres(samples_.min).y),
        .distance = distance >= source.cover_from ? 1e30F : static_cast<float>(distance)};
    if (world_.limits) {
      const auto in_cells = [&](const IVec3& voxel) {
        return exact(glm::clamp((DVec3(voxel) - 0.5) * std::ldexp(1.0, -lod_) - DVec3(samples_.min), -1e4, 1e4));
      };
      tile.low = in_cells(world_.limits->min);
      tile.high = in_cells(world_.limits->max);
      tile.is_limited = 1;
    }
    return tile;
  }

  std::uint32_t anchors_at(const IVec3& anchor) {
    const auto known = std::ranges::find(anchors_, anchor, &std::pair<IVec3, std::uint32_t>::first);
    if (known != anchors_.end()) return known->second;
    return anchors_.emplace_back(anchor, plan_.field.add_anchors(world_.level->shader(), in_metres(anchor))).second;
  }

  void add_tile(layout::NetTile tile, const IVec2& first, const IVec2& size, std::size_t op_count) {
    const IVec3 anchor(anchor_of(samples_.min.x + first.x), anchor_of(samples_.min.y),
                       anchor_of(samples_.min.z + first.y));
    const IVec3 upper(anchor.x, anchor_of(samples_.max.y - 1), anchor.z);
    tile.first = samples_.min - anchor;
    tile.columns = first.x | first.y << 8 | size.x << 16 | size.y << 24;
    tile.anchors = anchors_at(anchor);
    tile.upper_anchors = anchors_at(upper);
    tile.anchor_heights = {in_metres(anchor).y, in_metres(upper).y};
    tile.list = plan_.field.words.size();
    // Slopes look a column beyond the tile.
    const Vec2 low(first - 1);
    const Vec2 high(first + size);
    for (std::size_t i = 0; first_op_ + i < plan_.field.ops.size(); ++i) {
      const layout::NetOp& op = plan_.field.ops[first_op_ + i];
      if (op.high.x < low.x || op.high.z < low.y || op.low.x > high.x || op.low.z > high.y) continue;
      plan_.field.words.push_back(i);
      ++(i < op_count ? tile.op_count : tile.ribbon_count);
    }
    plan_.field.tiles.push_back(tile);
  }

  const FarWorld& world_;
  NetPlan& plan_;
  IBox samples_;
  double cell_;
  int lod_;
  std::size_t first_op_;
  std::vector<std::pair<IVec3, std::uint32_t>> anchors_;
};

}  // namespace

std::shared_ptr<const NetPlan> plan_net(const FarWorld& world, const NetSource& source) {
  TALUS_ASSERT(source.lod <= FarTerrain::max_lod);
  const double cell = std::ldexp(world.voxel_size, source.lod);
  const DBox box = in_metres(voxels_of(source.chunk), cell);
  auto plan = std::make_shared<NetPlan>(NetPlan{.chunk = source.chunk,
                                                .lod = source.lod,
                                                .entries = {palette_index(source.buried), 0, 0, 0},
                                                .span = {box.min.y, box.max.y}});
  if (source.solid) return plan;
  GridPlanner(world, *plan, source.own_samples(), source.lod).add(source.own, source, 0);
  GridPlanner(world, *plan, source.parent_samples(), source.lod + 1)
      .add(source.parent, source, layout::net_parent_base);
  return plan;
}

}  // namespace talus
