#include "talus/physics/actors.hpp"

#include <algorithm>
#include <cmath>

#include "physics/character/actor_grid.hpp"
#include "physics/character/obstacles.hpp"
#include "physics/character/walk.hpp"
#include "physics/dynamics/dynamics.hpp"
#include "talus/world/detail/checks.hpp"

namespace talus {
namespace {

constexpr double full_push_speed = 12;     // m/s, for an actor that is wholly inside another.
constexpr double least_push_share = 0.08;  // Or a slight overlap would take for ever to end.
constexpr double most_push_speed = 8;
constexpr double slipping = 0.5;
constexpr std::uint64_t ticks_a_side = 32;
constexpr double actor_terminal_speed = 60;
constexpr std::size_t longest_look = 256;

Result<> check_traits(const ActorTraits& traits) {
  const auto within = [](double value, double least, double most) { return value >= least && value <= most; };
  for (int axis = 0; axis < 3; ++axis) {
    if (!within(traits.size[axis], 0.05, ActorTraits::largest))
      return fail("each side of an actor is from 0.05 to {} m, not {}", ActorTraits::largest, traits.size[axis]);
  }
  if (!within(traits.step_height, 0, ActorTraits::largest) || !within(traits.jump_height, 0, ActorTraits::largest))
    return fail("an actor steps and jumps from 0 to {} m", ActorTraits::largest);
  if (!within(traits.fall_speed, 0, actor_terminal_speed))
    return fail("an actor falls at up to {} m/s", actor_terminal_speed);
  if (!within(traits.push_in, 0, 100) || !within(traits.push_out, 0, 100))
    return fail("the multipliers of a push are from 0 to 100");
  if (traits.look.size() > longest_look) return fail("a look is at most {} bytes", longest_look);
  return {};
}

bool is_in_the_world(const DVec3& point) { return glm::all(glm::lessThanEqual(glm::abs(point), DVec3(world_limit))); }

// The velocity that `other` gives to `own`. Of two at the same place, the first goes the negative way.
DVec2 push_between(const DBox& own, const DBox& other, bool own_is_first) {
  const DVec3 common = own.intersection(other).size();
  const auto volume = [](const DVec3& size) { return size.x * size.y * size.z; };
  const double share = volume(common) / std::min(volume(own.size()), volume(other.size()));
  const DVec3 way_out = glm::min(own.max - other.min, other.max - own.min);
  const int axis = way_out.x <= way_out.z ? 0 : 2;
  const double apart = own.centre()[axis] - other.centre()[axis];
  const double speed = full_push_speed * std::max(share, least_push_share);
  const double signed_speed = apart < 0 || (apart == 0 && own_is_first) ? -speed : speed;
  return axis == 0 ? DVec2(signed_speed, 0) : DVec2(0, signed_speed);
}

void visit_actor(StateVisitor& visitor, Actor& actor) {
  ActorTraits& traits = actor.traits;
  visitor(actor.id, actor.position, actor.previous, actor.velocity, actor.walk, actor.facing, actor.aim, actor.walked,
          actor.standing_on, actor.grounded, actor.sideways, actor.jumping);
  visitor(traits.size, traits.step_height, traits.jump_height, traits.fall_speed, traits.push_out, traits.push_in,
          traits.turns, traits.tag);
  visitor.text(traits.look);
  if (!visitor.loading()) return;
  visitor.expect(check_traits(traits) && is_in_the_world(actor.position) &&
                     glm::length(actor.walk) <= Actors::max_speed && std::abs(actor.velocity.y) <= 2 * max_body_speed,
                 "an actor is misshapen, out of bounds or too fast");
}

}  // namespace

struct Actors::State {
  explicit State(Dynamics& owner) : dynamics(owner) {}

  const ActorGrid& fresh_grid() {
    if (!std::exchange(grid_is_stale, false)) return grid;
    std::vector<DBox> boxes(actors.size());
    std::ranges::transform(actors, boxes.begin(), &Actor::box);
    grid.build(std::move(boxes));
    return grid;
  }

  DVec2 push_on(std::uint32_t index) {
    const Actor& actor = actors[index];
    if (actor.traits.push_in == 0) return DVec2(0);
    grid.find(grid.box(index), found);
    DVec2 onwards(0);
    DVec2 backwards(0);
    for (const std::uint32_t other : found) {
      if (other == index) continue;
      const DVec2 one = push_between(grid.box(index), grid.box(other), index < other) * actors[other].traits.push_out;
      onwards += glm::max(one, 0.0);
      backwards += glm::max(-one, 0.0);
    }
    // One that is squeezed from both sides slips out of the line, or a row between two walls would stay jammed.
    const DVec2 squeeze = glm::min(onwards, backwards);
    const double side = (mix_bits(actor.id << 32 ^ dynamics.tick / ticks_a_side) & 1) != 0 ? slipping : -slipping;
    const DVec2 push = (onwards - backwards + side * DVec2(squeeze.y, squeeze.x)) * actor.traits.push_in;
    return push * (most_push_speed / std::max(glm::length(push), most_push_speed));
  }

