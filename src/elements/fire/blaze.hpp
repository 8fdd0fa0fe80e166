#pragma once

#include "elements/batch.hpp"
#include "elements/fire/fire.hpp"
#include "elements/masks.hpp"
#include "elements/reader.hpp"

namespace talus {

/// Each site burns in every other turn.
inline constexpr std::uint64_t turns_per_flicker = 2;

inline bool is_fuel(const Material& material) { return material.flammable && !material.fluid && !material.explosive; }

/// One turn of fire. It reads the world as it was, and writes all at the end.
class Blaze {
 public:
  explicit Blaze(ElementContext& context) : context_(context), world_(context.world) {}

  void burn(const Site& site, const Mask& burning);
  void finish();

 private:
  /// A volume that the fire reads or writes.
  struct Hearth {
    Hearth(const World& world, VolumeId volume);

    VolumeId id;
    Reader reader;
    Batch batch;
    DMat3 basis{1};
    DVec3 position{0};  ///< In voxels.
    DBox bounds;        ///< In the world, in voxels.
    IVec3 pattern_origin{0};
    bool fireproof = false;
    bool reshaped = false;

    DVec3 to_world(const DVec3& local) const { return basis * local + position; }
  };

  struct Residue {
    IVec3 cell;  ///< Of the terrain.
    Voxel voxel;
  };

  Hearth& hearth(VolumeId volume);
  bool fluid_near(const DBox& voxels);
  bool is_doused(Hearth& home, const IVec3& cell);
  void light(Hearth& home, const IVec3& cell, Voxel voxel);
  /// The voxel that flames reach along `step`, or air.
  Voxel reach(Hearth& home, IVec3& cell, const IVec3& step);
  void spread(Hearth& home, const IVec3& cell, Voxel voxel, Random& random);
  void lick(Hearth& home, const IVec3& cell, std::span<Hearth* const> others, Random& random);
  void advance(Hearth& home, const IVec3& cell, Voxel voxel, std::uint64_t round, Random& random);
  void drop_residues();

  ElementContext& context_;
  World& world_;
  std::map<VolumeId, Hearth> hearths_;
  std::map<Site, Mask> primed_;
  std::vector<Residue> residues_;
};

}  // namespace talus
