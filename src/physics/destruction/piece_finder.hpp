#pragma once

#include <array>
#include <functional>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "talus/world/detail/components.hpp"
#include "talus/world/world.hpp"

namespace talus {

/// A 6-connected set of solid voxels.
struct Piece {
  std::int64_t voxels = 0;
  ChunkMap chunks;
};

/// Finds the pieces of the terrain, or of a body, that are loose, by searching the graph of its chunks' components.
/// The voxels must not change while this exists.
class PieceFinder {
 public:
  explicit PieceFinder(const World& terrain) : terrain_(&terrain) {}
  explicit PieceFinder(const ChunkMap& body) : body_(&body) {}

  /// Searches from every solid voxel that is among or next to `removed`, in the chunk at `position`.
  void search_around(const IVec3& position, const Mask& removed);
  /// Searches from every solid voxel of a chunk.
  void search_chunk(const IVec3& position);

  /// For a body that was in one piece, in place of the searches above: tell it of every cut, then search once.
  void add_cut(const IVec3& position, const Mask& removed);
  /// Finds every piece but the largest, in time that does not depend on the size of that one. It too is found unless
  /// `may_remain` is true of its voxel count; what is true of one count must be true of every larger one.
  void search_all_but_largest(const std::function<bool(std::int64_t voxels)>& may_remain);

  /// The loose pieces found, in the order of finding. Terrain is anchored, and so not among them, exactly when it has
  /// more than `max_body_voxels`, is taller than `max_loose_height` or touches a bounded world's floor.
  std::size_t piece_count() const { return pieces_.size(); }
  std::int64_t voxels_in(std::size_t piece) const { return pieces_[piece].voxels; }
  Piece extract(std::size_t piece) const;

  /// How many chunks the searches have looked at, which measures their work.
  std::size_t chunks_visited() const { return cells_.size(); }

 private:
  class Race;
  using Label = ChunkComponents::Label;
  static constexpr int unvisited = -1;
  // Chunks from the lowest to the highest. A thin pillar of an endless interior would be followed for 1,000 km.
  static constexpr int max_loose_height = 128;

  struct Cell {
    IVec3 position;
    ChunkRef chunk;  // For terrain that is only proved solid, a stand-in.
    World::Proof proof = World::Proof::unknown;
    std::vector<int> search_of;  // By label.
    std::vector<Label> on_floor;
    std::array<std::optional<std::vector<std::pair<Label, Label>>>, 6> links;  // By face; sorted, own label first.
  };

  struct Node {
    Cell* cell;
    Label label;
  };

  struct Found {
    std::int64_t voxels = 0;
    std::vector<Node> nodes;
  };

  ChunkRef chunk_at(const IVec3& position) const;
  Cell& cell_at(const IVec3& position);
  std::vector<Node> nodes_around(const IVec3& position, const Mask& removed);
  static std::span<const std::pair<Label, Label>> links_of(const Node& node, int face, const Cell& neighbour);
  void search_from(const Node& seed);
  bool flood(const Node& seed, int search, Found& found);

  const World* terrain_ = nullptr;
  const ChunkMap* body_ = nullptr;
  std::unordered_map<IVec3, Cell, CellHash> cells_;
  int searches_ = 0;
  std::vector<Node> beside_cuts_;
  std::vector<Found> pieces_;
};

}  // namespace talus
