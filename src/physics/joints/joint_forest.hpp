#pragma once

#include <span>
#include <vector>

#include "physics/joints/joint_pose.hpp"

namespace talus {

/// Solves rigid joints that form no loop of moving bodies, all at once and exactly, in time linear in their number.
/// Solved one by one, a rope would stretch by as much as its load outweighs its segments.
///
/// From the leaves inwards, each joint makes its parent body answer impulses as it would with the subtree attached.
/// From the root outwards, each then takes the impulse that matches its subtree to the parent's final motion.
class JointForest {
 public:
  /// Takes as many of the joints as it can, and marks them. `starts` must last for the tick.
  void build(std::span<const JointPose> starts, const SolverBodies& bodies, std::vector<bool>& taken);
  void solve(SolverPass pass, SolverBodies& bodies);

 private:
  static constexpr int max_rows = 5;
  static constexpr int no_member = -1;
  using Six = std::array<double, 6>;  // Linear, then angular.
  using Rows = std::array<Six, max_rows>;
  using Values = std::array<double, max_rows>;
  using Square = std::array<Values, max_rows>;

  // A body that joints can move.
  struct Member {
    int slot;
    Six motion{};
    std::array<Six, 6> response{};  // The change in its motion for each unit of impulse.
    float stiffening = 0;           // kg·m².
  };

  struct Side {
    int end;
    int member;
    Rows rows{};   // The speed along each row, for each unit of the body's motion.
    Rows kicks{};  // The change in that motion for a unit impulse along each row.
  };

  struct Link {
    const JointPose* start;
    Side child;
    Side parent;
    int count = 0;    // Of rows.
    Square alone{};   // Factors of the rows' response with the parent held still,
    Square joined{};  // and with it free.
    Values correction{};
    Values child_speeds{};
  };

  void stiffen(SolverBodies& bodies, bool damps);
  static void set_rows(Link& link, const SolverBodies& bodies);
  void factor(Link& link);
  void solve_links(SolverBodies& bodies, bool corrects);

  std::vector<Member> members_;
  std::vector<Link> links_;  // Children first.
  bool is_factored_ = false;
};

}  // namespace talus
