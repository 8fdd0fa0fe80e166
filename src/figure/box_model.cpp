#include "talus/figure/box_model.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "figure/hex_color.hpp"
#include "talus/core/files.hpp"

namespace talus {
namespace {

using Json = nlohmann::json;

constexpr std::size_t max_box_file_bytes = std::size_t{1} << 28;

Result<> check_keys(const Json& value, const std::vector<std::string>& known, std::size_t required) {
  if (!value.is_object()) return fail("must be an object with \"{}\"", known[0]);
  for (const auto& item : value.items()) {
    if (!std::ranges::contains(known, item.key()))
      return fail("has the unknown key \"{}\"{}", item.key(), suggest(item.key(), known));
  }
  for (const std::string& key : std::span(known).first(required)) {
    if (!value.contains(key)) return fail("has no \"{}\"", key);
  }
  return {};
}

Result<FigureBox> read_box(const Json& value) {
  static const std::vector<std::string> keys{"min", "max", "color"};
  TALUS_TRY(check_keys(value, keys, keys.size()));
  FigureBox box;
  for (const auto& [key, corner] : {std::pair("min", &box.min), {"max", &box.max}}) {
    const Json& list = value[key];
    const auto fits = [](const Json& item) {
      return item.is_number() && std::abs(item.get<double>()) <= BoxModel::max_coordinate;
    };
    if (!list.is_array() || list.size() != 3 || !std::all_of(list.begin(), list.end(), fits))
      return fail("needs three numbers within ±1,000,000 for \"{}\"", key);
    *corner = {list[0].get<float>(), list[1].get<float>(), list[2].get<float>()};
  }
  if (!is_sound(box)) return fail(R"(needs "min" below "max" on every axis)");
  const auto color = value["color"].is_string() ? parse_hex_color(value["color"].get<std::string>()) : std::nullopt;
  if (!color) return fail(R"(needs a "color" such as "#c04030")");
  box.color = *color;
  return box;
}

Result<BoxModel> read_parts(const Json& file) {
  if (const Result<> keys = check_keys(file, {"parts"}, 1); !keys) return fail("a box model {}", keys.error().message);
  if (!file["parts"].is_array()) return fail("\"parts\" must be a list");
  BoxModel model;
  std::size_t count = 0;
  for (const Json& given : file["parts"]) {
    const std::size_t index = model.parts.size();
    if (const Result<> keys = check_keys(given, {"boxes", "name"}, 1); !keys)
      return fail("parts[{}] {}", index, keys.error().message);
    if (!given["boxes"].is_array() || (given.contains("name") && !given["name"].is_string()))
      return fail(R"(parts[{}] needs a list for "boxes" and a string for "name")", index);
    count += given["boxes"].size();
    if (count > BoxModel::max_boxes) return fail("it has more than the limit of {} boxes", BoxModel::max_boxes);
    BoxModel::Part& part = model.parts.emplace_back(given.value("name", ""));
    for (const Json& value : given["boxes"]) {
      const Result<FigureBox> box = read_box(value);
      if (!box) return fail("parts[{}].boxes[{}] {}", index, part.boxes.size(), box.error().message);
      part.boxes.push_back(*box);
    }
  }
  return model;
}

}  // namespace

std::size_t BoxModel::box_count() const {
  std::size_t count = 0;
  for (const Part& part : parts) count += part.boxes.size();
  return count;
}

Bounds<float> BoxModel::bounds() const {
  if (box_count() == 0) return {};
  Bounds<float> all{Vec3(max_coordinate), Vec3(-max_coordinate)};
  for (const Part& part : parts) {
    for (const FigureBox& box : part.boxes) all = {glm::min(all.min, box.min), glm::max(all.max, box.max)};
  }
  return all;
}

bool is_sound(const FigureBox& box) {
  return glm::all(glm::lessThan(box.min, box.max)) && min_component(box.min) >= -BoxModel::max_coordinate &&
         max_component(box.max) <= BoxModel::max_coordinate;
}

bool is_box_model_file(std::string_view path) {
  constexpr std::string_view ending = ".boxes.json";
  const auto lower = [](unsigned char letter) { return std::tolower(letter); };
  return std::ranges::equal(path.substr(path.size() - std::min(path.size(), ending.size())), ending, {}, lower);
}

Result<BoxModel> parse_box_model(std::string_view text, std::string_view source) {
  Json file;
  try {
    file = Json::parse(text);
  } catch (const Json::exception& exception) {
    const std::string_view what = exception.what();
    return fail("{}: {}", source, what.substr(what.find("] ") + 2, 240));
  }
  Result<BoxModel> model = read_parts(file);
  if (!model) return fail("{}: {}", source, model.error().message);
  return model;
}

Result<BoxModel> read_box_model(const std::string& path) {
  return read_file(path, max_box_file_bytes).and_then([&](const std::string& text) {
    return parse_box_model(text, path);
  });
}

BoxModel subdivided(const BoxModel& model, int times) {
  BoxModel finer;
  for (const BoxModel::Part& part : model.parts) {
    std::vector<FigureBox>& boxes = finer.parts.emplace_back(part.name).boxes;
    for (const FigureBox& box : part.boxes) {
      const auto at = [&](const IVec3& cut) {
        return glm::mix(box.min, box.max, Vec3(cut) / static_cast<float>(times));
      };
      for_each_cell({IVec3(0), IVec3(times)},
                    [&](const IVec3& cut) { boxes.push_back({at(cut), at(cut + 1), box.color}); });
    }
  }
  return finer;
}

}  // namespace talus
