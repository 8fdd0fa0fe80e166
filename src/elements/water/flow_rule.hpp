// The shallow-water equations between pools. A pool is the fluid that stands on the floor of one gap in a column of
// voxels, and a pipe joins two gaps that open on each other. Lengths are voxels and times substeps.
#pragma once

#include <algorithm>
#include <cmath>

#include "talus/core/coordinates.hpp"
#include "talus/world/palette.hpp"

namespace talus {

inline constexpr int full_fill = Condition::full_fill;
inline constexpr float one_level = 1.0F / full_fill;

struct FlowLaw {
  static constexpr float max_speed = 0.5F;
  static constexpr float max_speed_sum = 0.7F;  ///< Over both axes.
  static constexpr float max_diffusion = 0.2F;  ///< A quarter is unstable.
  static constexpr float bed_friction = 0.02F;

  FlowLaw(double voxel_size, double metric_gravity) {
    constexpr double top_speed = 6;        // m/s that even the finest voxels allow.
    constexpr double drag_rate = 0.35;     // 1/s.
    constexpr double film_depth = 0.01;    // Metres.
    constexpr double fall_height = 0.25;   // Metres.
    constexpr double lead_seconds = 0.03;  // At 1 m, and by the root of the size.
    substeps = static_cast<int>(std::ceil(top_speed * tick_seconds / voxel_size / max_speed - 1e-9));
    const double seconds = tick_seconds / substeps;
    metres_per_second = static_cast<float>(voxel_size / seconds);
    gravity = static_cast<float>(std::max(metric_gravity, 0.0) * seconds * seconds / voxel_size);
    lead = static_cast<float>(lead_seconds * std::sqrt(voxel_size) / seconds);
    max_stiffness = static_cast<float>(max_diffusion / lead);
    drag = static_cast<float>(drag_rate * seconds);
    film = std::max(static_cast<float>(film_depth / voxel_size), 0.6F * one_level);
    // Large voxels make large basins, whose slow levelling would be taken for swell.
    swell_kept = static_cast<float>(1 - 0.15 * std::clamp((0.5 - voxel_size) / 0.4, 0.0, 1.0));
    fall = std::max(static_cast<float>(fall_height / voxel_size), 0.9F);
  }

  /// The depth under which fluid hardly flows.
  float shallow() const { return 2 * film + one_level; }

