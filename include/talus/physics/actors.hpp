#pragma once

#include <memory>
#include <span>
#include <string>

#include "talus/physics/physics.hpp"

namespace talus {

using ActorId = std::uint64_t;

/// The look of an actor that the game draws itself, or that nobody does.
inline constexpr std::string_view unseen_look = "unseen";

/// What kind of character an actor is. Lengths are metres.
struct ActorTraits {
  static constexpr double largest = 16;

  DVec3 size{player_width, player_height, player_width};  ///< Facing along z.
  double step_height = player_step_height;
  double jump_height = 1.25;
  double fall_speed = 0;  ///< m/s, at once and throughout a fall. With 0 it accelerates instead.
  double push_out = 1;    ///< Multiplies the push that it gives to the actors that it overlaps,
  double push_in = 1;     ///< and this the push that it takes from them.
  bool turns = false;     ///< Its box's sides swap when it faces along x, if there is room.
  std::uint64_t tag = 0;  ///< The game's own, as is the next.
  std::string look;
};

struct Actor {
  ActorId id = 0;
  ActorTraits traits;
  DVec3 position{0};  ///< Of the feet.
  DVec3 previous{0};  ///< One tick ago.
  DVec3 velocity{0};
  DVec2 walk{0};       ///< m/s along x and z.
  DVec2 facing{0, 1};  ///< A unit vector, which follows `walk`.
  Vec3 aim{0};         ///< Of what it holds; zero for ahead. Only for looks, as is the next.
  double walked = 0;   ///< Metres.
  VolumeId standing_on = terrain_id;
  bool grounded = false;
  bool sideways = false;  ///< Its box's sides are swapped.
  bool jumping = false;   ///< In the coming tick.

  DVec3 size() const { return sideways ? DVec3(traits.size.z, traits.size.y, traits.size.x) : traits.size; }
  DBox box() const { return DBox{size() * DVec3(-0.5, 0, -0.5), size() * DVec3(0.5, 1, 0.5)}.moved(position); }
};

/// Crowds of characters, which move as the player does and push each other softly. They have no weight, and neither
/// fluids nor blasts move them. Calls fail for an id that does not exist.
class Actors final : public System {
 public:
  static constexpr std::size_t max_count = 100'000;
  static constexpr double max_speed = 100;  ///< m/s.

  /// `physics` must outlive it.
  explicit Actors(Physics& physics);
  ~Actors() override;

  std::string_view name() const override { return "actors"; }
  int version() const override { return 1; }
  void step() override;
  void visit(StateVisitor& visitor) override;

  /// A buried one rises to free space in the next ticks.
  Result<ActorId> add(const DVec3& feet, const ActorTraits& traits = {});
  Result<> remove(ActorId id);
  Result<> set_traits(ActorId id, const ActorTraits& traits);
  /// Moves it at once, and leaves it at rest.
  Result<> place(ActorId id, const DVec3& feet);
  /// The velocity (x, z) that holds until changed.
  Result<> walk(ActorId id, const DVec2& velocity);
  /// `direction` is not zero. Walking turns it again.
  Result<> face(ActorId id, const DVec2& direction);
  Result<> aim(ActorId id, const Vec3& direction);
  /// In the next tick, if it is then on the ground.
  Result<> jump(ActorId id);
  /// Gives it an upward velocity, wherever it is. Given in every tick, that climbs, swims or flies.
  Result<> leap(ActorId id, double velocity);

  /// Unless it is empty, its six sides are walls for every actor. One that is outside is brought in.
  Result<> set_room(const DBox& room);
  const DBox& room() const;

  /// By ascending id, as are the results of the queries.
  std::span<const Actor> all() const;
  /// Null if there is none.
  const Actor* find(ActorId id) const;
  std::vector<ActorId> overlapping(const DBox& box);
  /// Those with some of their box within `radius`.
  std::vector<ActorId> in_range(const DVec3& point, double radius);

 private:
  struct State;
  template <class Change>
  Result<> change(ActorId id, const Change& apply);

  std::unique_ptr<State> state_;
};

}  // namespace talus
