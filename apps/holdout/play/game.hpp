#pragma once

#include "play/horde.hpp"
#include "talus/host/host.hpp"

namespace holdout {

/// The game, as one system of a simulation. It does nothing until it is started.
class Game final : public System {
 public:
  /// `simulation` must outlive it.
  explicit Game(Simulation& simulation);

  std::string_view name() const override { return "holdout"; }
  int version() const override { return 1; }
  void step() override;
  void notice(std::span<const Change> changes) override { horde_.notice(changes); }
  void visit(StateVisitor& visitor) override;

  /// With the hero's feet there, in place of any earlier game.
  void start(std::shared_ptr<const Rules> rules, const DVec3& feet);
  /// Fails unless a game is running.
  Result<Arena> arena();

  const State& state() const { return state_; }
  GameView view();

 private:
  Simulation& simulation_;
  State state_;
  Horde horde_;
  std::vector<Happening> happenings_;
  std::uint64_t serial_ = 0;
};

/// Gives a host the game's system, its commands and its part of each snapshot.
void add_game(Host& host);
/// The host must have been given to `add_game`.
inline Game& game_of(Host& host) { return *host.simulation().find_system<Game>(); }
inline const GameView& view_of(const Snapshot& snapshot) { return *std::any_cast<GameView>(&snapshot.game); }

/// The clock, the hero and the score, as the `game` command gives them.
Message describe(const State& state);

/// The command that opens a fresh world for a game.
Message world_command(const std::string& level = "isle", std::uint64_t seed = 0);
/// And the one that starts it. Without the text of `rules`, they are the built-in ones.
Message new_game_command(const std::string& rules = "");

}  // namespace holdout
