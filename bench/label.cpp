#include <algorithm>
#include <numeric>

#include "suites.hpp"
#include "talus/world/detail/components.hpp"

namespace talus::bench {
namespace {

constexpr int building_edge = 256;
constexpr int chunks_per_edge = building_edge / chunk_edge;
constexpr IBox all_voxels{IVec3(0), IVec3(building_edge)};
constexpr IBox building_chunks{IVec3(0), IVec3(chunks_per_edge)};

int index_in(int side, const IVec3& cell) { return (cell.y * side + cell.z) * side + cell.x; }

// The same voxels in the form that each side works on.
struct Building {
  std::vector<std::uint8_t> bytes =
      std::vector<std::uint8_t>(std::size_t{building_edge} * building_edge * building_edge);
  std::vector<Mask> masks = std::vector<Mask>(std::size_t{chunks_per_edge} * chunks_per_edge * chunks_per_edge);
};

// Floors and walls two voxels thick, in no step with the chunks, with a door and a window in each wall of each room.
bool is_built(const IVec3& voxel) {
  constexpr int storey = 30;
  constexpr int room = 50;
  const int height = voxel.y % storey;
  if (height < 2) return true;
  const auto is_wall = [&](int across, int along) {
    const int place = along % room;
    const bool door = place >= 8 && place < 17 && height < 22;
    const bool window = place >= 28 && place < 42 && height >= 11 && height < 23;
    return across % room < 2 && !door && !window;
  };
  return is_wall(voxel.x, voxel.z) || is_wall(voxel.z, voxel.x);
}

Building make_building(std::uint64_t seed) {
  Building building;
  for_each_cell(all_voxels,
                [&](const IVec3& voxel) { building.bytes[index_in(building_edge, voxel)] = is_built(voxel); });
  Random random(seed);
  for (int hole = 0; hole < 200; ++hole) {
    const IVec3 centre{random.below(building_edge), random.below(building_edge), random.below(building_edge)};
    const int radius = 4 + random.below(13);
    for_each_cell(IBox{centre, centre + 1}.grown(radius).intersection(all_voxels), [&](const IVec3& voxel) {
      const IVec3 away = voxel - centre;
      if (away.x * away.x + away.y * away.y + away.z * away.z <= radius * radius)
        building.bytes[index_in(building_edge, voxel)] = 0;
    });
  }
  for_each_cell(all_voxels, [&](const IVec3& voxel) {
    if (building.bytes[index_in(building_edge, voxel)] == 0) return;
    building.masks[index_in(chunks_per_edge, chunk_of(voxel))].set(within_chunk(voxel));
  });
  return building;
}

class ChunkLabels {
 public:
  void label(const Building& building) {
    chunks_.clear();
    chunks_.reserve(building.masks.size());
    first_node_.clear();
    parents_.clear();
    for_each_cell(building_chunks, [&](const IVec3& position) {
      const ChunkComponents& chunk = chunks_.emplace_back(building.masks[chunks_.size()]);
      const int first = first_node_.emplace_back(parents_.size());
      for (int piece = 0; piece < chunk.count(); ++piece) parents_.push_back(first + piece);
      for (int axis = 0; axis < 3; ++axis) {
        IVec3 earlier = position;
        if (--earlier[axis] < 0) continue;
        const int other = index_in(chunks_per_edge, earlier);
        for (const auto& [there, here] : chunks_[other].links_to(chunk, axis)) {
          const int kept = root(first_node_[other] + there);
          parents_[root(first + here)] = kept;
        }
      }
    });
    sizes_.assign(parents_.size(), 0);
    int node = 0;
    for (const ChunkComponents& chunk : chunks_) {
      for (int piece = 0; piece < chunk.count(); ++piece) sizes_[root(node++)] += chunk.size(piece);
    }
  }

  int piece_at(const IVec3& voxel) {
    const int chunk = index_in(chunks_per_edge, chunk_of(voxel));
    const IVec3 local = within_chunk(voxel);
    return root(first_node_[chunk] + chunks_[chunk].label_at(row_index(local.y, local.z), local.x));
  }
  int size(int piece) const { return sizes_[piece]; }

