#include "ui/shell.hpp"

#include <cmath>
#include <cstdio>

#include "scene/drawings.hpp"
#include "talus/store/save_folder.hpp"
#include "ui/hud.hpp"

namespace holdout {
namespace {

constexpr double crafting_pace = 0.2;
constexpr double news_seconds = 3;
// A page that opens by itself in the middle of a fight takes no click that was meant for that.
constexpr double deaf_seconds = 0.9;
constexpr double double_click_seconds = 0.5;

Viewpoint title_view(const Snapshot& world, double time) {
  const double angle = 0.45 + 0.25 * std::sin(time / 9);
  const DVec3 away(std::sin(angle), 0.3, std::cos(angle));
  const DVec3 castle = world.generated->generator().start().position;
  return {castle + away * 78.0 + DVec3(20 * std::cos(angle), 6, -20 * std::sin(angle)), -glm::normalize(away)};
}

std::vector<std::string> summary_of(const State& state) {
  return {format_text("{} in all: {} slain, {} mined, {} built", clock_text(state.score.ticks), state.score.kills,
                      state.score.mined, state.score.built)};
}

}  // namespace

Shell::Shell(Client& client, SoundLayer& sound, SaveSlot& slot, Options options)
    : client_(client),
      sound_(sound),
      slot_(slot),
      options_(std::move(options)),
      preferences_(read_settings(user_config_folder("holdout") + "/settings.json", client.bindings())),
      controls_(client.host(), client.bindings(), viewer_.camera),
      actions_(client.bindings()),
      controls_page_(client.bindings()),
      ui_(client.textures(), draw_icon),
      loading_(client.textures(), "Holdout", "Raising the isle") {
  if (preferences_.problem()) tell(preferences_.problem()->message, true);
  define_actions();
  client_.host().post(settings_command(preferences_));
}

void Shell::open(Page page) {
  if (page_ == Page::play) controls_.release();
  if (page == Page::settings && page_ != Page::controls) before_settings_ = page_;
  page_ = page;
  selected_ = 0;
  ui_.forget_input();
  opened_at_ = now_;
  const bool runs = page == Page::play || page == Page::death || page == Page::title;
  client_.host().set_pace(runs ? 1 : page == Page::craft ? crafting_pace : 0);
}

void Shell::tell(std::string news, bool is_bad) {
  news_ = std::move(news);
  news_is_bad_ = is_bad;
  news_at_ = now_;
}

void Shell::new_game() {
  HostThread& host = client_.host();
  const std::shared_ptr<const Snapshot> world = host.latest().snapshot;
  if (view_of(*world).state.rules) host.post(world_command("isle", options_.seed));
  host.post(settings_command(preferences_));
  open(Page::waiting);
  host.post(new_game_command(options_.rules), [this](const Reply& reply) {
    if (reply.error) tell(reply.error->message, true);
    if (!reply.error) slot_.take_new_file();
    viewer_.camera.jump();
    open(reply.error ? Page::title : Page::play);
  });
}

void Shell::load() {
  if (!slot_.latest()) return tell("There is no saved game yet", true);
  const Page from = page_;
  open(Page::waiting);
  client_.host().post(Message::command("load").add("file", *slot_.latest()), [this, from](const Reply& reply) {
    const std::shared_ptr<const Snapshot> world = client_.host().latest().snapshot;
    client_.host().post(settings_command(preferences_));
    if (reply.error || !Moment::is_in(*world)) {
      tell(reply.error ? reply.error->message : *slot_.latest() + " is not a game of Holdout", true);
      return open(Moment::is_in(*world) ? from : Page::title);
    }
    slot_.adopt(view_of(*world).state);
    viewer_.camera.jump();
    controls_.release();
    open(Page::play);
  });
}

void Shell::save() {
  const std::shared_ptr<const Snapshot> world = client_.host().latest().snapshot;
  if (view_of(*world).state.is_running()) client_.host().post(slot_.save(view_of(*world).state, false));
}

void Shell::write_settings() {
  if (const Result<> written = preferences_.write(); !written) tell(written.error().message, true);
  client_.host().post(settings_command(preferences_));
}

void Shell::define_actions() {
  const auto toggle = [this](Page page) {
    return [this, page] { page_ == page || page_ == Page::play ? open(page_ == page ? Page::play : page) : void(); };
  };
  actions_.define("craft", {Button::c}, toggle(Page::craft));
  actions_.define("map", {Button::b}, toggle(Page::map));
  actions_.define("pause", {Button::escape}, [this] { open(page_ == Page::play ? Page::pause : Page::play); });
  actions_.define("save", [this] { save(); });
  actions_.define("load", [this] { load(); });
}

bool Shell::take_click() {
  const auto slot = std::ranges::find_if(slots_, [&](const Rect& rect) { return rect.contains(ui_.pointer()); });
  if (slot != slots_.end()) client_.host().post(Message::command("act").add("slot", slot - slots_.begin() + 1));
  if (maps_.minimap().contains(ui_.pointer())) open(Page::map);
  return slot != slots_.end() || page_ == Page::map;
}

bool Shell::handle(const InputEvent& event) {
  if (std::holds_alternative<FocusLostEvent>(event) && page_ == Page::play) open(Page::pause);
  if (page_ == Page::controls && controls_page_.handle(event)) return true;
  if (goes_back(event) && page_ > Page::play && page_ < Page::dawn) {
    open(page_ == Page::controls ? Page::settings : page_ == Page::settings ? before_settings_ : Page::play);
    return true;
  }
  if (is_in_game() && actions_.handle(event)) return true;
  const auto* change = std::get_if<ButtonEvent>(&event);
  const bool clicks = change != nullptr && change->down && change->button == Button::mouse_left;
  if (clicks && page_ == Page::play && take_click()) return true;
  const bool is_deaf = page_ == Page::play || (page_ >= Page::dawn && now_ < opened_at_ + deaf_seconds);
  if (change == nullptr || !is_deaf) ui_.handle(event);
  if (page_ == Page::play) controls_.handle(event);
  return true;
}

void Shell::follow_game(const Snapshot& world) {
  const State& state = view_of(world).state;
  if (page_ == Page::play || page_ == Page::craft) {
    if (state.clock.phase == Phase::dead) {
      open(Page::death);
    } else if (state.clock.celebrating || !state.clock.offers.empty()) {
      open(state.clock.celebrating ? Page::victory : Page::dawn);
    } else if (slot_.is_due(state)) {
      save();
    }
  }
  const SaveStatus& saves = world.session.saves;
  if (saves.written > saves_.written) tell("Saved");
  if (saves.failed > saves_.failed) {
    tell(saves.error, true);
    slot_.note_failure();
  }
  saves_ = saves;
  for (const Error& error : client_.host().take_errors()) tell(error.message, true);
}

void Shell::show_world(ClientFrame& frame) {
  const Sight sight = viewer_.look(frame.snapshot, frame.fraction, frame.elapsed, controls_.cursor());
  frame.snapshot = sight.world;
  frame.camera = sight.camera;
  frame.figures = sight.figures;
  const Moment moment(*sight.world, frame.fraction);
  const Screen screen{sight.camera, field_of_view, frame.size};
  if (page_ == Page::play) controls_.update(moment, screen, ui_.pointer() * ui_.scale());
  feedback_.follow(moment, frame.events, client_.host(), sound_.mixer(),
                   preferences_["shake"] == "on" ? &viewer_.shake : nullptr);
  sound_.listen_from({moment.feet() + up * 3.0, sight.camera.look});
  if (page_ != Page::play && page_ != Page::craft) return;
  draw_hud(ui_, moment, screen, client_.bindings());
  maps_.draw_minimap(moment, viewer_.camera.ahead());
  if (page_ == Page::play) draw_banner(ui_, moment, client_.bindings());
  if (const std::optional<Vec2>& reticle = controls_.reticle(); reticle && page_ == Page::play)
    ui_.dot(*reticle / ui_.scale(), 4, colors::gold);
  slots_.clear();
  while (slots_.size() < moment.rules.hotbar.size())
    slots_.push_back(hotbar_slot(ui_, moment.rules, static_cast<int>(slots_.size())));
}

Menu Shell::menu_of(const State& state) {
  const auto to = [this](Page page) { return [this, page](int) { open(page); }; };
  const MenuItem begin{"New game", [this](int) { new_game(); }};
  const MenuItem settings{"Settings", to(Page::settings)};
  const MenuItem quit{state.is_running() ? "Save and quit" : "Quit", [this](int) { client_.quit(); }};
  Menu menu;
  if (page_ == Page::title) {
    menu = {"HOLDOUT", colors::gold, {"Three nights. One castle. Everything breaks."}, {begin, settings, quit}, 104};
  } else if (page_ == Page::pause) {
    menu = {"Paused",
            colors::gold,
            {},
            {{"Resume", to(Page::play)}, {"Save", [this](int) { save(); }}, settings, begin, quit}};
    menu.hints = controls_summary(client_.bindings());
  } else if (page_ == Page::settings) {
    menu = {"Settings", colors::gold, {}, preferences_.items([this](const std::string&) { write_settings(); })};
    menu.items.push_back({"Controls", to(Page::controls)});
    menu.items.push_back({"Back", to(before_settings_)});
  } else if (page_ == Page::victory) {
    const auto go_on = [this](int) {
      client_.host().post(Message::command("go_on"), [this](const Reply&) { open(Page::play); });
    };
    menu = {"You held out", colors::gold, summary_of(state), {{"Go on: endless nights", go_on}, begin, quit}, 64};
  } else {
    menu = {"Overrun", colors::blood, summary_of(state), {begin, quit}, 64};
  }
  if ((page_ == Page::title || page_ == Page::death) && slot_.latest())
    menu.items.insert(menu.items.begin(),
                      {page_ == Page::title ? "Continue" : "Load the last save", [this](int) { load(); }});
  return menu;
}

void Shell::show_page(const ClientFrame& frame) {
  const State& state = view_of(*frame.snapshot).state;
  if (page_ == Page::play || page_ == Page::waiting) return;
  if (page_ != Page::craft) ui_.fill(ui_.window(), Color::hex(0x100c18, page_ == Page::title ? 0.12F : 0.5F));
  if (page_ == Page::map) {
    maps_.draw_island({*frame.snapshot, frame.fraction}, client_.bindings());
    if (ui_.clicked(ui_.window()) && now_ > opened_at_ + double_click_seconds) open(Page::play);
  } else if (page_ == Page::craft) {
    if (const std::optional<int> recipe = show_recipes(ui_, state, client_.bindings(), selected_))
      client_.host().post(
          Message::command("craft").add("item", state.rules->items[state.rules->recipes[*recipe].makes.item].name));
  } else if (page_ == Page::controls) {
    const ControlsPage::Outcome outcome = controls_page_.show(ui_);
    if (outcome == ControlsPage::Outcome::changed) write_settings();
    if (outcome == ControlsPage::Outcome::closed) open(Page::settings);
  } else if (page_ == Page::dawn) {
    if (const std::optional<int> offer = show_offers(ui_, state, selected_)) {
      open(Page::waiting);
      client_.host().post(Message::command("choose").add("offer", *offer + 1),
                          [this](const Reply&) { open(Page::play); });
    }
  } else {
    show_menu(ui_, menu_of(state), selected_);
  }
}

void Shell::print_status(const ClientFrame& frame) {
  if (now_ < reported_at_ + 0.1) return;
  reported_at_ = now_;
  constexpr std::array pages{"title",    "waiting",  "play", "craft",   "map",  "pause",
                             "settings", "controls", "dawn", "victory", "death"};
  const Snapshot& world = *frame.snapshot;
  Message line = Message()
                     .add("page", pages[std::to_underlying(page_)])
                     .add("loading", !loading_.finished())
                     .add("can_continue", slot_.latest().has_value())
                     .add("tick", world.tick)
                     .add("frame_ms", static_cast<float>(1000 * frame.elapsed))
                     .add("pending", frame.stats.pending_jobs)
                     .add("saves", saves_.written)
                     .add("news", news_)
                     .append(describe(view_of(world).state));
  if (Moment::is_in(world)) {
    const Moment moment(world, 1);
    const Screen screen{frame.camera, field_of_view, frame.size};
    std::vector<Message> enemies;
    for (const Enemy& enemy : moment.state.enemies) {
      const Actor* actor = moment.actor(enemy.actor);
      const auto pixel = actor != nullptr ? screen.pixel(actor->box().centre()) : std::nullopt;
      if (pixel) enemies.push_back(Message().add("position", Vec3(actor->position)).add("pixel", IVec2(*pixel)));
    }
    line.add("position", Vec3(moment.feet())).add("look", frame.camera.look).add("enemies", enemies);
  }
  std::puts(line.json().c_str());
  std::fflush(stdout);
}

void Shell::update(ClientFrame& frame) {
  now_ = frame.time;
  ui_.begin(frame);
  follow_game(*frame.snapshot);
  if (Moment::is_in(*frame.snapshot)) {
    show_world(frame);
  } else {
    frame.camera = title_view(*frame.snapshot, now_);
  }
  show_page(frame);
  if (!news_.empty() && now_ < news_at_ + news_seconds * (news_is_bad_ ? 3 : 1))
    ui_.text(news_, {16, ui_.window().size.y - 92}, {16, news_is_bad_ ? colors::blood : colors::paper, true});
  ui_.end(frame);
  loading_.update(frame);
  if (options_.status) print_status(frame);
}

}  // namespace holdout
