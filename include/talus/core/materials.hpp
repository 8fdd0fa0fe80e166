#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "talus/core/error.hpp"
#include "talus/core/math.hpp"

namespace talus {

/// 0 is air; the rest count from 1 in the order of declaration.
using MaterialId = std::uint16_t;

/// Detail that a renderer draws on a surface.
enum class Pattern : std::uint32_t { none, bricks, planks, cobbles, bark, shingles, ore, foliage, turf };

/// How a surface is drawn.
struct Look {
  Vec3 color{0.5F};  ///< Linear RGB.
  float jitter = 0;  ///< How far brightness varies from voxel to voxel, 0 to 1.
  Vec3 emission{0};  ///< Linear RGB times intensity.
  float roughness = 1;
  float metalness = 0;
  float opacity = 1;
  Pattern pattern = Pattern::none;
  std::int32_t recipe = -1;  ///< The id of a level's material, whose recipe then replaces `color`, or -1.
  float up = 1;              ///< For that recipe: the y of the normal of the ground that the voxel was part of.

  bool operator==(const Look&) const = default;
};

/// A material that a rule names. Its table gives it the id.
struct MaterialName {
  std::string name;  ///< Empty for none.
  MaterialId id = 0;

  explicit operator bool() const { return !name.empty(); }
};

/// A material turns into another after a time.
struct Transformation {
  MaterialName into;
  float seconds = 5;
};

/// How a material takes part in fire, weathering and piling. docs/materials.md describes each as a key.
struct MaterialRules {
  float burn_time = 10;      ///< Seconds.
  float flame_speed = 0.3F;  ///< m/s.
  MaterialName burns_to{"ash"};
  float burn_yield = 0.2F;  ///< The share of voxels that leave `burns_to`.
  MaterialName quenches_to{"char"};
  bool alight = false;  ///< It catches fire as soon as it is put anywhere.

  Transformation soaks;
  Transformation dries;
  Transformation dissolves;  ///< Into a fluid, which it then clouds.
  Transformation clears;     ///< Of such a fluid, when still.
  MaterialName sediment;     ///< What it drops then.
  MaterialName erodes_to;
  float erosion_speed = 0.003F;  ///< m/s, under a current of 1 m/s.

  float repose = 34;        ///< Degrees.
  float waterlog_time = 0;  ///< Seconds. 0 is never.
};

struct Material {
  std::string name;
  Look look;
  std::string sound;   ///< What it sounds like. Empty leaves that to its other properties.
  float density = 0;   ///< kg/m³.
  float strength = 0;  ///< The blast power that it withstands.
  float span = 0;      ///< Metres that it can overhang its support. 0 is none: it is anchored, and supports the rest.
  float clarity = 4;   ///< Metres that one sees into a fluid.
  bool solid = true;   ///< Rays, bodies and the player stop at it, and it holds things up. Never true of a fluid.
  bool fluid = false;
  bool powder = false;
  bool flammable = false;
  bool explosive = false;
  MaterialRules rules;
};

struct MaterialFile {
  std::string path;
  std::string text;
  bool built_in = false;  ///< Later files may declare its materials again.

  bool operator==(const MaterialFile&) const = default;
};

class MaterialTable {
 public:
  static constexpr std::size_t max_materials = 4096;

  /// Only air.
  MaterialTable();
  static MaterialTable built_in();

  /// The built-in materials and those of every `*.toml` in `folder`, read in case-insensitive name order. A material
  /// with the name of a built-in one replaces it; a name that the folder declares twice is an error.
  static Result<MaterialTable> from_folder(const std::string& folder);
  /// The materials of exactly these files, in this order.
  static Result<MaterialTable> from_files(std::vector<MaterialFile> files);
  /// What it was made from.
  const std::vector<MaterialFile>& files() const { return *files_; }

  const Material& operator[](MaterialId id) const { return materials_[id]; }
  std::span<const Material> all() const { return materials_; }
  Result<MaterialId> find(std::string_view name) const;

 private:
  void add_or_replace(Material material);
  /// Gives ids to the materials that a material's rules name.
  Result<> resolve(Material& material) const;

  std::vector<Material> materials_;
  std::shared_ptr<const std::vector<MaterialFile>> files_ = std::make_shared<std::vector<MaterialFile>>();
};

}  // namespace talus
