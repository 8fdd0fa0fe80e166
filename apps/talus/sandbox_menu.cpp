#include "sandbox_menu.hpp"

#include <filesystem>
#include <nlohmann/json.hpp>

#include "console.hpp"
#include "numbers.hpp"
#include "talus/gen/level.hpp"
#include "talus/store/save_folder.hpp"

namespace talus {
namespace {

constexpr std::size_t saves_a_page = 6;

std::vector<Choice> sandbox_choices() {
  return {{"quality", "Quality", {"auto", "low", "medium", "high"}},
          {"field_of_view", "Field of view", {"50", "60", "70", "80", "90"}, 1},
          {"volume", "Volume", {"0", "25", "50", "75", "100"}, 4},
          {"look_speed", "Look speed", {"0.5", "0.75", "1", "1.5", "2", "3"}, 2},
          {"invert_look", "Invert look", {"off", "on"}}};
}

// What is `steps` along from `present`, round and round; the first, if that is not among them.
template <class T>
T stepped(const std::vector<T>& all, const T& present, int steps) {
  const auto found = std::ranges::find(all, present);
  return found == all.end() ? all.front() : all[(found - all.begin() + steps + std::ssize(all)) % std::ssize(all)];
}

std::vector<std::string> playable_levels() {
  std::vector<std::string> levels = built_in_levels();
  std::erase(levels, "void");
  return levels;
}

}  // namespace

SandboxMenu::SandboxMenu(Client& client, Sandbox& sandbox, const PlayOptions& options)
    : client_(client),
      sandbox_(sandbox),
      actions_(client.bindings()),
      preferences_(user_config_folder("talus") + "/settings.json", sandbox_choices(), client.bindings()),
      ui_(client.textures()),
      controls_(client.bindings()),
      next_(options.world) {
  if (preferences_.problem()) print_warning(preferences_.problem()->message);
  const nlohmann::json given = nlohmann::json::parse(options.settings.json());
  for (const Choice& choice : sandbox_choices()) {
    if (preferences_[choice.name] != choice.values[choice.chosen] && !given.contains(choice.name))
      imposed_.insert(choice.name);
  }
  if (!std::ranges::contains(playable_levels(), next_.level)) next_.level = WorldOptions().level;
  actions_.define("menu", [this] { open(page_ == Page::closed ? Page::main : Page::closed); });
}

void SandboxMenu::open(Page page) {
  if (page_ == Page::closed) {
    sandbox_.handle(FocusLostEvent());
    was_captured_ = client_.window().mouse_captured();
    ui_.forget_input();
  }
  page_ = page;
  selected_ = 0;
  client_.window().capture_mouse(page == Page::closed && was_captured_);
  client_.host().set_pace(page == Page::closed ? 1 : 0);
  if (page != Page::load) return;
  saves_ = sandbox_.session().saves();
  first_save_ = 0;
}

bool SandboxMenu::handle(const InputEvent& event) {
  if (page_ == Page::closed) {
    // The pointer is followed even so, for a click that comes before it next moves.
    if (std::holds_alternative<PointerEvent>(event)) ui_.handle(event);
    return !(is_busy_ && is_busy_()) && actions_.handle(event);
  }
  if (page_ == Page::controls && controls_.handle(event)) return true;
  if (goes_back(event)) {
    open(page_ == Page::main ? Page::closed : Page::main);
  } else if (!actions_.handle(event)) {
    ui_.handle(event);
  }
  return true;
}

MenuItem SandboxMenu::link(const char* label, Page page) {
  return {label, [this, page](int) { open(page); }};
}

Menu SandboxMenu::main_menu() {
  Menu menu{.heading = "Talus", .items = {link("Resume", Page::closed)}};
  if (!sandbox_.session().replaying()) {
    menu.items.insert(menu.items.end(), {link("New world", Page::world),
                                         {"Save", [this](int) { sandbox_.session().save(true); }},
                                         link("Load", Page::load)});
  }
  menu.items.insert(menu.items.end(), {link("Settings", Page::settings),
                                       link("Controls", Page::controls),
                                       {"Quit", [this](int) { open(Page::closed), client_.quit(); }}});
  return menu;
}

Menu SandboxMenu::world_menu() {
  const auto start = [this](int) {
    sandbox_.session().enter(
        Message().add("level", next_.level).add("voxel_size", next_.voxel_size).add("seed", next_.seed));
    open(Page::closed);
  };
  return {
      .heading = "New world",
      .items = {
          {"Level", [this](int steps) { next_.level = stepped(playable_levels(), next_.level, steps); }, next_.level},
          {"Voxels", [this](int steps) { next_.voxel_size = stepped({0.1, 0.25, 0.5, 1.0}, next_.voxel_size, steps); },
           format_text("{} m", next_.voxel_size)},
          {"Seed", [this](int steps) { next_.seed += steps; }, std::to_string(static_cast<std::int64_t>(next_.seed))},
          {"Start", start},
          link("Back", Page::main)}};
}

Menu SandboxMenu::load_menu() {
  Menu menu{.heading = "Load"};
  if (saves_.empty()) menu.lines = {"Nothing is saved yet"};
  for (std::size_t i = first_save_; i < std::min(saves_.size(), first_save_ + saves_a_page); ++i) {
    menu.items.push_back({std::filesystem::path(saves_[i]).stem().string(), [this, i](int) {
                            sandbox_.session().enter(Message().add("level", saves_[i]));
                            open(Page::closed);
                          }});
  }
  if (const std::size_t pages = (saves_.size() + saves_a_page - 1) / saves_a_page; pages > 1) {
    const auto turn = [this, pages](int steps) {
      first_save_ = (first_save_ / saves_a_page + pages + steps) % pages * saves_a_page;
    };
    menu.items.insert(menu.items.begin(),
                      {"Page", turn, format_text("{} of {}", first_save_ / saves_a_page + 1, pages)});
  }
  menu.items.push_back(link("Back", Page::main));
  return menu;
}

Menu SandboxMenu::settings_menu() {
  Menu menu{.heading = "Settings", .items = preferences_.items([this](const std::string& name) {
              imposed_.insert(name);
              apply_preferences();
              write_preferences();
            })};
  menu.items.push_back(link("Back", Page::main));
  return menu;
}

void SandboxMenu::apply_preferences() {
  const auto number = [&](const char* name) { return parse_number<double>(preferences_[name]).value_or(1); };
  sandbox_.scale_looking(Vec2(1, preferences_["invert_look"] == "on" ? -1 : 1) *
                         static_cast<float>(number("look_speed")));
  Message fields;
  if (imposed_.contains("quality")) fields.add("quality", preferences_["quality"]);
  if (imposed_.contains("field_of_view")) fields.add("field_of_view", number("field_of_view"));
  if (imposed_.contains("volume")) fields.add("volume", number("volume") / 100);
  // A replay refuses it, and gets its settings from the recording.
  if (!imposed_.empty()) client_.host().post(Message::command("set").append(fields), [](const Reply&) {});
}

void SandboxMenu::write_preferences() {
  if (const Result<> written = preferences_.write(); !written)
    sandbox_.hud().notify(as_sentence(written.error().message), now_);
}

void SandboxMenu::update(ClientFrame& frame) {
  now_ = frame.time;
  if (std::exchange(world_, frame.snapshot->session.world) != world_) apply_preferences();
  if (page_ == Page::closed && !sandbox_.session().entering()) return;
  frame.overlay.clear();
  ui_.begin(frame, {page_ == Page::controls ? 900 : 360, 560});
  ui_.fill(ui_.window(), Color::hex(0x100c18, 0.55F));
  if (page_ == Page::closed) {
    show_menu(ui_, {.heading = "One moment"}, selected_);
  } else if (page_ == Page::controls) {
    const ControlsPage::Outcome outcome = controls_.show(ui_);
    if (outcome == ControlsPage::Outcome::changed) write_preferences();
    if (outcome == ControlsPage::Outcome::closed) open(Page::main);
  } else {
    const Menu menu = page_ == Page::main    ? main_menu()
                      : page_ == Page::world ? world_menu()
                      : page_ == Page::load  ? load_menu()
                                             : settings_menu();
    show_menu(ui_, menu, selected_);
    selected_label_ = menu.items[selected_].label;
  }
  ui_.text(sandbox_.hud().notice(), ui_.window().at(0.5F, 1) - Vec2(0, 14), {15, ui_colors::paper, true, 0.5F});
  ui_.end(frame);
}

Message SandboxMenu::status() const {
  constexpr std::array pages{"closed", "main", "world", "load", "settings", "controls"};
  return Message().add("menu", pages[std::to_underlying(page_)]).add("menu_item", selected_label_);
}

}  // namespace talus