  SweptBox box_within(const DVec3& half, const DVec3& centre, const DVec3& reach) {
    const DBox bounds{centre - half - reach, centre + half + reach};
    obstacles.clear();
    finder.add(bounds, obstacles);
    if (!room.empty()) add_walls(room, bounds, true, obstacles);
    return {half, obstacles};
  }

  // Into the room, and into a bounded world, which is open above.
  DVec3 confined(DVec3 centre, const DVec3& half) const {
    const auto keep_within = [&](const DBox& box) {
      const DVec3 margin = glm::min(half, box.size() / 2.0);
      centre = glm::min(glm::max(centre, box.min + margin), box.max - margin);
    };
    DBox limits = in_metres(dynamics.world.limits(), dynamics.world.voxel_size());
    limits.max.y = world_limit;
    keep_within(limits);
    if (!room.empty()) keep_within(room);
    return centre;
  }

  void turn(Actor& actor) {
    if (const double speed = glm::length(actor.walk); speed > 1e-6) actor.facing = actor.walk / speed;
    const DVec2 along = glm::abs(actor.facing);
    if (along.x == along.y || (actor.traits.turns && along.x > along.y) == actor.sideways) return;
    actor.sideways = !actor.sideways;
    const DBox turned = actor.box();
    if (!box_within(turned.size() / 2.0, turned.centre(), DVec3(0)).is_free(turned.centre()))
      actor.sideways = !actor.sideways;
  }

  DVec3 velocity_under(const Actor& actor) const {
    const Body* body = actor.standing_on != terrain_id ? dynamics.bodies.find(actor.standing_on) : nullptr;
    if (body == nullptr) return DVec3(0);
    return {body->frame.velocity + glm::cross(body->frame.spin, Vec3(actor.position - body->frame.centre))};
  }

  void move(Actor& actor, const DVec2& push) {
    const ActorTraits& traits = actor.traits;
    const double gravity = dynamics.settings.gravity;
    const DVec3 carried = velocity_under(actor);
    const bool jumps = std::exchange(actor.jumping, false) && actor.grounded;
    double before = actor.velocity.y;
    if (jumps) before = std::sqrt(2 * std::max(gravity, 1.0) * traits.jump_height) + std::max(carried.y, 0.0);
    double after = std::clamp(before - gravity * tick_seconds, -actor_terminal_speed, actor_terminal_speed);
    if (traits.fall_speed > 0 && before <= 0 && gravity > 0) before = after = -traits.fall_speed;
    const DVec2 level = actor.walk + push + DVec2(carried.x, carried.z);
    const Stride stride{DVec3(level.x, 0, level.y) * tick_seconds, (before + after) / 2 * tick_seconds,
                        actor.grounded && !jumps && gravity >= 0, traits.step_height};

    const DVec3 half = actor.size() / 2.0;
    DVec3 start = confined(actor.position + DVec3(0, half.y, 0), half);
    SweptBox box = box_within(half, start, stride.reach());
    if (!box.is_free(start)) {
      const auto around = [&](const DVec3& centre, const DVec3& reach) { return box_within(half, centre, reach); };
      const Escape escaped = escape(around, start);
      start = confined(escaped.centre, half);
      actor.position = start - DVec3(0, half.y, 0);
      if (escaped.rose) {
        actor.velocity = DVec3(0);
        actor.grounded = false;
        return;
      }
      box = box_within(half, start, stride.reach());
    }
    const auto [across, end] = take_stride(box, start, stride);
    actor.position = end.centre - DVec3(0, half.y, 0);
    actor.grounded = end.ground.has_value();
    actor.standing_on = end.ground ? end.ground->volume : terrain_id;
    actor.velocity = (across.centre - start) / tick_seconds;
    actor.velocity.y = end.ground || end.wall ? 0 : after;
    actor.walked += glm::length(actor.walk) * tick_seconds;
  }

  Dynamics& dynamics;
  std::vector<Actor> actors;
  ActorId last_id = 0;
  DBox room;

