#include "formats/vox_materials.hpp"

#include <algorithm>

namespace talus::formats {
namespace {

constexpr float glow_per_flux = 2;
constexpr float max_flux = 4;
constexpr const char* physical_key = "_talus";

float share(float value) { return value > 0 ? std::min(value, 1.0F) : 0; }
float glow_of(float emit, float flux) { return share(emit) * glow_per_flux * (1 + share(flux / max_flux) * max_flux); }

// Plain decimals, in any locale.
float decimal(std::string_view text) {
  double value = 0;
  double divisor = 0;
  for (const char letter : text.substr(0, 12)) {
    if (letter == '.' && divisor == 0) {
      divisor = 1;
    } else if (letter >= '0' && letter <= '9') {
      value = value * 10 + (letter - '0');
      divisor *= 10;
    } else {
      return 0;
    }
  }
  return static_cast<float>(value / std::max(divisor, 1.0));
}

}  // namespace

VoxMaterial vox_material_of(const VoxDictionary& dictionary) {
  const auto text = [&](std::string_view key) { return dictionary.contains(key) ? dictionary.at(key) : ""; };
  // Earlier versions have one weight, whose meaning goes by the type.
  const auto amount = [&](std::string_view key) { return decimal(text(dictionary.contains(key) ? key : "_weight")); };
  const std::string_view type = text("_type");
  const bool blends = type == "_blend";
  VoxMaterial material{
      .is_glass = type == "_glass" || (blends && std::max(decimal(text("_trans")), decimal(text("_alpha"))) >= 0.5F),
      .physical = printable(text(physical_key))};
  if ((type == "_metal" || blends) && decimal(text("_plastic")) == 0) material.metal = share(amount("_metal"));
  if (type == "_metal" || type == "_glass" || blends) material.roughness = share(decimal(text("_rough")));
  if (type == "_emit") material.glow = glow_of(amount("_emit"), decimal(text("_flux")));
  return material;
}

// A float follows for each bit that is set, but the last.
VoxMaterial read_old_vox_material(ByteReader& in) {
  enum Kind { metal = 1, glass = 2, emissive = 3 };
  enum Property { plastic = 0, roughness = 1, power = 5, count = 7 };
  const auto kind = in.little<std::int32_t>();
  const auto weight = in.little<float>();
  const auto given = in.little<std::uint32_t>();
  std::array<float, count> values{};
  for (int i = 0; i < count; ++i) values[i] = (given >> i & 1) != 0 && in.rest().size() >= 4 ? in.little<float>() : 0;
  return {.is_glass = kind == glass,
          .metal = kind == metal && values[plastic] == 0 ? share(weight) : 0,
          .roughness = kind == metal || kind == glass ? share(values[roughness]) : 1,
          .glow = kind == emissive ? glow_of(weight, values[power]) : 0};
}

void apply_vox_material(const VoxMaterial& material, Swatch& swatch) {
  swatch.material = !material.physical.empty() ? material.physical
                    : material.is_glass        ? "glass"
                    : material.metal >= 0.5F   ? "metal"
                                               : "";
  swatch.look.metalness = material.metal;
  swatch.look.roughness = material.roughness;
  swatch.look.emission = swatch.look.color * material.glow;
}

std::map<std::string, std::string> describe_vox_material(const Swatch& swatch) {
  const Look& look = swatch.look;
  const auto text = [](float value) { return format_text("{:.6f}", value); };
  std::map<std::string, std::string> entries{{physical_key, swatch.material}, {"_type", "_diffuse"}};
  const auto set = [&](const char* type, const char* key, float amount, const char* other_key, float other) {
    entries["_type"] = type;
    entries[key] = text(share(amount));
    entries[other_key] = text(other);
  };
  if (const float glow = max_component(look.emission) / std::max(max_component(look.color), 1e-3F); glow > 0) {
    const float flux = std::clamp(std::ceil(glow / glow_per_flux) - 1, 0.0F, max_flux);
    set("_emit", "_emit", glow / glow_of(1, flux), "_flux", flux);
  } else if (swatch.material == "glass" || swatch.material.ends_with("water")) {
    set("_glass", "_trans", 0.7F, "_rough", look.roughness);
  } else if (look.metalness > 0 || look.roughness < 1) {
    set("_metal", "_metal", look.metalness, "_rough", look.roughness);
  }
  return entries;
}

}  // namespace talus::formats
