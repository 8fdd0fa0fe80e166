#include <algorithm>
#include <nlohmann/json.hpp>
#include <ranges>
#include <utility>

#include "figure/hex_color.hpp"
#include "talus/core/embedded.hpp"
#include "talus/figure/hero.hpp"

namespace talus {
namespace embedded {
std::span<const EmbeddedFile> hero_files();
}

namespace {

constexpr std::array<std::string_view, hero_part_count> hero_part_names{
    "head", "torso", "left_arm", "right_arm", "left_leg", "right_leg", "held"};

Vec3 point_at(const nlohmann::json& list, std::size_t first) {
  return {list[first].get<float>(), list[first + 1].get<float>(), list[first + 2].get<float>()};
}

// Each row is a part, two corners, a colour and any flags. An arm or a leg is the left one, and gives both.
std::vector<Wardrobe::Piece> read_pieces(const nlohmann::json& rows) {
  std::vector<Wardrobe::Piece> pieces;
  for (const nlohmann::json& row : rows) {
    const auto name = row[0].get<std::string>();
    const bool limb = name == "arm" || name == "leg";
    const auto part = std::ranges::find(hero_part_names, limb ? "left_" + name : name) - hero_part_names.begin();
    TALUS_ASSERT(part < std::ssize(hero_part_names));
    const auto flagged = [&](const char* flag) { return std::find(row.begin() + 8, row.end(), flag) != row.end(); };
    Wardrobe::Piece piece{static_cast<HeroPart>(part), {point_at(row, 1), point_at(row, 4)}, row[7], flagged("hood")};
    if (const std::optional<std::uint32_t> own = parse_hex_color(piece.color)) {
      piece.box.color = *own;
      piece.color.clear();
    }
    pieces.push_back(piece);
    if (!limb && !flagged("mirror")) continue;
    piece.box.max.x = -std::exchange(piece.box.min.x, -piece.box.max.x);
    if (limb) piece.part = static_cast<HeroPart>(part + 1);
    pieces.push_back(piece);
  }
  return pieces;
}

Wardrobe::Item read_item(const nlohmann::json& given) {
  Wardrobe::Item item{given["name"], read_pieces(given.value("boxes", nlohmann::json::array()))};
  for (const auto& [role, color] : given.value("colors", std::map<std::string, std::string>()))
    item.colors[role] = parse_hex_color(color).value();
  if (given.contains("hair_within"))
    item.hair_within = {point_at(given["hair_within"], 0), point_at(given["hair_within"], 3)};
  return item;
}

}  // namespace

Wardrobe::Wardrobe() {
  const nlohmann::json file = nlohmann::json::parse(embedded::hero_files()[0].contents);
  body_ = read_pieces(file["body"]);
  for (const nlohmann::json& given : file["slots"]) {
    Slot& slot = slots_.emplace_back(given["name"]);
    for (const nlohmann::json& item : given["items"]) slot.items.push_back(read_item(item));
  }
}

std::size_t Wardrobe::index_of(std::string_view slot) const {
  const auto found = std::ranges::find(slots_, slot, &Slot::name);
  TALUS_ASSERT(found != slots_.end());
  return found - slots_.begin();
}

const Wardrobe::Item& Wardrobe::chosen(const HeroLook& look, std::string_view slot) const {
  return slots_[index_of(slot)].items.at(look.at(index_of(slot)));
}

Result<HeroLook> Wardrobe::parse(std::string_view words) const {
  HeroLook look(slots_.size());
  std::vector<std::string_view> taken(slots_.size());
  for (const auto letters : std::views::split(words, ' ')) {
    const std::string_view word(letters);
    if (word.empty()) continue;
    const auto holds_it = [&](const Slot& slot) { return std::ranges::contains(slot.items, word, &Item::name); };
    const std::size_t index = std::ranges::find_if(slots_, holds_it) - slots_.begin();
    if (index == slots_.size()) {
      std::vector<std::string> names;
      for (const Slot& slot : slots_) std::ranges::transform(slot.items, std::back_inserter(names), &Item::name);
      return fail("unknown word \"{}\" in a look{}", word, suggest(word, names));
    }
    const Slot& slot = slots_[index];
    if (!taken[index].empty()) return fail(R"(a look has one {}, not "{}" and "{}")", slot.name, taken[index], word);
    taken[index] = word;
    look[index] = static_cast<std::uint8_t>(std::ranges::find(slot.items, word, &Item::name) - slot.items.begin());
  }
  return look;
}

std::string Wardrobe::describe(const HeroLook& look) const {
  std::string words;
  for (std::size_t i = 0; i < slots_.size(); ++i) {
    if (look.at(i) != 0) words += (words.empty() ? "" : " ") + slots_[i].items.at(look[i]).name;
  }
  return words;
}

std::map<std::string, std::uint32_t> Wardrobe::colors(const HeroLook& look) const {
  std::map<std::string, std::uint32_t> colors;
  for (std::size_t i = 0; i < slots_.size(); ++i) {
    for (const auto& [role, color] : slots_[i].items.at(look.at(i)).colors) colors[role] = color;
  }
  return colors;
}

BoxModel Wardrobe::build(const HeroLook& look) const {
  const std::map<std::string, std::uint32_t> palette = colors(look);
  const Item& hat = chosen(look, "hat");
  const bool hatted = !hat.pieces.empty();
  BoxModel model;
  for (const std::string_view name : hero_part_names) model.parts.push_back({std::string(name)});
  const auto wear = [&](const std::vector<Piece>& pieces, const std::optional<Bounds<float>>& within) {
    for (const Piece& piece : pieces) {
      Bounds<float> box{piece.box.min, piece.box.max};
      if (within) box = box.intersection(*within);
      if (piece.part == HeroPart::held) box = box.moved(hero_grip);
      if (box.empty() || (piece.hood && hatted)) continue;
      model.parts[std::to_underlying(piece.part)].boxes.push_back(
          {box.min, box.max, piece.color.empty() ? piece.box.color : palette.at(piece.color)});
    }
  };
  wear(body_, {});
  const std::optional<Bounds<float>>& covered = (hatted ? hat : chosen(look, "outfit")).hair_within;
  for (const Slot& slot : slots_) wear(chosen(look, slot.name).pieces, slot.name == "hair" ? covered : std::nullopt);
  return model;
}

std::shared_ptr<const FigureMesh> HeroMeshes::of(const HeroLook& look) {
  constexpr std::size_t most_kept = 4096;
  if (const auto known = meshes_.find(look); known != meshes_.end()) return known->second;
  if (meshes_.size() >= most_kept) meshes_.clear();
  return meshes_[look] = std::make_shared<const FigureMesh>(mesh_figure(wardrobe_.build(look)));
}

}  // namespace talus
