#include "audio/timbre.hpp"

#include <algorithm>

namespace talus {
namespace {

// Metal has the overtones of a free bar, and glass those of a thin shell. Stone and wood damp theirs in a few cycles.
constexpr std::array<Timbre, 12> timbres{{
    {"stone", 1, 0.35F, 620, 0.011F, {1.7F, 2.6F, 3.9F}, 0.8F, 1500, 0, 0.012F, 4, 2600},
    {"wood", 0.7F, 0.7F, 310, 0.028F, {2.2F, 3.7F, 5.3F}, 0.5F, 900, 0, 0.012F, 1, 1700},
    {"metal", 1, 0.45F, 480, 0.32F, {2.76F, 5.4F, 8.93F}, 0.45F, 3200, 0, 0.007F, 0, 3500},
    {"glass", 1, 0.4F, 2100, 0.085F, {2.32F, 4.25F, 6.63F}, 0.4F, 5200, 0, 0.005F, 0, 5500},
    {"soil", 0.25F, 0, 0, 0, {}, 0.65F, 240, 0.004F, 0.035F, 4, 1200},
    {"grass", 0.2F, 0, 0, 0, {}, 0.22F, 2400, 0.02F, 0.045F, 6, 4200},
    {"sand", 0.2F, 0, 0, 0, {}, 0.35F, 1300, 0.015F, 0.06F, 8, 4800},
    {"gravel", 0.5F, 0, 0, 0, {}, 0.4F, 1000, 0.005F, 0.05F, 22, 2400},
    {"leaves", 0.05F, 0, 0, 0, {}, 0.28F, 3800, 0.03F, 0.1F, 16, 5200},
    {"mud", 0.1F, 0, 0, 0, {}, 0.55F, 380, 0.01F, 0.05F, 3, 420, true},
    {"cloth", 0.1F, 0, 0, 0, {}, 0.4F, 520, 0.008F, 0.03F, 0, 1500},
    {"water", 0, 0, 0, 0, {}, 0.45F, 1700, 0.015F, 0.09F, 9, 900, true},
}};

std::string_view likely_sound(const Material& material) {
  if (material.fluid) return "water";
  // Its numbers are those of soil.
  if (material.name == "gravel") return "gravel";
  if (material.powder) return material.rules.dries.into ? "mud" : "sand";
  if (material.look.metalness > 0.5F || material.density > 5000) return "metal";
  if (material.look.opacity < 1 || (material.density > 2000 && material.strength < 1)) return "glass";
  if (material.density < 500 && material.strength > 20) return "cloth";
  if (material.density < 400 && material.strength <= 1) return material.flammable ? "leaves" : "gravel";
  if (material.density < 1000) return "wood";
  if (material.strength > 2.5F) return "stone";
  return material.flammable ? "grass" : "soil";
}

}  // namespace

const Timbre& timbre_named(std::string_view name) {
  const auto* found = std::ranges::find(timbres, name, &Timbre::name);
  TALUS_ASSERT(found != timbres.end());
  return *found;
}

const Timbre& timbre_of(const Material& material) {
  return timbre_named(material.sound.empty() ? likely_sound(material) : material.sound);
}

}  // namespace talus
