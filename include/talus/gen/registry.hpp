#pragma once

#include <any>
#include <functional>
#include <limits>
#include <string>
#include <vector>

#include "talus/gen/expression.hpp"
#include "talus/gen/features.hpp"
#include "talus/gen/planning.hpp"
#include "talus/gen/schema.hpp"

namespace talus::gen {

/// The ground of a level's point nodes, for planning. It ignores the y of the points that it is given.
class Ground {
 public:
  Ground() = default;
  explicit Ground(Sampler height) : height_(std::move(height)) {}

  std::vector<float> heights(std::span<const DVec3> points) const { return height_(points); }
  double height(const DVec3& point) const { return heights({&point, 1})[0]; }
  /// From differences over ±2 m.
  std::vector<Vec3> normals(std::span<const DVec3> points) const;

 private:
  Sampler height_;
};

struct Site {
  DVec3 at{0};
  std::uint64_t seed = 0;
};

/// A road, a river's surface, or the centres of a burrow's spheres.
struct Track {
  std::vector<DVec3> points;
  std::vector<float> radii;  ///< Of a burrow.
};

/// What the wires "sites" and "sites3" carry.
using SiteLayer = Layer<std::vector<Site>>;
/// What "paths", "paths3", "courses" and "burrows" carry.
using TrackLayer = Layer<std::vector<Track>>;

/// What one cell puts into the world.
struct Emission {
  std::vector<Op> ops;
  std::vector<Ribbon> ribbons;
  std::vector<Ribbon> clearances;  ///< Props keep off these.
  std::vector<Marker> markers;
};

/// A layer of emissions. Queries ask it only for what it says that it has.
struct Emitter {
  Layer<Emission> layer;
  bool has_ops = false;
  bool has_clearances = false;
  bool has_markers = false;
  bool has_rivers = false;
  double ribbon_width = 0;  ///< Of its widest ribbon, in metres; 0 if it has none.
  bool cuts_last = false;   ///< Its cuts apply after what any of its cells adds.
  double max_chunk_edge = std::numeric_limits<double>::infinity();  ///< Larger far chunks leave out its ops.
  double rise = 0;   ///< The metres that it may reach above the highest ground. Cells in 3D reach anywhere.
  double depth = 0;  ///< And below the lowest.
};

/// What a region node builds on. It runs after all point nodes.
class Region {
 public:
  virtual ~Region() = default;

  /// The final running values, with the weight of this node's masks.
  virtual const Point& point() const = 0;
  virtual const Ground& ground() const = 0;
  /// A spec with this node's name and seed.
  virtual LayerSpec layer(const Grid& grid) const = 0;
  virtual Planner& planner() = 0;

  /// What the node at a port gave. A "field" is a `Real`.
  template <class Type>
  const Type& input(std::string_view port) const {
    return std::any_cast<const Type&>(wired(port));
  }
  /// Gives what this node's wire carries.
  virtual void output(std::any value) = 0;
  virtual void emit(const Emitter& emitter) = 0;

 protected:
  virtual const std::any& wired(std::string_view port) const = 0;
};

struct Port {
  std::string name;
  /// "height", "warp", "regions", "sdf", "lattice" and "shafts" are running values. Others are addressed by name.
  std::string type;
  /// If set, the type that a node with these fields needs, or "" if it has no such port; `type` then only describes.
  std::function<std::string(const Value& node)> type_for;
  bool optional = false;  ///< It takes any number of names.
};

/// The optional ports `where` and `except`, which give `Point::weight`, after `others`.
std::vector<Port> with_masks(std::vector<Port> others);

/// A kind of node. It has `point` or `region`.
struct NodeKind {
  std::string name;
  std::string description;
  std::vector<Port> inputs;
  std::string output;  ///< A type, or empty.
  std::vector<Field> fields;
  /// Changes the running values of the output's type. Scopes and a field called `lod` are applied around it.
  std::function<void(const Value& node, Point& point)> point;
  std::function<void(const Value& node, Region& region)> region;
  bool is_own = false;  ///< It is an addition to the published format.

  /// The whole node as an object: `kind`, `name`, `in` and the fields.
  Field object() const;
};

/// The vocabulary of level files.
class NodeRegistry {
 public:
  static const NodeRegistry& built_in();

  /// Fails if the name is taken, or the kind is incomplete.
  Result<> add(NodeKind kind);
  std::span<const NodeKind> kinds() const { return kinds_; }
  const NodeKind* find(std::string_view name) const;

  /// A JSON Schema of level files, for text editors.
  std::string json_schema() const;
  /// Every key and kind, as Markdown.
  std::string reference_page() const;

 private:
  std::vector<NodeKind> kinds_;
};

/// The top-level object of a level file, and of a prefab's.
const Field& level_schema();
const Field& prefab_schema();

}  // namespace talus::gen
