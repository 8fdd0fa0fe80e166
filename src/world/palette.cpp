#include "talus/world/palette.hpp"

namespace talus {

Palette::Palette(MaterialTable materials) : materials_(std::move(materials)) {
  for (const Material& material : materials_.all()) {
    entries_.push_back({static_cast<MaterialId>(entries_.size()), material.look});
  }
}

Result<Palette> Palette::restore(MaterialTable materials, std::vector<PaletteEntry> entries) {
  const std::size_t material_count = materials.all().size();
  if (entries.size() < material_count || entries.size() > non_solid_bit)
    return fail("{} entries do not suit {} materials", entries.size(), material_count);
  Palette palette(std::move(materials));
  palette.entries_ = std::move(entries);
  palette.conditioned_.clear();
  for (std::size_t i = 0; i < palette.entries_.size(); ++i) {
    const PaletteEntry& entry = palette.entries_[i];
    if (i < material_count ? entry.material != i : entry.material == 0 || entry.material >= material_count)
      return fail("entry {} has the wrong material", i);
    if (entry.condition == Condition()) continue;
    if (i < material_count || palette_index(entry.sound) >= static_cast<int>(i) || !palette.holds(entry.sound))
      return fail("entry {} is a condition of no earlier entry", i);
    palette.conditioned_[{entry.sound, entry.condition}] = palette.voxel_for(i);
  }
  return palette;
}

Result<Voxel> Palette::plain(std::string_view material) const {
  return materials_.find(material).transform([this](MaterialId id) { return plain(id); });
}

Result<Voxel> Palette::add(MaterialId material, const Look& look) {
  if (material == 0) return air;
  for (std::size_t i = 0; i < entries_.size(); ++i) {
    if (entries_[i].material == material && entries_[i].look == look && entries_[i].condition == Condition())
      return voxel_for(i);
  }
  return append({material, look});
}

std::optional<Voxel> Palette::find(Voxel voxel, const Condition& condition) const {
  if (condition == Condition()) return sound(voxel);
  const auto found = conditioned_.find({sound(voxel), condition});
  return found != conditioned_.end() ? std::optional(found->second) : std::nullopt;
}

Result<Voxel> Palette::add_in_condition(Voxel voxel, const Condition& condition) {
  constexpr float darkening = 0.75F;  // At full wear.
  constexpr Vec3 fuse_glow(2.0F, 0.9F, 0.3F);
  PaletteEntry entry = (*this)[sound(voxel)];
  entry.sound = sound(voxel);
  entry.condition = condition;
  entry.look.color *= 1 - darkening * static_cast<float>(condition.wear) / Condition::full_wear;
  if (condition.fuse != 0) entry.look.emission += fuse_glow;
  const Result<Voxel> added = append(entry);
  if (added) conditioned_[{entry.sound, condition}] = *added;
  return added;
}

Result<Voxel> Palette::append(const PaletteEntry& entry) {
  if (entries_.size() == non_solid_bit) return fail("the palette is full: it holds {} entries", non_solid_bit - 1);
  entries_.push_back(entry);
  return voxel_for(entries_.size() - 1);
}

Voxel Palette::voxel_for(std::size_t index) const {
  const bool passable = index != air && !materials_[entries_[index].material].solid;
  return static_cast<Voxel>(passable ? index | non_solid_bit : index);
}

}  // namespace talus
