#include "talus/world/palette.hpp"

namespace talus {

Palette::Palette(MaterialTable materials) : materials_(std::move(materials)) {
  for (const Material& material : materials_.all()) {
    entries_.push_back({static_cast<MaterialId>(entries_.size()), material.look});
  }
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
