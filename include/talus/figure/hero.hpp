#pragma once

#include <map>
#include <memory>
#include <optional>

#include "talus/figure/figure_mesh.hpp"

namespace talus {

/// A hero is 16 units tall, stands on the origin and faces +z. Its model has these parts, in this order.
enum class HeroPart : std::uint8_t { head, torso, left_arm, right_arm, left_leg, right_leg, held };
inline constexpr std::size_t hero_part_count = 7;
inline constexpr double hero_unit = 0.1;            ///< Metres.
inline constexpr Vec3 hero_grip{-3.25F, 4.25F, 0};  ///< Where it holds things, which point along +z from there.

/// Which item of each slot of a wardrobe is chosen.
using HeroLook = std::vector<std::uint8_t>;

/// All that a hero can be made of: assets/heroes/wardrobe.json.
class Wardrobe {
 public:
  struct Piece {
    HeroPart part = HeroPart::head;
    FigureBox box;
    std::string color;  ///< The name of one that some item gives, unless the box has its own.
    bool hood = false;  ///< It gives way to a hat.
  };
  struct Item {
    std::string name;
    std::vector<Piece> pieces;
    std::map<std::string, std::uint32_t> colors;
    std::optional<Bounds<float>> hair_within;  ///< Of a hat or a hood: hair is cut off outside it.
  };
  struct Slot {
    std::string name;
    std::vector<Item> items;  ///< The first is the default.
  };

  Wardrobe();

  std::span<const Slot> slots() const { return slots_; }
  /// Asserts that there is such a slot.
  std::size_t index_of(std::string_view slot) const;
  const Item& chosen(const HeroLook& look, std::string_view slot) const;

  /// From the names of items between spaces, in any order, such as "wizard staff". Other slots have their defaults.
  Result<HeroLook> parse(std::string_view words) const;
  /// The opposite, without the defaults.
  std::string describe(const HeroLook& look) const;

  std::map<std::string, std::uint32_t> colors(const HeroLook& look) const;
  BoxModel build(const HeroLook& look) const;

 private:
  std::vector<Piece> body_;
  std::vector<Slot> slots_;
};

/// Meshes each look once. It forgets them all when it has too many.
class HeroMeshes {
 public:
  /// `wardrobe` must outlive it.
  explicit HeroMeshes(const Wardrobe& wardrobe) : wardrobe_(wardrobe) {}
  std::shared_ptr<const FigureMesh> of(const HeroLook& look);

 private:
  const Wardrobe& wardrobe_;
  std::map<HeroLook, std::shared_ptr<const FigureMesh>> meshes_;
};

/// What a hero is doing.
struct HeroMotion {
  enum class Stance : std::uint8_t { upright, jumping, clinging, tucked, swimming };

  Stance stance = Stance::upright;
  double time = 0;    ///< Seconds, for breathing.
  double walked = 0;  ///< Metres, for its stride.
  float pace = 0;     ///< 0 at rest, to 1 at a run.
  float swing = 0;    ///< From 0 to 1 in a swing of what it holds.
  float tumble = 0;   ///< Radians, head over heels.
};

/// Where each part's own frame is, in units.
std::array<Pose, hero_part_count> pose_hero(const HeroMotion& motion);

}  // namespace talus
