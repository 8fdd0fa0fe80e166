#include "render/looks.hpp"

#include <algorithm>
#include <cmath>

#include "render/layouts.hpp"
#include "talus/gen/appearance.hpp"

namespace talus {
namespace {

constexpr int max_recipes = 255;

// Embers under a crust that blackens as they burn. The lighting makes each flicker.
Look as_burning(Look look, int burn) {
  constexpr std::array<Vec3, Condition::last_burn> glows{
      {{1.5F, 0.42F, 0.04F}, {1.7F, 0.3F, 0.02F}, {1.0F, 0.12F, 0.008F}, {0.45F, 0.035F, 0.003F}}};
  look.color = glm::mix(look.color, Vec3(0.02F), std::min(0.5F + 0.2F * static_cast<float>(burn), 1.0F));
  look.emission = glm::max(look.emission, glows[std::min(burn, Condition::last_burn) - 1]);
  look.recipe = -1;
  return look;
}

std::uint32_t as_bytes(const glm::vec4& shares) {
  const layout::vec4u bytes(glm::round(glm::clamp(shares, 0.0F, 1.0F) * 255.0F));
  return bytes.x | bytes.y << 8 | bytes.z << 16 | bytes.w << 24;
}

// As look.wgsl unpacks it. Square roots spend the eight bits where the eye sees them.
layout::vec4u packed_look(const PaletteEntry& entry, const Material& material) {
  const int burn = entry.condition.burn;
  const Look look = burn > 0 ? as_burning(entry.look, burn) : entry.look;
  const std::uint32_t recipe = look.recipe < max_recipes ? look.recipe + 1 : 0;
  const float wear = static_cast<float>(entry.condition.wear) / Condition::full_wear;
  const Vec3 emission = look.emission / std::max(layout::max_emission, max_component(look.emission));
  return {as_bytes({glm::sqrt(look.color), look.jitter}), as_bytes({glm::sqrt(emission), burn > 0}),
          as_bytes({look.roughness, look.metalness, 1 / (1 + material.clarity),
                    std::min(look.opacity, material.look.opacity)}),
          as_bytes({0, 0, 0.5F + 0.5F * look.up, wear}) | static_cast<std::uint32_t>(look.pattern) | recipe << 8};
}

layout::RecipeRecord record_of(const gen::Recipe& recipe, const DVec3& eye) {
  const gen::Recipe::Strips& strips = recipe.emissive;
  const bool has_strips = strips.chance > 0 && strips.spacing > 0 && strips.level_spacing > 0;
  const double across = has_strips ? eye.z / strips.spacing : 0;
  const bool is_zoned = recipe.type == gen::Recipe::Type::zoned;
  const float stains = recipe.grain + recipe.streaks + recipe.band.amp + recipe.grime.amount + recipe.moss.amount;
  // Noise repeats only if its frequency is a power of two.
  const float crown_frequency = std::exp2(std::round(std::log2(std::clamp(recipe.crowns.x, 0.001F, 8.0F))));
  return {.base = recipe.base,
          .kind = static_cast<std::uint32_t>(recipe.type),
          .mid_0 = recipe.mid[0],
          .grain = recipe.grain,
          .mid_1 = recipe.mid[1],
          .streaks = recipe.streaks,
          .high_0 = recipe.high[0],
          .detail_fade = recipe.detail_fade,
          .high_1 = recipe.high[1],
          .border = recipe.border,
          .peak = recipe.peak,
          .patch_amount = recipe.patch_amount,
          .zones = {recipe.mid_zone.start, recipe.mid_zone.width, recipe.high_zone.start, recipe.high_zone.width},
          .peak_zone = {recipe.peak_zone.start, recipe.peak_zone.width},
          .steep = recipe.steep,
          .crowns = {crown_frequency, recipe.crowns.y},
          .strata = is_zoned && recipe.strata.x == 0 ? Vec2(0.2F, 0.6F) : recipe.strata,
          .band = {recipe.band.freq, recipe.band.amp, recipe.band.lo, recipe.band.hi},
          .grime = {recipe.grime.color, recipe.grime.amount},
          .moss = {recipe.moss.color, recipe.moss.amount},
          .strip_color = strips.color * strips.intensity,
          .strip_glow = strips.glow / std::max(strips.intensity, 1e-3F),
          .strip_spacing = strips.spacing,
          .storey_height = strips.level_spacing,
          .strip_chance = has_strips ? strips.chance : 0,
          .strip_eye = static_cast<float>(across - std::floor(across)),
          .first_strip = static_cast<std::uint32_t>(static_cast<std::int64_t>(std::floor(across))),
          .band_warp = recipe.band.warp,
          .is_stained = stains > 0 ? 1U : 0U};
}

}  // namespace

Looks::Looks(gpu::Device& device)
    : palette_(device, non_solid_bit * sizeof(layout::vec4u), gpu::Buffer::storage),
      recipes_(device, (max_recipes + 1) * sizeof(layout::RecipeRecord), gpu::Buffer::storage) {}

void Looks::set_palette(const Palette& palette) {
  std::vector<layout::vec4u> records;
  glows_.clear();
  for (const PaletteEntry& entry : palette.entries()) {
    records.push_back(packed_look(entry, palette.materials()[entry.material]));
    glows_.push_back(entry.condition.burn == 0 ? entry.look.emission : Vec3(0));
  }
  palette_.write(records);
}

void Looks::set_recipes(const gen::Appearance* appearance, const DVec3& eye) {
  const std::size_t count = appearance != nullptr ? std::min<std::size_t>(appearance->recipes.size(), max_recipes) : 0;
  std::vector<layout::RecipeRecord> records(std::max(count, std::exchange(recipe_count_, count)));
  for (std::size_t id = 0; id < count; ++id) records[id] = record_of(appearance->recipes[id], eye);
  recipes_.write(records, 1);
}

}  // namespace talus
