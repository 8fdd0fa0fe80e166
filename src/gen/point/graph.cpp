#include "gen/point/graph.hpp"

#include <algorithm>

#include "gen/point/noise.hpp"
#include "talus/core/error.hpp"

namespace talus::gen {
namespace {

// Marks what the marked steps depend on.
void mark_needs(const Tape& tape, std::vector<bool>& needed) {
  for (int index = static_cast<int>(tape.steps.size()) - 1; index >= 0; --index) {
    if (!needed[index]) continue;
    const Step& step = tape.steps[index];
    for (const int other : {step.operands[0], step.operands[1], step.operands[2], step.guard}) {
      if (other >= 0) needed[other] = true;
    }
  }
}

template <class Item>
void move_table_entry(const std::vector<Item>& from, std::vector<Item>& to, Step& step) {
  to.push_back(from[step.index]);
  step.index = to.size() - 1;
}

void plan_stages(Tape& tape) {
  std::vector<bool> kept(tape.steps.size());
  for (const int output : tape.outputs) kept[output] = true;
  tape.last_use.assign(tape.steps.size(), -1);
  for (int index = 0; index < std::ssize(tape.steps); ++index) {
    tape.stages[static_cast<int>(tape.steps[index].stage)].push_back(index);
  }
  for (const std::vector<int>& stage : tape.stages) {
    for (const int index : stage) {
      const Step& step = tape.steps[index];
      for (const int other : {step.operands[0], step.operands[1], step.operands[2], step.guard}) {
        if (other < 0) continue;
        tape.last_use[other] = index;
        if (step.stage == Stage::point && tape.steps[other].stage != Stage::point) kept[other] = true;
      }
    }
  }
  for (int index = 0; index < std::ssize(tape.steps); ++index) {
    if (kept[index] || index == tape.ground) tape.last_use[index] = -1;
    if (kept[index] && tape.steps[index].stage != Stage::point) tape.handed_on.push_back(index);
  }
}

}  // namespace

bool Graph::same(Real a, Real b) { return a.step_ == b.step_ && a.constant_ == b.constant_; }

int Graph::step_of(Real value) {
  TALUS_ASSERT(value.graph_ == nullptr || value.graph_ == this);
  return value.graph_ != nullptr ? value.step_ : record({.value = value.constant_}).step_;
}

Real Graph::record(Step step, std::initializer_list<Real> operands) {
  for (int place = 0; const Real operand : operands) {
    const int source = step.operands[place++] = step_of(operand);
    step.stage = std::max(step.stage, all_.steps[source].stage);
  }
  Real result;
  result.graph_ = this;
  // A value from outside a guard serves within it too.
  for (const int guard : guards_) {
    const auto found = known_.find({step.code, step.operands, guard, step.index, step.value});
    if (found == known_.end()) continue;
    result.step_ = found->second;
    return result;
  }
  if (!step.is_leaf()) step.guard = guards_.back();
  if (step.guard >= 0) step.stage = std::max(step.stage, all_.steps[step.guard].stage);
  result.step_ = static_cast<int>(all_.steps.size());
  known_[{step.code, step.operands, step.guard, step.index, step.value}] = result.step_;
  all_.steps.push_back(step);
  return result;
}

Real Graph::compute(Code code, std::initializer_list<Real> operands) {
  std::array<Real, 3> all{};
  std::ranges::copy(operands, all.begin());
  const auto [a, b, c] = all;
  if (code == Code::select && (a.graph_ == nullptr || same(b, c))) return a.constant_ > 0 ? b : c;
  if ((code == Code::add || code == Code::subtract) && same(b, 0)) return a;
  if ((code == Code::add && same(a, 0)) || (code == Code::multiply && same(a, 1))) return b;
  if (code == Code::multiply && same(b, 1)) return a;
  if (code == Code::multiply && (same(a, 0) || same(b, 0))) return 0;
  for (const Real operand : operands) {
    if (operand.graph_ != nullptr) return operand.graph_->record({.code = code}, operands);
  }
  return apply({.code = code}, a.constant_, b.constant_, c.constant_);
}

Real Graph::input(Input which) {
  const Stage stage = which == Input::y ? Stage::point : which >= Input::up ? Stage::slope : Stage::column;
  return record({.code = Code::input, .stage = stage, .index = static_cast<std::uint32_t>(which)});
}

Real Graph::anchor(const Anchor& anchor) {
  const auto [entry, added] = known_anchors_.try_emplace(anchor, all_.anchors.size());
  if (added) all_.anchors.push_back(anchor);
  return record(
      {.code = Code::anchor, .stage = anchor.axis == 1 ? Stage::point : Stage::column, .index = entry->second});
}

Real Graph::hash(Real i, Real j, Real k, const IVec3& salt) {
  return record({.code = Code::hash, .index = lattice_key(salt, all_.seed)}, {i, j, k});
}

Real Graph::noise(Code code, const Noise& noise, std::initializer_list<Real> offsets) {
  if (noise.octaves == 0) return 0;
  all_.noises.push_back(noise);
  return record({.code = code, .index = static_cast<std::uint32_t>(all_.noises.size() - 1)}, offsets);
}

Real Graph::lines(Lines lines, Real x, Real z) {
  all_.lines.push_back(std::move(lines));
  return record({.code = Code::lines, .index = static_cast<std::uint32_t>(all_.lines.size() - 1)}, {x, z});
}

void Graph::guarded(Real condition, const std::function<void()>& build) {
  if (same(condition, 1)) return build();
  Real outer = 1;
  if (guards_.back() >= 0) {
    outer = {};
    outer.graph_ = this;
    outer.step_ = guards_.back();
  }
  guards_.push_back(step_of(outer * condition));
  build();
  guards_.pop_back();
}

Tape Graph::extract(std::span<const Real> outputs) {
  Tape tape{.seed = all_.seed};
  for (const Real output : outputs) tape.outputs.push_back(step_of(output));
  const int ground = step_of(ground_);
  std::vector<bool> needed(size());
  for (const int output : tape.outputs) needed[output] = true;
  mark_needs(all_, needed);
  for (std::size_t index = 0; index < size(); ++index) {
    if (needed[index] && all_.steps[index].stage == Stage::slope) tape.ground = ground;
  }
  if (tape.ground >= 0) {
    needed[ground] = true;
    mark_needs(all_, needed);
  }

  std::vector<int> renumbered(size());
  const auto renumber = [&](int& index) { index = index < 0 ? -1 : renumbered[index]; };
  for (std::size_t index = 0; index < size(); ++index) {
    if (!needed[index]) continue;
    renumbered[index] = static_cast<int>(tape.steps.size());
    Step& step = tape.steps.emplace_back(all_.steps[index]);
    std::ranges::for_each(step.operands, renumber);
    renumber(step.guard);
    if (step.code == Code::anchor) move_table_entry(all_.anchors, tape.anchors, step);
    if (step.code == Code::lines) move_table_entry(all_.lines, tape.lines, step);
    if (step.code == Code::noise_2d || step.code == Code::noise_3d) move_table_entry(all_.noises, tape.noises, step);
  }
  std::ranges::for_each(tape.outputs, renumber);
  renumber(tape.ground);
  plan_stages(tape);
  return tape;
}

}  // namespace talus::gen
