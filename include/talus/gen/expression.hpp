#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "talus/core/math.hpp"

// The language of point nodes. A kind's code runs once, when a level opens, and what it does with `Real`s is recorded.
// The SIMD evaluator, the proofs of empty space and the WGSL all come from that record.
namespace talus::gen {

class Graph;
struct Tape;

/// A binary32 number that may differ from point to point. A condition is 1 where it holds and 0 elsewhere.
class Real {
 public:
  Real(float constant = 0) : constant_(constant) {}  // NOLINT(google-explicit-constructor)

 private:
  friend class Graph;
  Graph* graph_ = nullptr;
  int step_ = -1;
  float constant_;
};

Real operator+(Real a, Real b);
Real operator-(Real a, Real b);
Real operator-(Real a);
Real operator*(Real a, Real b);
Real operator/(Real a, Real b);
Real min(Real a, Real b);
Real max(Real a, Real b);
Real abs(Real a);
Real floor(Real a);
/// 0 for a negative number.
Real sqrt(Real a);
Real less(Real a, Real b);
Real select(Real condition, Real if_true, Real if_false);

inline Real both(Real a, Real b) { return min(a, b); }
inline Real opposite(Real condition) { return 1 - condition; }
inline Real equal(Real a, Real b) { return opposite(less(0, abs(a - b))); }
/// low ≤ value < high.
inline Real within(Real value, float low, float high) { return both(opposite(less(value, low)), less(value, high)); }
inline Real clamp(Real value, Real low, Real high) { return min(max(value, low), high); }
inline Real length(Real a, Real b) { return sqrt(a * a + b * b); }
/// Rises smoothly from 0 at `from` to 1 at `to`.
Real smooth_step(float from, float to, Real value);
/// 1 between `low` and `high`, fading over ±`feather` at each.
Real window(Real value, float low, float high, float feather);
/// The distance from (x, y, z) to a box about the origin, negative inside.
Real box_distance(Real x, Real y, Real z, const Vec3& half);

enum class NoiseMode { fbm, ridged, billow };

/// Value noise in octaves, each of twice the frequency and half the amplitude of the last. It stays within ±0.5.
struct Noise {
  float scale = 1;  ///< Lattice cells a metre, in the first octave.
  int octaves = 1;
  NoiseMode mode = NoiseMode::fbm;
  DVec3 offset{0};    ///< Metres added to the position. 2D noise uses x and z.
  float y_ratio = 1;  ///< Of the scale along y to that along x and z.
};

/// What flows from node to node. A node changes those of its output's type.
struct RunningValues {
  Real height;
  Real warp_x, warp_z;
  Real alpha, beta;  ///< The region axes.
  Real distance = 1e6F, material = 1;
  Real storey, storey_offset;
  Real shaft_x, shaft_z, shaft_radius, shaft_distance = 1e6F;
};

/// Evaluates some `Real`s at points. Any number of threads may call it, and a point's values do not depend on the
/// others.
class Sampler {
 public:
  Sampler() = default;
  explicit Sampler(std::shared_ptr<const Tape> tape) : tape_(std::move(tape)) {}

  /// Value v of point p is at `v * points.size() + p`.
  std::vector<float> operator()(std::span<const DVec3> points, double voxel_size = 0.1) const;

 private:
  std::shared_ptr<const Tape> tape_;
};

/// The point that is being evaluated. There is no bare x or z, which would be imprecise far from the origin: positions
/// are taken from a place, within a cell, or by noise.
class Point : public RunningValues {
 public:
  explicit Point(Graph& graph);

  /// Metres along an axis from `place`.
  Real coordinate(int axis, double place = 0) const;

  struct Cell {
    Real index;   ///< ⌊coordinate / size + bias⌋.
    Real offset;  ///< coordinate − index · size.
  };
  /// `size` is at least 0.1 m, so that indices are exact.
  Cell cell(int axis, float size, float bias) const;

  /// At (x + shift_x, z + shift_z).
  Real noise_2d(const Noise& noise, Real shift_x = 0, Real shift_z = 0) const;
  /// It has no modes.
  Real noise_3d(const Noise& noise) const;
  /// In [0, 1), from the seed and the whole numbers (i, j, k) + salt.
  Real hash(Real i, Real j, Real k = 0, const IVec3& salt = IVec3(0)) const;
  /// From (x + shift_x, z + shift_z) to the nearest of some segments, given as pairs of ends, and at most `reach`.
  Real distance_to_lines(std::span<const DVec2> ends, float reach, Real shift_x, Real shift_z) const;

  Real voxel_size() const;
  /// `height`, with the beds and banks of rivers.
  Real surface() const;
  /// The y of the ground's normal.
  Real up() const;
  /// The metres of ground, from its top, that hold `depth`, at least one voxel, and all voxels that show at the sides.
  Real skin(float depth) const;

  /// `select(condition, value(), otherwise)`, which saves the work of `value` where the condition fails. Nothing else
  /// that `value` computes may be used outside it.
  Real when(Real condition, const std::function<Real()>& value, Real otherwise) const;

  /// Joins a solid at distance `to` to what is there.
  void add(Real to, int material_id);
  void cut(Real to) { distance = max(distance, -to); }

  Sampler sampler(std::span<const Real> values) const;

  /// Of the masks at the node's ports `where` and `except`; 1 with neither.
  Real weight = 1;
  /// What a node of the type "mask" or "field" gives.
  Real result;

 private:
  Graph* graph_;
};

}  // namespace talus::gen
