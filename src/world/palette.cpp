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
    if (entries_[i].material == material && entries_[i].look == look) return voxel_for(i);
  }
  if (entries_.size() == non_solid_bit) return fail("the palette is full: it holds {} entries", non_solid_bit - 1);
  entries_.push_back({material, look});
  return voxel_for(entries_.size() - 1);
}

Voxel Palette::voxel_for(std::size_t index) const {
  const bool passable = index != air && !materials_[entries_[index].material].solid;
  return static_cast<Voxel>(passable ? index | non_solid_bit : index);
}

}  // namespace talus
