#pragma once

#include <map>
#include <tuple>

#include "gen/point/tape.hpp"

namespace talus::gen {

/// Records what is done with `Real`s, sharing equal steps. They point to it, so it never moves.
class Graph {
 public:
  explicit Graph(std::uint32_t seed) : all_{.seed = seed} {}
  Graph(const Graph&) = delete;
  Graph& operator=(const Graph&) = delete;

  /// Arithmetic, which is done at once if every operand is a constant.
  static Real compute(Code code, std::initializer_list<Real> operands);
  static bool same(Real a, Real b);
  /// Whether a value depends on nothing but x and z.
  bool is_flat(Real value) { return all_.steps[step_of(value)].stage == Stage::column; }

  Real input(Input which);
  Real anchor(const Anchor& anchor);
  Real hash(Real i, Real j, Real k, const IVec3& salt);
  Real noise(Code code, const Noise& noise, std::initializer_list<Real> offsets);
  Real lines(Lines lines, Real x, Real z);

  /// Runs `build`, whose steps are needed only where `condition` holds.
  void guarded(Real condition, const std::function<void()>& build);
  /// Names the height of which `Input::up` and `Input::drop` are the slopes.
  void set_ground(Real ground) { ground_ = ground; }

  /// The steps that `outputs` need.
  Tape extract(std::span<const Real> outputs);
  std::size_t size() const { return all_.steps.size(); }

 private:
  using Key = std::tuple<Code, std::array<int, 3>, int, std::uint32_t, float>;

  int step_of(Real value);
  Real record(Step step, std::initializer_list<Real> operands = {});

  Tape all_;
  std::map<Key, int> known_;
  std::map<Anchor, std::uint32_t> known_anchors_;
  std::vector<int> guards_{-1};
  Real ground_;
};

}  // namespace talus::gen
