#include "play/game.hpp"
#include "play/parts.hpp"

namespace holdout {
namespace {

constexpr int remembered_ticks = 8;
constexpr std::uint64_t ticks_between_hours = 4;

Result<Message> new_game(Host& host, Fields& fields) {
  const std::string text = fields.text("rules", std::string(embedded::holdout_rules().front().contents));
  const DVec3 start = host.simulation().world().generated()->generator().start().position - up * player_eye_height;
  const DVec3 feet = fields.position("at", start);
  TALUS_TRY(fields.check());
  const World& world = host.simulation().world();
  if (world.voxel_size() != 1) return fail("the game needs voxels of 1 m, not {}", world.voxel_size());
  Result<Rules> rules = Rules::parse(text);
  TALUS_TRY(rules);
  for (const Block& block : rules->blocks) TALUS_TRY(world.palette().plain(block.material));
  for (const Slot& slot : rules->hotbar) TALUS_TRY(world.palette().plain(slot.block.empty() ? "air" : slot.block));

  Settings settings = host.settings();
  const std::vector<std::pair<const char*, SettingValue>> needed{{"gravity", gravity},   {"spans", true},
                                                                 {"rubble", true},       {"max_bodies", 400.0},
                                                                 {"waterlogging", true}, {"weathering", false}};
  for (const auto& [name, value] : needed) TALUS_ASSERT(settings.set(name, value));
  host.apply_settings(settings);
  game_of(host).start(std::make_shared<const Rules>(std::move(*rules)), feet);
  return Message();
}

Result<Message> act(const Arena& arena, Fields& fields) {
  Input input = arena.state.input;
  if (fields.has("move")) {
    const std::vector<double> move = fields.numbers("move", 2);
    input.move = glm::clamp(DVec2(move[0], move[1]), -1e6, 1e6);
    input.move /= std::max(glm::length(input.move), 1.0);
  }
  input.aim = fields.position("aim", input.aim);
  input.block = glm::floor(fields.position("block", DVec3(input.block)));
  input.face = fields.vector("face", 1, DVec3(input.face));
  const bool uses = fields.flag("use", input.use);
  const bool mines = fields.flag("mine", input.mine);
  if (!std::exchange(input.use, uses) && uses) input.used = remembered_ticks;
  if (!std::exchange(input.mine, mines) && mines) input.mined = remembered_ticks;
  if (fields.flag("jump", false)) input.jumped = remembered_ticks;
  if (fields.flag("dash", false)) input.dashed = remembered_ticks;
  const bool heals = fields.flag("heal", false);
  const std::int64_t slot = fields.integer("slot", 1, std::ssize(arena.rules.hotbar), arena.state.hero.slot + 1);
  TALUS_TRY(fields.check());
  if (glm::length(DVec3(input.face)) > 1) return fail("\"face\" is one step along one axis, or zero");
  arena.state.input = input;
  arena.state.hero.slot = static_cast<std::int32_t>(slot - 1);
  if (heals) heal(arena);
  return Message();
}

Result<Message> craft_item(const Arena& arena, Fields& fields) {
  const std::string name = fields.text("item");
  TALUS_TRY(fields.check());
  const Result<int> item = arena.rules.item(name);
  TALUS_TRY(item);
  const auto makes_it = [&](const Recipe& one) { return one.makes.item == *item; };
  const std::vector<Recipe>& recipes = arena.rules.recipes;
  if (std::ranges::none_of(recipes, makes_it)) return fail("no recipe makes {}", name);
  const auto recipe =
      std::ranges::find_if(recipes, [&](const Recipe& one) { return makes_it(one) && arena.state.can_afford(one); });
  if (recipe == recipes.end()) return fail("there is not enough to make {} from", name);
  craft(arena, *recipe);
  return Message();
}

Result<Message> choose(const Arena& arena, Fields& fields) {
  const std::vector<std::int32_t>& offers = arena.state.clock.offers;
  if (offers.empty()) return fail("no upgrade is on offer");
  const std::int64_t offer = fields.integer("offer", 1, std::ssize(offers));
  TALUS_TRY(fields.check());
  choose_upgrade(arena, offers[offer - 1]);
  return Message();
}

Result<Message> go_on(const Arena& arena, Fields& /*fields*/) {
  if (!arena.state.clock.won) return fail("the game is not won yet");
  arena.state.clock.celebrating = false;
  return Message();
}

Result<Message> call_night(const Arena& arena, Fields& /*fields*/) {
  Clock& clock = arena.state.clock;
  if (clock.phase == Phase::day) clock.left = std::min(clock.left, 3 * ticks_per_second);
  return Message();
}

Result<Message> spawn(const Arena& arena, Fields& fields) {
  const std::string name = fields.text("enemy");
  const DVec3 at = fields.position("at");
  TALUS_TRY(fields.check());
  const Result<ActorId> actor =
      arena.rules.species(name).and_then([&](int species) { return add_enemy(arena, species, at); });
  TALUS_TRY(actor);
  arena.state.enemy(*actor)->roused = true;
  return Message().add("id", *actor);
}

Result<Message> describe_game(Host& host, Fields& /*fields*/) {
  const State& state = game_of(host).state();
  Message reply = describe(state);
  std::vector<Message> enemies;
  for (const Enemy& enemy : state.enemies) {
    const Actor* actor = host.simulation().actors().find(enemy.actor);
    if (actor == nullptr) continue;
    enemies.push_back(Message()
                          .add("id", enemy.actor)
                          .add("enemy", state.rules->enemies[enemy.species].name)
                          .add("position", actor->position)
                          .add("health", enemy.vitals.health));
  }
  return reply.add("enemies", enemies);
}

void keep_the_hour(Host& host) {
  const State& state = game_of(host).state();
  if (!state.is_running() || host.simulation().tick() % ticks_between_hours != 1) return;
  Settings settings = host.settings();
  if (settings.set("time_of_day", state.hour())) host.apply_settings(settings);
}

}  // namespace

Message describe(const State& state) {
  constexpr std::array phases{"unstarted", "day", "night", "dead"};
  Message stock;
  for (std::size_t item = 0; item < state.hero.stock.size(); ++item)
    stock.add(state.rules->items[item].name, state.hero.stock[item]);
  return Message()
      .add("phase", phases[std::to_underlying(state.clock.phase)])
      .add("night", state.clock.night)
      .add("seconds_left", static_cast<float>(state.clock.left * tick_seconds))
      .add("won", state.clock.won)
      .add("offers", state.clock.offers.size())
      .add("health", static_cast<float>(state.hero.vitals.health))
      .add("slot", state.hero.slot + 1)
      .add("stock", stock)
      .add("kills", state.score.kills)
      .add("mined", state.score.mined)
      .add("built", state.score.built);
}

void add_game(Host& host) {
  host.add_system([](Simulation& simulation) { return std::make_unique<Game>(simulation); });
  host.game_view() = [](Simulation& simulation) { return std::any(simulation.find_system<Game>()->view()); };
  host.watch([&host](const Events&) { keep_the_hour(host); });

  CommandRegistry& commands = host.commands();
  commands.add({"new_game", {"rules", "at"}, std::bind_front(new_game, std::ref(host)), CommandKind::control});
  commands.add({"game", {}, std::bind_front(describe_game, std::ref(host)), CommandKind::query});
  const auto add = [&](std::string name, std::vector<std::string> names,
                       Result<Message> (*run)(const Arena&, Fields&)) {
    const auto in_arena = [&host, run](Fields& fields) {
      return game_of(host).arena().and_then([&](const Arena& arena) { return run(arena, fields); });
    };
    commands.add({std::move(name), std::move(names), in_arena, CommandKind::control});
  };
  add("act", {"move", "aim", "block", "face", "use", "mine", "jump", "dash", "heal", "slot"}, act);
  add("craft", {"item"}, craft_item);
  add("choose", {"offer"}, choose);
  add("go_on", {}, go_on);
  add("call_night", {}, call_night);
  add("spawn", {"enemy", "at"}, spawn);
}

}  // namespace holdout
