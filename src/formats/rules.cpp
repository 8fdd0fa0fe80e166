#include "formats/rules.hpp"

#include <algorithm>

#include "talus/core/embedded.hpp"

namespace talus {
namespace embedded {
std::span<const EmbeddedFile> block_files();
}

namespace formats {
namespace {

constexpr float block_jitter = 0.08F;

// `*` stands for any run of letters.
bool matches(std::string_view pattern, std::string_view name) {
  std::size_t star = pattern.find('*');
  if (star == std::string_view::npos) return pattern == name;
  if (!name.starts_with(pattern.substr(0, star))) return false;
  name.remove_prefix(star);
  for (pattern.remove_prefix(star + 1); (star = pattern.find('*')) != std::string_view::npos;
       pattern.remove_prefix(star + 1)) {
    const std::size_t found = name.find(pattern.substr(0, star));
    if (found == std::string_view::npos) return false;
    name.remove_prefix(found + star);
  }
  return name.ends_with(pattern);
}

}  // namespace

Rules Rules::built_in() {
  Rules rules;
  for (const EmbeddedFile& file : embedded::block_files())
    TALUS_ASSERT(rules.add(file.contents, std::string(file.name)));
  return rules;
}

bool Rules::resolve_block(Swatch& swatch) const {
  const std::string_view name = without_state(swatch.block);
  const auto applies = [&](const std::string& pattern) {
    return matches(pattern, pattern.contains(':') ? name : without_namespace(name));
  };
  BlockRule found;
  for (auto rule = blocks_.rbegin(); rule != blocks_.rend(); ++rule) {
    if (std::ranges::none_of(rule->patterns, applies)) continue;
    if (!found.color) found.color = rule->color;
    if (!found.glow) found.glow = rule->glow;
    if (found.material.empty()) found.material = rule->material;
  }
  swatch.material = found.material.empty() ? default_material_ : found.material;
  swatch.look = {.color = to_linear(found.color.value_or(unknown_color_)), .jitter = block_jitter};
  swatch.look.emission = swatch.look.color * found.glow.value_or(0);
  return found.color.has_value();
}

void Rules::resolve_color(Swatch& swatch) const {
  if (const auto by_color = by_color_.find(to_rgb(swatch.look.color)); by_color != by_color_.end()) {
    swatch.material = by_color->second;
  } else if (by_index_.contains(swatch.index)) {
    swatch.material = by_index_.at(swatch.index);
  } else if (teardown_ && teardown_rows_.contains(swatch.index)) {
    swatch.material = teardown_rows_.at(swatch.index);
  } else if (swatch.material.empty()) {
    swatch.material = default_material_;
  }
}

std::string Rules::legacy_block(int id, int data) const {
  const auto found = legacy_.find(id);
  if (found == legacy_.end()) return format_text("legacy:{}", id);
  const std::string& name = found->second[data % found->second.size()];
  return name.contains(':') ? name : "minecraft:" + name;
}

std::vector<Rules::Paint> Rules::paints() const {
  std::vector<Paint> paints;
  for (const std::string& name : paints_) {
    Swatch swatch{.block = name.contains(':') ? name : "minecraft:" + name};
    resolve_block(swatch);
    paints.push_back({swatch.block, to_rgb(swatch.look.color), swatch.material});
  }
  return paints;
}

}  // namespace formats
}  // namespace talus
