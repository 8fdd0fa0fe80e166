#include "ui/preferences.hpp"

#include <filesystem>
#include <nlohmann/json.hpp>

#include "scene/viewer.hpp"
#include "talus/core/files.hpp"

namespace holdout {
namespace {

enum Preference { volume, quality, miniature, cel_shading, shake };

// The first value of each is its default.
struct Choices {
  const char* label;
  std::vector<std::string> values;
};

std::array<Choices, 5> all_choices() {
  return {{{"Volume", {"100%", "75%", "50%", "25%", "off"}},
           {"Quality", {"auto", "low", "medium", "high"}},
           {"Tilt-shift", {"on", "off"}},
           {"Cel shading", {"off", "on"}},
           {"Screen shake", {"on", "off"}}}};
}

}  // namespace

Preferences::Preferences(std::string file) : file_(std::move(file)) {
  const auto shallow = [](int depth, nlohmann::json::parse_event_t, const nlohmann::json&) { return depth < 3; };
  const nlohmann::json json = nlohmann::json::parse(read_file(file_, 1 << 16).value_or(""), shallow, false);
  for (std::size_t i = 0; const auto& [label, values] : all_choices()) {
    for (int value = 0; json.contains(label) && value < std::ssize(values); ++value) {
      if (json[label] == values[value]) chosen_[i] = value;
    }
    ++i;
  }
}

std::vector<MenuItem> Preferences::menu(const std::function<void(const Result<>&)>& changed) {
  std::vector<MenuItem> items;
  for (const auto& [label, values] : all_choices()) {
    int& chosen = chosen_[items.size()];
    const auto step = [this, &chosen, changed, count = static_cast<int>(values.size())] {
      chosen = (chosen + 1) % count;
      Message json;
      for (std::size_t i = 0; const Choices& one : all_choices()) json.add(one.label, one.values[chosen_[i++]]);
      std::error_code ignored;  // The write reports it.
      std::filesystem::create_directories(std::filesystem::path(file_).parent_path(), ignored);
      changed(write_file(file_, json.json() + '\n'));
    };
    items.push_back({format_text("{}: {}", label, values[chosen]), step});
  }
  return items;
}

Message Preferences::command() const {
  return look_command(chosen_[miniature] == 0)
      .add("volume", 1 - 0.25 * chosen_[volume])
      .add("quality", all_choices()[quality].values[chosen_[quality]])
      .add("cel_shading", chosen_[cel_shading] != 0);
}

bool Preferences::shakes() const { return chosen_[shake] == 0; }

}  // namespace holdout
