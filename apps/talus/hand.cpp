#include "hand.hpp"

#include <algorithm>

#include "talus/sim/simulation.hpp"

namespace talus {
namespace {

constexpr double reach = 12;         // Metres.
constexpr double carry_gap = 1.8;    // Metres between the eye and a carried body of no size.
constexpr float max_force = 60'000;  // N: it lifts three tonnes briskly, and drags more.
constexpr float hold_hertz = 3;
constexpr float spin_kept = 0.6F;     // In each tick, or a body held off its centre would swing for ever.
constexpr double easing = 0.3;        // The share of its way that the grip goes in a tick.
constexpr double throw_speed = 16;    // m/s.
constexpr double max_throw = 15'000;  // N·s.

// A spring between a point in the line of sight and the body.
class Hand final : public System {
 public:
  explicit Hand(Simulation& simulation) : simulation_(simulation) {}

  std::string_view name() const override { return "hand"; }
  int version() const override { return 1; }
  // The grip follows the line of sight at the pace of ticks, so slow frames do not jerk the body about.
  void step() override {
    const std::optional<BodyState> body = held();
    if (!body) return;
    grip_ = glm::mix(grip_, goal_, easing);
    if (!physics().move_anchor(joint_, grip_) ||
        !physics().set_motion(body->id, body->velocity, body->spin * spin_kept))
      drop();
  }
  void visit(StateVisitor& visitor) override {
    visitor(joint_, distance_, grip_, goal_);
    visitor.expect(distance_ >= 0 && distance_ <= reach, "it holds something out of reach");
  }

  Result<Message> grab(Fields& fields) {
    const DVec3 from = fields.position("from");
    const DVec3 direction = fields.direction("direction");
    TALUS_TRY(fields.check());
    if (const std::optional<BodyState> body = held()) {
      const Vec3 impulse(direction * std::min(body->mass * throw_speed, max_throw));
      return physics().apply_impulse(body->id, impulse).transform([&] { return drop(); });
    }
    const auto hit = simulation_.raycast(from, direction, reach);
    if (!hit || hit->volume == terrain_id) return fail("nothing loose there within {} m", reach);
    const auto joint = physics().add_joint({.kind = JointKind::ball,
                                            .volumes = {terrain_id, hit->volume},
                                            .anchors = {hit->at, hit->at},
                                            .hertz = hold_hertz,
                                            .damping_ratio = 1,
                                            .max_force = max_force});
    TALUS_TRY(joint);
    joint_ = *joint;
    distance_ = std::min(hit->distance, carry_gap + 2 * glm::distance(hit->at, held()->position));
    grip_ = hit->at;
    goal_ = from + direction * distance_;
    return physics().move_anchor(joint_, hit->at).transform([&] { return reply(); });
  }

  Result<Message> hold(Fields& fields) {
    const DVec3 from = fields.position("from");
    const DVec3 direction = fields.direction("direction");
    TALUS_TRY(fields.check());
    if (held()) goal_ = from + direction * distance_;
    return reply();
  }

  Message drop() {
    if (held()) TALUS_ASSERT(physics().remove_joint(joint_));
    joint_ = 0;
    return reply();
  }

 private:
  Physics& physics() { return simulation_.physics(); }
  Message reply() { return Message().add("body", held().value_or(BodyState()).id); }

  // The joint follows its voxel when the body splits, and may have broken.
  std::optional<BodyState> held() {
    if (joint_ == 0) return std::nullopt;
    const std::vector<JointState> joints = physics().joints();
    const auto found = std::ranges::find(joints, joint_, &JointState::id);
    return found != joints.end() ? physics().body(found->volumes[1]) : std::nullopt;
  }

  Simulation& simulation_;
  JointId joint_ = 0;
  double distance_ = 0;
  DVec3 grip_{0};
  DVec3 goal_{0};
};

}  // namespace

void add_hand_commands(Host& host) {
  host.add_system([](Simulation& simulation) { return std::make_unique<Hand>(simulation); });
  const auto hand = [&host]() -> Hand& { return *host.simulation().find_system<Hand>(); };
  constexpr CommandKind kind = CommandKind::control;
  host.commands().add({"grab", {"from", "direction"}, [hand](Fields& fields) { return hand().grab(fields); }, kind});
  host.commands().add({"hold", {"from", "direction"}, [hand](Fields& fields) { return hand().hold(fields); }, kind});
  host.commands().add({"drop", {}, [hand](Fields&) { return hand().drop(); }, kind});
}

}  // namespace talus