  int substeps;             ///< In a tick.
  float metres_per_second;  ///< Of a speed of 1.
  float gravity;
  float lead;           ///< A pipe flows as if its slope had acted for this long already, which smooths out ripples.
  float max_stiffness;  ///< The square of the speed of waves, however deep.
  float drag;
  float swell_kept;  ///< Of a gentle current that is slowing down, each time that it is calmed.
  float film;        ///< The depth that clings to a floor.
  float fall;        ///< Fluid that would drop further than this leaves its pipe and falls freely.
};

/// One end of a pipe, with velocities along and across it; or what that end gains of depth and momentum.
struct PipeEnd {
  float depth;
  float along;
  float across;
};

struct Exchange {
  float flow;  ///< From a to b.
  PipeEnd a;
  PipeEnd b;
};

// Unlike std::min and std::max these return values, which compilers turn into single instructions.
inline float lesser(float a, float b) { return a < b ? a : b; }
inline float greater(float a, float b) { return a > b ? a : b; }
inline float within(float value, float limit) { return lesser(greater(value, -limit), limit); }

/// How deep the fluid of each end stands in a pipe.
struct Wetting {
  float a;
  float b;
  float per_sum;
  float head;  ///< How much higher a's surface is.
};

struct Drive {
  float push;
  float speed;
};

/// `step` is how much higher b's floor is, and `opening` the pipe's height. `keep` is 1, or 0 where what flows falls.
/// A flooded pool's depth goes on above its ceiling, as its pressure.
[[gnu::always_inline]] inline Wetting wetting_of(const FlowLaw& law, float depth_a, float depth_b, float step,
                                                 float opening, float keep) {
  constexpr float tiny = 1e-6F;
  const float head_a = greater(depth_a - greater(step, 0) - law.film, 0);
  const float head_b = greater(depth_b - greater(-step, 0) - law.film, 0);
  // A flood may reach a fall before it is judged again, and is then too deep to go over as one.
  const float height = lesser(opening, greater(std::abs(step), keep * opening));
  const float wet_a = lesser(head_a, height);
  const float wet_b = lesser(head_b, height);
  return {wet_a, wet_b, 1 / (wet_a + wet_b + tiny), head_a - head_b};
}

[[gnu::always_inline]] inline Drive drive_of(const FlowLaw& law, const PipeEnd& a, const PipeEnd& b,
                                             const Wetting& wet) {
  // A pool cannot lose more than it has, so what its current takes is not there for its slopes.
  const float spare = 1 - greater(std::abs(a.along) + std::abs(a.across), std::abs(b.along) + std::abs(b.across));
  const float push = lesser(law.gravity, 2 * law.max_stiffness * spare * wet.per_sum) * wet.head;
  const float carried = (wet.a * a.along + wet.b * b.along) * wet.per_sum;
  return {push, within(carried + within(law.lead * push, FlowLaw::max_diffusion * spare), FlowLaw::max_speed)};
}

[[gnu::always_inline]] inline Exchange exchange_of(const PipeEnd& a, const PipeEnd& b, const Wetting& wet,
                                                   const Drive& drive, float keep) {
  const float to_b = greater(drive.speed, 0) * wet.a;
  const float to_a = greater(-drive.speed, 0) * wet.b;
  const float into_a = to_a * keep;
  const float into_b = to_b * keep;
  const float along = a.along - b.along;
  const float across = a.across - b.across;
  return {to_b - to_a,
          {into_a - to_b, drive.push * wet.a * 0.5F - into_a * along, -into_a * across},
          {into_b - to_a, drive.push * wet.b * 0.5F + into_b * along, into_b * across}};
}

/// The three stages together, for one pipe.
[[gnu::always_inline]] inline Exchange exchange_through(const FlowLaw& law, const PipeEnd& a, const PipeEnd& b,
                                                        float step, float opening, float keep) {
  const Wetting wet = wetting_of(law, a.depth, b.depth, step, opening, keep);
  return exchange_of(a, b, wet, drive_of(law, a, b, wet), keep);
}

/// A pool's depth and velocity (x, z) after its gains. `freedom` is 1, or 0 for the sea.
[[gnu::always_inline]] inline PipeEnd advance_pool(const FlowLaw& law, const PipeEnd& pool, const PipeEnd& gain,
                                                   float room, float freedom) {
  constexpr float still = 1e-7F;  // Left to decay, speeds would become subnormal numbers, which are slow.
  const float depth = pool.depth + gain.depth * freedom;
  const float mass = greater(lesser(depth, room), 0);
  const float speed = std::sqrt(pool.along * pool.along + pool.across * pool.across);
  const float kept = freedom / (mass + (mass + 2 * law.film) * law.drag + FlowLaw::bed_friction * speed);
  const float free_x = (pool.along * mass + gain.along) * kept;
  const float free_z = (pool.across * mass + gain.across) * kept;
  const auto limit_beside = [](float other) {
    return lesser(FlowLaw::max_speed, FlowLaw::max_speed_sum - lesser(std::abs(other), FlowLaw::max_speed_sum / 2));
  };
  const float x = within(free_x, limit_beside(free_z));
  const float z = within(free_z, limit_beside(free_x));
  return {depth, std::abs(x) > still ? x : 0, std::abs(z) > still ? z : 0};
}

/// The `keep` of a pipe between pools of these depths. A stream that is deeper than its drop is only a steep wave.
inline float keep_of(const FlowLaw& law, float depth_a, float depth_b, float step, float gap) {
  const float head_a = depth_a - greater(step, 0);
  const float head_b = depth_b - greater(-step, 0);
  return -lesser(head_a, head_b) < greater(law.fall, lesser(greater(head_a, head_b), gap)) ? 1.0F : 0.0F;
}

/// Voxels of silt in so many levels of a fluid.
struct SiltLoad {
  static constexpr float clouding_share = 0.01F;

  float silt;
  int level;

  float volume() const { return greater(static_cast<float>(level), 1) * one_level; }
  float share() const { return silt / volume(); }
  bool clouds() const { return silt >= clouding_share * volume(); }
};

/// The silt that goes from a to b in a turn: with the levels that `moved`, and by contact. None does unless the pipe is
/// `open`, and none leaves a fluid that is too clear to show it, or a trace would spread through a whole lake.
[[gnu::always_inline]] inline float silt_through(const SiltLoad& a, const SiltLoad& b, int moved, float open,
                                                 float mixing) {
  const float from_a = a.clouds() ? a.silt : 0;
  const float from_b = b.clouds() ? b.silt : 0;
  const float sent = static_cast<float>(moved) * one_level;
  const float carried = (sent > 0 ? from_a : from_b) * sent / (std::abs(sent) + (sent > 0 ? a.volume() : b.volume()));
  const float spread = mixing * lesser(a.volume(), b.volume()) * (a.share() - b.share());
  const float total = lesser(greater(carried + spread, -0.5F * from_b), 0.5F * from_a);
  return lesser(open, lesser(static_cast<float>(a.level), static_cast<float>(b.level))) > 0 ? total : 0;
}

/// The nearest whole number of levels to what has flowed through a pipe.
inline int whole_levels(float owed) { return static_cast<int>(owed * full_fill + (owed > 0 ? 0.5F : -0.5F)); }

}  // namespace talus