  // All of these follow from the above.
  ActorGrid grid;
  bool grid_is_stale = false;
  ObstacleFinder finder{dynamics.world, dynamics.bodies, dynamics.terrain};
  std::vector<Obstacle> obstacles;
  std::vector<std::uint32_t> found;
};

Actors::Actors(Physics& physics) : state_(std::make_unique<State>(*physics.dynamics_)) {}

Actors::~Actors() = default;

void Actors::step() {
  State& state = *state_;
  state.finder.refresh();
  if (state.actors.empty()) return;
  // Pushes come from where all were before any moved, so the order of moving does not matter.
  state.fresh_grid();
  for (std::uint32_t i = 0; i < state.actors.size(); ++i) {
    Actor& actor = state.actors[i];
    actor.previous = actor.position;
    state.turn(actor);
    state.move(actor, state.push_on(i));
  }
  state.grid_is_stale = true;
}

void Actors::visit(StateVisitor& visitor) {
  State& state = *state_;
  if (visitor.blank()) state.actors.clear();
  visitor(state.last_id, state.room);
  visitor.length(state.actors);
  for (Actor& actor : state.actors) visit_actor(visitor, actor);
  if (!visitor.loading()) return;
  state.grid_is_stale = true;
  visitor.expect(std::ranges::adjacent_find(state.actors, std::greater_equal(), &Actor::id) == state.actors.end() &&
                     (state.actors.empty() || state.actors.back().id <= state.last_id),
                 "the ids of actors");
  visitor.expect(is_in_the_world(state.room.min) && is_in_the_world(state.room.max), "the room of actors");
}

template <class Change>
Result<> Actors::change(ActorId id, const Change& apply) {
  const Actor* actor = find(id);
  if (actor == nullptr) return fail("there is no actor {}", id);
  apply(state_->actors[actor - state_->actors.data()]);
  return {};
}

Result<ActorId> Actors::add(const DVec3& feet, const ActorTraits& traits) {
  TALUS_TRY(check_traits(traits));
  if (!is_in_the_world(feet)) return fail("an actor must be within ±1,000 km");
  if (state_->actors.size() >= max_count) return fail("there are at most {} actors", max_count);
  state_->actors.push_back({++state_->last_id, traits, feet, feet});
  state_->grid_is_stale = true;
  return state_->last_id;
}

Result<> Actors::remove(ActorId id) {
  state_->grid_is_stale = true;
  return change(id, [&](Actor& actor) { state_->actors.erase(state_->actors.begin() + (&actor - all().data())); });
}

Result<> Actors::set_traits(ActorId id, const ActorTraits& traits) {
  TALUS_TRY(check_traits(traits));
  state_->grid_is_stale = true;
  return change(id, [&](Actor& actor) { actor.traits = traits; });
}

Result<> Actors::place(ActorId id, const DVec3& feet) {
  if (!is_in_the_world(feet)) return fail("an actor must be within ±1,000 km");
  state_->grid_is_stale = true;
  return change(id, [&](Actor& actor) {
    actor.previous = actor.position = feet;
    actor.velocity = DVec3(0);
    actor.grounded = false;
    actor.standing_on = terrain_id;
  });
}

Result<> Actors::walk(ActorId id, const DVec2& velocity) {
  if (!(glm::length(velocity) <= max_speed)) return fail("an actor walks at up to {} m/s", max_speed);
  return change(id, [&](Actor& actor) { actor.walk = velocity; });
}

Result<> Actors::face(ActorId id, const DVec2& direction) {
  const double length = glm::length(direction);
  if (!std::isnormal(length)) return fail("an actor must face some way along the ground");
  return change(id, [&](Actor& actor) { actor.facing = direction / length; });
}

Result<> Actors::aim(ActorId id, const Vec3& direction) {
  if (!std::isfinite(glm::length(direction))) return fail("an aim must be finite");
  return change(id, [&](Actor& actor) { actor.aim = direction; });
}

Result<> Actors::jump(ActorId id) {
  return change(id, [](Actor& actor) { actor.jumping = true; });
}

Result<> Actors::leap(ActorId id, double velocity) {
  if (!(std::abs(velocity) <= max_speed)) return fail("an actor leaps at up to {} m/s", max_speed);
  return change(id, [&](Actor& actor) {
    actor.velocity.y = velocity;
    actor.grounded = actor.grounded && velocity <= 0;
  });
}

Result<> Actors::set_room(const DBox& room) {
  if (has_nan(room)) return fail("a room's corners must be numbers");
  state_->room = room.intersection(DBox().grown(world_limit));
  return {};
}

const DBox& Actors::room() const { return state_->room; }

std::span<const Actor> Actors::all() const { return state_->actors; }

const Actor* Actors::find(ActorId id) const {
  const auto found = std::ranges::lower_bound(state_->actors, id, {}, &Actor::id);
  return found != state_->actors.end() && found->id == id ? &*found : nullptr;
}

std::vector<ActorId> Actors::overlapping(const DBox& box) {
  if (has_nan(box)) return {};
  state_->fresh_grid().find(box, state_->found);
  std::vector<ActorId> ids(state_->found.size());
  std::ranges::transform(state_->found, ids.begin(), [&](std::uint32_t index) { return all()[index].id; });
  return ids;
}

std::vector<ActorId> Actors::in_range(const DVec3& point, double radius) {
  std::vector<ActorId> ids = overlapping(DBox{point, point}.grown(radius + SweptBox::skin));
  std::erase_if(ids, [&](ActorId id) {
    const DBox box = find(id)->box();
    return glm::distance(glm::clamp(point, box.min, box.max), point) > radius;
  });
  return ids;
}

}  // namespace talus
