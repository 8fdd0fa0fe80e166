#include "play/game.hpp"

#include "play/parts.hpp"

namespace holdout {
namespace {

constexpr std::uint64_t happening_ticks = 90;

}  // namespace

Game::Game(Simulation& simulation) : simulation_(simulation) { simulation.player().set_step_height(step_height); }

void Game::start(std::shared_ptr<const Rules> rules, const DVec3& feet) {
  for (const Enemy& enemy : state_.enemies) std::ignore = simulation_.actors().remove(enemy.actor);
  for (const Turret& turret : state_.turrets) std::ignore = simulation_.actors().remove(turret.actor);
  state_ = {std::move(rules), Random(simulation_.world().generated()->generator().digest() + simulation_.tick())};
  horde_.forget();
  std::ignore = simulation_.player().place(feet);
  begin_game({simulation_, *state_.rules, state_, happenings_});
}

Result<Arena> Game::arena() {
  if (!state_.is_running() || !simulation_.player().state()) return fail("no game is running: \"new_game\" starts one");
  // A command may have removed an actor.
  const auto is_gone = [&](const auto& one) { return simulation_.actors().find(one.actor) == nullptr; };
  std::erase_if(state_.enemies, is_gone);
  std::erase_if(state_.turrets, is_gone);
  if (state_.enemy(state_.clock.boss) == nullptr) state_.clock.boss = 0;
  return Arena{simulation_, *state_.rules, state_, happenings_};
}

void Game::step() {
  std::erase_if(happenings_, [&](const Happening& old) { return old.tick + happening_ticks < simulation_.tick(); });
  if (!state_.is_running()) return;
  const Result<Arena> running = arena();
  if (!running) return;
  ++state_.score.ticks;
  step_hero(*running);
  horde_.step(*running);
  step_shots(*running);
  step_turrets(*running);
  step_hazards(*running);
  step_pickups(*running);
  step_waves(*running);
}

void Game::visit(StateVisitor& visitor) {
  state_.visit(visitor);
  if (!visitor.loading()) return;
  horde_.forget();
  happenings_.clear();
}

GameView Game::view() {
  for (Happening& happening : happenings_) {
    if (happening.serial == 0) happening.serial = ++serial_;
  }
  return {state_, happenings_};
}

Message world_command(const std::string& level, std::uint64_t seed) {
  return Message::command("world").add("level", level).add("voxel_size", 1).add("seed", seed);
}

Message new_game_command(const std::string& rules) {
  return rules.empty() ? Message::command("new_game") : Message::command("new_game").add("rules", rules);
}

}  // namespace holdout