 private:
  int root(int node) {
    while (parents_[node] != node) node = parents_[node] = parents_[parents_[node]];
    return node;
  }

  std::vector<ChunkComponents> chunks_;
  std::vector<int> first_node_;
  std::vector<int> parents_;
  std::vector<int> sizes_;
};

// The peer. It keeps its buffers from run to run, so that it is not charged for fresh pages.
struct FloodLabels {
  void label(const Building& building) {
    labels.assign(building.bytes.size(), 0);
    sizes.assign(1, 0);
    const std::uint8_t* solid = building.bytes.data();
    std::uint16_t* label_of = labels.data();
    for (int seed = 0; seed < building_edge * building_edge * building_edge; ++seed) {
      if (solid[seed] == 0 || label_of[seed] != 0) continue;
      const auto piece = static_cast<std::uint16_t>(sizes.size());
      const auto enter = [&](int index) {
        if (solid[index] == 0 || label_of[index] != 0) return;
        label_of[index] = piece;
        stack.push_back(index);
      };
      int size = 0;
      for (enter(seed); !stack.empty(); ++size) {
        const int index = stack.back();
        stack.pop_back();
        // The neighbours along x go on last, so the fill runs along cache lines.
        const IVec3 voxel(index % building_edge, index / (building_edge * building_edge),
                          index / building_edge % building_edge);
        if (voxel.y > 0) enter(index - building_edge * building_edge);
        if (voxel.y < building_edge - 1) enter(index + building_edge * building_edge);
        if (voxel.z > 0) enter(index - building_edge);
        if (voxel.z < building_edge - 1) enter(index + building_edge);
        if (voxel.x > 0) enter(index - 1);
        if (voxel.x < building_edge - 1) enter(index + 1);
      }
      sizes.push_back(size);
    }
  }

  std::vector<std::uint16_t> labels;
  std::vector<int> sizes;  // By label; 0 is air.
  std::vector<int> stack;
};

// If each piece of the peer's is within one of ours that has the same size, the pieces are the same.
bool same_pieces(ChunkLabels& ours, const FloodLabels& peer) {
  std::vector<int> twins(peer.sizes.size(), -1);
  bool same = true;
  for_each_cell(all_voxels, [&](const IVec3& voxel) {
    const int label = peer.labels[index_in(building_edge, voxel)];
    if (label == 0) return;
    const int piece = ours.piece_at(voxel);
    if (twins[label] < 0) twins[label] = piece;
    same = same && twins[label] == piece && ours.size(piece) == peer.sizes[label];
  });
  return same;
}

Result<Measurement> label_buildings() {
  constexpr int buildings = 3;
  Measurement mean{.peer_ms = 0};
  ChunkLabels ours;
  FloodLabels peer;
  for (int seed = 0; seed < buildings; ++seed) {
    const Building building = make_building(seed);
    const Measurement one = compare([&] { ours.label(building); }, [&] { peer.label(building); }, 3, 5);
    if (!same_pieces(ours, peer)) return fail("the two sides found different pieces in building {}", seed);
    mean.ours_ms += one.ours_ms / buildings;
    *mean.peer_ms += *one.peer_ms / buildings;
    const double solid =
        std::accumulate(peer.sizes.begin(), peer.sizes.end(), 0.0) / (building_edge * building_edge * building_edge);
    mean.detail += format_text("{:.1f}% solid in {} pieces; ", 100 * solid, peer.sizes.size() - 1);
  }
  mean.detail += format_text("{:.1f} G voxels/s", building_edge * building_edge * building_edge / mean.ours_ms * 1e-6);
  return mean;
}

}  // namespace

void add_label_benchmarks(std::vector<Benchmark>& benchmarks) {
  benchmarks.push_back({"label/building", "flood fill", label_buildings});
}

}  // namespace talus::bench
