#include "talus/world/palette.hpp"

#include <algorithm>

namespace talus {
namespace {

Look look_in_condition(Look look, const Condition& condition) {
  constexpr float darkening = 0.75F;  // At full wear.
  constexpr Vec3 fuse_glow(2.0F, 0.9F, 0.3F);
  look.color *= 1 - darkening * static_cast<float>(condition.wear) / Condition::full_wear;
  if (condition.fuse != 0) look.emission += fuse_glow;
  return look;
}

}  // namespace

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

void Palette::restyle(Voxel voxel, const Look& look) {
  entries_[palette_index(voxel)].look = look;
  for (auto worn = conditioned_.lower_bound({voxel, {}}); worn != conditioned_.end() && worn->first.first == voxel;
       ++worn)
    entries_[palette_index(worn->second)].look = look_in_condition(look, worn->first.second);
}

Result<Palette> Palette::with_materials(MaterialTable materials) const {
  const auto is_alike = [](const Material& a, const Material& b) {
    return a.name == b.name && a.solid == b.solid && a.fluid == b.fluid;
  };
  if (!std::ranges::equal(materials.all(), materials_.all(), is_alike))
    return fail(
        "a running world cannot add, remove or reorder materials, nor change which are solid or fluid: open it again");
  Palette changed = *this;
  changed.materials_ = std::move(materials);
  for (std::size_t id = 0; id < materials_.all().size(); ++id)
    changed.restyle(voxel_for(id), changed.materials_.all()[id].look);
  return changed;
}

std::optional<Voxel> Palette::find(Voxel voxel, const Condition& condition) const {
  if (condition == Condition()) return sound(voxel);
  const auto found = conditioned_.find({sound(voxel), condition});
  return found != conditioned_.end() ? std::optional(found->second) : std::nullopt;
}

Result<Voxel> Palette::add_in_condition(Voxel voxel, const Condition& condition) {
  PaletteEntry entry = (*this)[sound(voxel)];
  entry.sound = sound(voxel);
  entry.condition = condition;
  entry.look = look_in_condition(entry.look, condition);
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
