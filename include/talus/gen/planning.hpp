#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "talus/core/coordinates.hpp"
#include "talus/core/error.hpp"

namespace talus {
class JobSystem;
}

// Planning layers. A layer is a pure function from a cell of its grid to data, and may read earlier layers around that
// cell. Cells are made when something needs them, and forgetting one changes nothing but the time to make it again.
namespace talus::gen {

struct Grid {
  double cell = 256;  ///< Metres.
  double cell_y = 0;  ///< 0 makes cells endless columns, whose y index is 0.

  IVec3 cell_of(const DVec3& point) const;
  /// At least one.
  IBox cells_in(const DBox& box) const;
  DBox box(const IVec3& key) const;
};

class LayerStore;

/// A handle to a layer, which its planner owns.
class AnyLayer {
 public:
  AnyLayer() = default;
  explicit AnyLayer(LayerStore* store) : store_(store) {}

  const Grid& grid() const;
  /// The metres by which a cell's data may extend beyond it.
  double reach() const;
  LayerStore* store() const { return store_; }

 protected:
  std::shared_ptr<const void> fetch(const IVec3& key) const;
  /// In the order of `for_each_cell`.
  std::vector<std::shared_ptr<const void>> fetch_all(const IBox& keys) const;

 private:
  LayerStore* store_ = nullptr;
};

template <class Data>
class Layer : public AnyLayer {
 public:
  using AnyLayer::AnyLayer;

  /// Waits for the cell if it is not there. For consumers: a layer reads others through its `PlanCell`.
  std::shared_ptr<const Data> at(const IVec3& key) const { return std::static_pointer_cast<const Data>(fetch(key)); }
  /// Calls `visit(data)` for each of some cells, in a fixed order.
  template <class Visit>
  void for_each(const IBox& keys, Visit&& visit) const {
    for (const std::shared_ptr<const void>& data : fetch_all(keys)) visit(*static_cast<const Data*>(data.get()));
  }
};

/// A promise to read `layer` only within `padding` metres of one's own cell.
struct Dependency {
  AnyLayer layer;
  double padding = 0;
};

struct LayerSpec {
  std::string name;
  std::uint64_t seed = 0;
  Grid grid;
  double reach = 0;
  std::vector<Dependency> dependencies;
  double prefetch = 0;       ///< Metres around a focus in which cells are made ahead of need.
  double keep = 0;           ///< Metres around a focus in which none is forgotten.
  std::size_t spare = 4096;  ///< How many other cells may be remembered.
};

/// The cell that is being made.
class PlanCell {
 public:
  PlanCell(LayerStore& layer, const IVec3& cell);

  /// Calls `visit(data)` for each cell of `layer` that touches `area`, in a fixed order. A cell outside the declared
  /// dependencies counts as a missed read, and is then made like any other.
  template <class Data, class Visit>
  void read(const Layer<Data>& layer, const DBox& area, Visit&& visit) const {
    const IBox cells = layer.grid().cells_in(area);
    count_misses(layer, cells);
    layer.for_each(cells, visit);
  }

  /// Whether a point belongs to this cell.
  bool owns(const DVec3& point) const;

  IVec3 key;
  DBox box;
  Random random;  ///< From the layer's seed and `key`.

 private:
  void count_misses(const AnyLayer& layer, const IBox& cells) const;

  LayerStore& layer_;
};

/// Owns layers. Once they are added, any number of threads may use it and them.
class Planner {
 public:
  static constexpr double max_cells_read = 20'000;  ///< By one cell, of one dependency.

  struct LayerStatus {
    std::string name;
    Grid grid;
    std::size_t cells = 0;  ///< Remembered now.
    std::uint64_t made = 0;
  };

  Planner();
  ~Planner();
  Planner(const Planner&) = delete;
  Planner& operator=(const Planner&) = delete;

  /// Fails if a padding takes in too many cells.
  static Result<> check(const LayerSpec& spec);
  /// `make` must depend on nothing but its cell and what it reads. Fails as `check` does.
  template <class Data>
  Result<Layer<Data>> add(LayerSpec spec, std::function<Data(PlanCell&)> make) {
    const auto shared = [make = std::move(make)](PlanCell& cell) { return std::make_shared<const Data>(make(cell)); };
    return add_store(std::move(spec), shared).transform([](LayerStore* store) { return Layer<Data>(store); });
  }

  /// Makes cells around these points on workers, nearest first, and forgets those that are far and unused. It is cheap
  /// to call often. `jobs` must outlive the work that it is given.
  void set_focus(std::span<const DVec3> points, JobSystem& jobs);
  /// Cells that workers have yet to finish.
  std::size_t queued() const;

  std::uint64_t reads_missed() const;
  std::vector<LayerStatus> status() const;

 private:
  struct State;
  Result<LayerStore*> add_store(LayerSpec spec, std::function<std::shared_ptr<const void>(PlanCell&)> make);

  std::shared_ptr<State> state_;
};

}  // namespace talus::gen
