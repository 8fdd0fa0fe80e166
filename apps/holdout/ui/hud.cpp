#include "ui/hud.hpp"

#include <cmath>

namespace holdout {
namespace {

constexpr float slot_side = 58;

float share_of(const Vitals& vitals) { return static_cast<float>(vitals.health / vitals.most); }

void draw_stores(Ui& ui, const Moment& moment) {
  const Hero& hero = moment.state.hero;
  ui.panel({{12, 12}, {290, 78}});
  ui.icon("heart", {36, 34}, 30);
  ui.bar({{58, 24}, {190, 16}}, share_of(hero.vitals), share_of(hero.vitals) < 0.35F ? colors::blood : colors::leaf);
  ui.text(format_text("{:.0f}", std::ceil(std::max(hero.vitals.health, 0.0))), {292, 39}, {19, colors::paper, true, 1});
  ui.bar({{58, 45}, {190, 2}},
         1 - static_cast<float>(hero.dash_cooldown) / static_cast<float>(moment.rules.hero.dash_cooldown),
         colors::moon);
  float x = 34;
  for (std::size_t item = 0; item < moment.rules.items.size(); ++item) {
    if (!moment.rules.items[item].shown) continue;
    ui.icon(moment.rules.items[item].name, {x, 69}, 26);
    ui.text(std::to_string(hero.stock[item]), {x + 15, 75}, {15, colors::paper, true});
    x += 55;
  }
}

void draw_clock(Ui& ui, const Moment& moment) {
  const Clock& clock = moment.state.clock;
  const Waves& waves = moment.rules.waves;
  const bool day = clock.phase == Phase::day;
  const Rect box = Rect::around({ui.window().centre().x, 40}, {250, 56});
  const Enemy* boss = moment.state.enemy(clock.boss);
  const std::string of = clock.night <= waves.boss_night ? format_text(" of {}", waves.boss_night) : "";
  const bool hurries = day && clock.left < 20 * ticks_per_second;
  ui.panel(box);
  ui.text(format_text("{} {}{}", day ? "Day" : "Night", clock.night, of), box.corner + Vec2(14, 27),
          {17, day ? colors::gold : colors::moon, true});
  if (boss == nullptr) {
    ui.text(format_text("{} {}", day ? "dusk" : "dawn", clock_text(clock.left)), box.at(1, 0) + Vec2(-14, 27),
            {17, hurries ? colors::blood : colors::paper, true, 1});
  }
  ui.bar({box.corner + Vec2(15, 38), {220, 5}},
         static_cast<float>(clock.left) / static_cast<float>(day ? waves.day : waves.night),
         day ? colors::gold : colors::moon);
  if (boss == nullptr) return;
  ui.text(moment.rules.enemies[boss->species].label, box.at(0.5F, 1) + Vec2(0, 42), {18, colors::paper, true, 0.5F});
  ui.bar(Rect::around(box.at(0.5F, 1) + Vec2(0, 57), {420, 12}), share_of(boss->vitals), colors::blood);
}

void draw_hotbar(Ui& ui, const Moment& moment, const Bindings& keys) {
  const Hero& hero = moment.state.hero;
  for (int i = 0; i < std::ssize(moment.rules.hotbar); ++i) {
    const Slot& slot = moment.rules.hotbar[i];
    const Rect box = hotbar_slot(ui, moment.rules, i);
    const bool empty = slot.uses != none && hero.stock[slot.uses] == 0;
    i == hero.slot ? ui.panel(box, colors::raised, colors::gold) : ui.panel(box);
    ui.icon(slot.icon, box.centre() - Vec2(0, 1), 42, empty ? 0.35F : 1);
    if (!keys.uses_gamepad())
      ui.text(keys.hint(format_text("slot_{}", i + 1)), box.corner + Vec2(6, 15), {12, colors::faint});
    if (slot.uses != none)
      ui.text(std::to_string(hero.stock[slot.uses]), box.at(1, 1) - Vec2(5, 6),
              {14, empty ? colors::blood : colors::paper, true, 1});
    if (i == hero.slot) ui.text(slot.label, box.at(0.5F, 0) - Vec2(0, 6), {14, colors::gold, true, 0.5F});
  }
}

void draw_health_bars(Ui& ui, const Moment& moment, const Screen& screen) {
  const auto draw = [&](ActorId id, double height, float share, const Color& color) {
    const Actor* actor = moment.actor(id);
    const auto pixel =
        actor != nullptr && share < 1 ? screen.pixel(moment.feet(*actor) + up * (1.45 * height + 0.9)) : std::nullopt;
    if (pixel) ui.bar(Rect::around(*pixel / ui.scale(), {28, 3}), share, color);
  };
  for (const Enemy& enemy : moment.state.enemies) {
    if (enemy.actor != moment.state.clock.boss)
      draw(enemy.actor, moment.rules.enemies[enemy.species].size.y, share_of(enemy.vitals), colors::blood);
  }
  for (const Turret& turret : moment.state.turrets) {
    const float loaded = static_cast<float>(turret.rounds) / static_cast<float>(moment.rules.turret.rounds);
    draw(turret.actor, 0.8, std::min(share_of(turret.vitals), loaded), colors::moon);
  }
}

// One line for each item, beside the hero.
void draw_gains(Ui& ui, const Moment& moment, const Screen& screen, const Bindings& keys) {
  struct Gain {
    double amount = 0;
    double age = 0;
  };
  std::map<int, Gain> gains;
  for (const Happening& happening : moment.view.happenings) {
    if (happening.kind == Happening::Kind::gained || happening.kind == Happening::Kind::lacked)
      gains[happening.what] = {gains[happening.what].amount + happening.amount, moment.age_of(happening)};
  }
  Vec2 at = screen.pixel(moment.feet() + up * 3.6).value_or(Vec2(0)) / ui.scale();
  for (const auto& [item, gain] : gains) {
    const float opacity = std::clamp(static_cast<float>(3 * (1.4 - gain.age)), 0.0F, 1.0F);
    const std::string& label = moment.rules.items[item].label;
    ui.text(gain.amount > 0 ? format_text("+{:.0f} {}", gain.amount, label)
                            : format_text("No {}: {} to craft", label, keys.hint("craft")),
            at, {15, (gain.amount > 0 ? colors::paper : colors::blood).faded(opacity), true, 0.5F});
    at.y -= 18;
  }
}

// The edges of the window redden at a blow.
void draw_pain(Ui& ui, const Moment& moment) {
  float pain = 0;
  for (const Happening& happening : moment.view.happenings) {
    if (happening.kind == Happening::Kind::hurt)
      pain = static_cast<float>(std::max(1 - moment.age_of(happening) / 0.45, 0.0));
  }
  if (pain == 0) return;
  OverlayList& list = ui.list();
  const Vec2 size = ui.window().size * ui.scale();
  const std::array<Vec2, 5> corners{{{0, 0}, {size.x, 0}, size, {0, size.y}, {0, 0}}};
  for (std::size_t side = 0; side < 4; ++side) {
    const auto inner = [&](std::size_t corner) { return glm::mix(corners[corner], size / 2.0F, 0.3F); };
    add_quad(list, 0, {corners[side], corners[side + 1], inner(side + 1), inner(side)},
             Color::hex(0xd01810, 0.5F * pain));
    for (OverlayVertex& vertex : std::span(list.vertices).last(2)) vertex.color &= 0xffffff;
  }
}

}  // namespace

std::string clock_text(int ticks) {
  const int seconds = (ticks + ticks_per_second - 1) / ticks_per_second;
  return format_text("{}:{:02}", seconds / 60, seconds % 60);
}

Rect hotbar_slot(const Ui& ui, const Rules& rules, int slot) {
  const float from_middle = static_cast<float>(slot) - static_cast<float>(rules.hotbar.size() - 1) / 2;
  return Rect::around(ui.window().at(0.5F, 1) + Vec2(from_middle * (slot_side + 3), -12 - slot_side / 2),
                      Vec2(slot_side));
}

std::string hint_for(const Moment& moment, const Bindings& keys) {
  const State& state = moment.state;
  const Hero& hero = state.hero;
  if (share_of(hero.vitals) < 0.4F && hero.stock[moment.rules.hero.medkit] > 0)
    return keys.hint("heal") + " uses a medkit";
  if (hero.vitals.burning > 0) return "You are on fire! Water puts it out";
  struct Lesson {
    int until;  // Seconds into the game.
    bool learnt;
    std::string words;
  };
  const auto key = [&](const char* action) { return keys.hint(action); };
  const auto slots = [&](const char* first, const char* last) {
    return keys.uses_gamepad() ? keys.hint({"previous_slot", "next_slot"})
                               : format_text("{} to {}", key(first), key(last));
  };
  for (const Lesson& lesson : std::initializer_list<Lesson>{
           {9, hero.walked > 10,
            format_text("{} to move, {} to jump, {} to dash", keys.hint({"forward", "left", "back", "right"}),
                        key("jump"), key("dash"))},
           {19, state.score.kills > 0,
            format_text("{} shoots. {} choose a weapon", key("use"), slots("slot_1", "slot_5"))},
           {36, state.score.mined > 1, format_text("Hold {} on crates, logs and rocks to mine them", key("mine"))},
           {48, state.score.crafted > 0, key("craft") + " crafts ammunition, blocks and turrets"},
           {62, state.score.built > 3,
            slots("slot_6", "slot_10") + " choose walls and turrets to build. They will come by the gate"},
           {72, false,
            format_text("{} turn the view, {} shows the map", keys.hint({"turn_left", "turn_right"}), key("map"))}}) {
    if (!lesson.learnt && state.score.ticks < lesson.until * ticks_per_second) return lesson.words;
  }
  const int day_so_far = moment.rules.waves.day - state.clock.left;
  const bool idles = state.clock.phase == Phase::day && day_so_far / ticks_per_second / 8 == 10;
  return idles ? format_text("Ready? {} calls the night early", keys.hint("night")) : "";
}

void draw_hud(Ui& ui, const Moment& moment, const Screen& screen, const Bindings& keys) {
  draw_pain(ui, moment);
  draw_health_bars(ui, moment, screen);
  draw_gains(ui, moment, screen, keys);
  draw_stores(ui, moment);
  draw_clock(ui, moment);
  draw_hotbar(ui, moment, keys);
}

void draw_banner(Ui& ui, const Moment& moment, const Bindings& keys) {
  const Clock& clock = moment.state.clock;
  const bool day = clock.phase == Phase::day;
  const Enemy* boss = moment.state.enemy(clock.boss);
  const int age = boss != nullptr ? boss->age : (day ? moment.rules.waves.day : moment.rules.waves.night) - clock.left;
  const float opacity =
      std::clamp(std::min(static_cast<float>(age) / 20, static_cast<float>(220 - age) / 40), 0.0F, 1.0F);
  if (opacity > 0) {
    const Vec2 at = ui.window().at(0.5F, 0.29F);
    const Color color = boss != nullptr ? colors::blood : day ? colors::gold : colors::moon;
    ui.text(boss != nullptr ? moment.rules.enemies[boss->species].label
                            : format_text("{} {}", day ? "Day" : "Night", clock.night),
            at, {52, color.faded(opacity), true, 0.5F});
    ui.text(boss != nullptr ? "No dawn comes while she lives"
            : day           ? "Gather, craft and build before dusk"
                            : "Hold out until dawn",
            at + Vec2(0, 30), {18, colors::paper.faded(opacity), true, 0.5F});
  }
  if (const std::string hint = hint_for(moment, keys); !hint.empty()) {
    const TextStyle style{17, colors::paper, true, 0.5F};
    const Rect box = Rect::around(ui.window().at(0.5F, 1) - Vec2(0, 122), {Canvas::text_width(hint, style) + 32, 36});
    ui.panel(box);
    ui.text(hint, box.centre() + Vec2(0, 5), style);
  }
}

}  // namespace holdout
