#include "client/view/net_sources.hpp"

#include <algorithm>

namespace talus {
namespace {

// Props thin out over the last of their reach, and paint takes over there.
constexpr double cover_share_of_reach = 0.6;

// The ops and ribbons around some chunks, at one level.
class Features {
 public:
  Features(const TerrainSource& source, const IBox& samples, int lod)
      : source_(source), lod_(lod), cell_(source.world.voxel_size * (1 << lod)) {
    ops_ = source.world.level->ops(around(samples), cell_, source.style.has_cubes(lod));
    ribbons_ = source.world.level->ribbons(around(samples), cell_);
    op_bounds_.reserve(ops_.size());
    for (const gen::Op& op : ops_) op_bounds_.push_back(op.bounds());
  }

  DBox around(const IBox& samples) const { return in_metres(samples, cell_).grown(NetSource::margin_cells * cell_); }

  // Whether any could put a surface into samples that the point nodes fill, or leave empty.
  bool disturb(const IBox& samples, bool is_solid) const {
    const DBox box = around(samples);
    for (std::size_t i = 0; i < ops_.size(); ++i) {
      if (ops_[i].mode == (is_solid ? gen::OpMode::cut : gen::OpMode::add) && op_bounds_[i].overlaps(box)) return true;
    }
    return cell_ <= NetSource::coarsest_river_bed && std::ranges::any_of(ribbons_, [&](const gen::Ribbon& ribbon) {
             const auto [low, high] = std::minmax(ribbon.from.y, ribbon.to.y);
             return ribbon.river && (is_solid ? box.max.y > low - gen::Ribbon::depth : box.min.y < high + 1);
           });
  }

  GridSource grid(const IBox& samples, std::span<const EditedChunks::Entry> edits) const {
    GridSource grid{.ribbons = ribbons_,
                    .edits = source_.coarse->samples(*source_.generated, *source_.palette, samples, lod_, edits)};
    const DBox box = around(samples);
    for (std::size_t i = 0; i < ops_.size(); ++i) {
      if (!op_bounds_[i].overlaps(box)) continue;
      if (ops_[i].stamp == nullptr) {
        grid.ops.push_back(ops_[i]);
      } else {
        add_generated(voxels_touching(op_bounds_[i], cell_).intersection(samples), samples, grid.edits);
      }
    }
    return grid;
  }

 private:
  // The GPU has no models, so their voxels go to it as edits do.
  void add_generated(const IBox& cells, const IBox& samples, std::vector<Voxel>& edits) const {
    edits.resize(static_cast<std::size_t>(samples.size().x) * samples.size().y * samples.size().z);
    for_each_cell(chunks_of(cells), [&](const IVec3& position) {
      const ChunkRef chunk = source_.generated->chunk(position, lod_);
      for_each_cell(cells.intersection(voxels_of(position)), [&](const IVec3& cell) {
        Voxel& edit = edits[sample_index(samples, cell)];
        if (edit == GridSource::untouched && chunk->solid().test(within_chunk(cell)))
          edit = chunk->at(within_chunk(cell)) | GridSource::emptied;
      });
    });
  }

  const TerrainSource& source_;
  int lod_;
  double cell_;
  std::vector<gen::Op> ops_;
  std::vector<DBox> op_bounds_;
  std::vector<gen::Ribbon> ribbons_;
};

IBox halved(const IBox& cells) { return {cells.min >> 1, ((cells.max - 1) >> 1) + 1}; }

// Air where it is wholly beyond a bounded world.
Level::Fill fill_of(const FarWorld& world, const IBox& samples, double cell) {
  const DBox box = in_metres(samples, cell).grown(cell);
  const DBox limits = world.limits ? in_metres(*world.limits, world.voxel_size) : box;
  if (!limits.overlaps(box)) return Level::Fill::empty;
  const Level::Fill fill = world.level->prove(box, cell);
  return fill == Level::Fill::solid && !limits.contains(box) ? Level::Fill::unknown : fill;
}

double cover_from(const TerrainSource& source) {
  double reach = 0;
  for (const gen::PropClass& props : source.world.level->prop_classes())
    reach = std::max(reach, source.prop_reach(props));
  return cover_share_of_reach * reach;
}

}  // namespace

void plan_nets(const TerrainSource& source, std::span<const MeshOrder> orders, int lod,
               std::vector<MeshedChunk>& meshes) {
  const Level& level = *source.world.level;
  const double cell = source.world.voxel_size * (1 << lod);
  IBox all;
  std::vector<DVec3> centres;
  for (const auto& [chunk, fluid_only] : orders) {
    if (!fluid_only) all = all.merged(voxels_of(chunk));
    centres.push_back(in_metres(voxels_of(chunk), cell).centre());
  }
  const std::optional<IBox>& limits = source.world.limits;
  if (all.empty() || (limits && !in_metres(*limits, source.world.voxel_size).overlaps(in_metres(all.grown(2), cell))))
    return;

  const Level::Fill whole = fill_of(source.world, all.grown(1), cell);
  const std::vector<double> waters = source.style.has_cubes(lod) ? std::vector<double>() : level.water_levels();
  const std::vector<EditedChunks::Entry> edits = source.edits_in(halved(all).grown(1), lod + 1);
  const Features own(source, all.grown(1), lod);
  std::optional<Features> parent;
  std::vector<LevelSample> insides;

  for (std::size_t i = 0; i < orders.size(); ++i) {
    if (orders[i].fluid_only) continue;
    const IVec3& chunk = orders[i].chunk;
    NetSource net{
        .chunk = chunk, .lod = lod, .cells_away = source.style.net_cells / 2, .cover_from = cover_from(source)};
    const DBox box = in_metres(voxels_of(chunk), cell);
    Level::Fill fill = whole != Level::Fill::unknown ? whole : fill_of(source.world, net.own_samples(), cell);
    const auto is_edited = [&](const EditedChunks::Entry& edit) {
      return IBox{chunk_origin(edit.position) >> lod, ((chunk_origin(edit.position + 1) - 1) >> lod) + 1}.overlaps(
          net.own_samples());
    };
    const auto stands_here = [&](double water) { return water > box.min.y && water <= box.max.y; };
    if (own.disturb(net.own_samples(), fill == Level::Fill::solid) || std::ranges::any_of(edits, is_edited) ||
        (fill == Level::Fill::empty && std::ranges::any_of(waters, stands_here)))
      fill = Level::Fill::unknown;
    if (fill == Level::Fill::empty) continue;

    if (insides.empty()) insides = level.sample(centres, cell);
    net.buried = level.voxel(insides[i].material, 0);
    net.solid = fill == Level::Fill::solid;
    if (!net.solid) {
      if (!parent) parent.emplace(source, halved(all).grown(1), lod + 1);
      net.own = own.grid(net.own_samples(), edits);
      net.parent = parent->grid(net.parent_samples(), edits);
    }
    const auto meshed = std::ranges::find(meshes, chunk, &MeshedChunk::position);
    (meshed != meshes.end() ? *meshed : meshes.emplace_back(chunk)).net = plan_net(source.world, net);
  }
}

}  // namespace talus
