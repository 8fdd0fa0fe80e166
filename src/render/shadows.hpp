#pragma once

#include <span>
#include <vector>

#include "render/figure_pass.hpp"
#include "render/quad_passes.hpp"
#include "talus/render/detail/renderer.hpp"

namespace talus {

/// The sun's shadow map: nested squares around the camera, one a layer. Their texels are fixed in the world and wrap
/// around as the camera moves, so shadows never crawl. A frame redraws only the tiles that came into range or in which
/// something changed, and leaves those that a finer cascade covers. When the sun moves, cascades follow it in turn,
/// the coarser ones less often. The finest rests while nothing is near the camera, as in flight.
class Shadows {
 public:
  Shadows(gpu::Device& device, QuadPasses& quads, FigurePass& figures)
      : device_(device), quads_(quads), figures_(figures) {}

  void configure(const Effects& effects);
  /// Redraws what is out of date. `light` points at the sun; `changed` are the places where meshes came or went,
  /// and `moved` those where they moved. For a `still`, all cascades have the light exactly, and nothing depends on
  /// earlier frames.
  void update(gpu::Commands& commands, const DVec3& eye, const Vec3& light, std::span<const DBox> changed,
              std::span<const DBox> moved, bool still);
  /// Metres. Whether anything is so close to the eye decides if the finest cascade is worth drawing.
  double near_range() const { return cascades_.empty() ? 0 : cascades_.front().width / 2; }
  /// Before each `update`.
  void note_surroundings(bool is_anything_near) { lonely_frames_ = is_anything_near ? 0 : lonely_frames_ + 1; }
  /// In place of `update`, while there is no sun.
  void suspend();
  /// Fills in the cascades.
  void describe(const DVec3& eye, layout::Shading& shading) const;
  const gpu::Texture& map() const { return map_; }

 private:
  using Tiles = std::array<std::uint32_t, layout::shadow_tiles>;

  // Positions are metres in the light's axes. Tiles are numbered from their origin, and wrap in the texture.
  struct Cascade {
    double width = 1;
    Vec3 light{0};
    DMat3 axes{1};     // Columns: across, up, and towards the light.
    DVec3 origin{0};   // Of those axes, in the world.
    IVec2 first{0};    // Tile.
    double depth = 0;  // Of its middle.
    Tiles stale{};
    Tiles stirred{};   // Where bodies have moved since it last followed them.
    Tiles waiting{};   // Stale too, but they can wait their turn.
    int next_row = 0;  // Of those.

    double tile_width() const { return width / layout::shadow_tiles; }
    DVec2 centre() const { return DVec2(first) * tile_width() + width / 2; }
    /// Those of [low, high) that are in range.
    Tiles tiles(IVec2 low, IVec2 high) const;
    void add_tiles(IVec2 low, IVec2 high, Tiles& marks) const;
    DVec3 seen(const DVec3& point) const { return (point - origin) * axes; }
    /// The texels at `pivot` stay where they are.
    void turn(const Vec3& towards, const DVec3& pivot);
    void follow(const DVec3& eye, bool restart);
    /// Adds the tiles that boxes in the world shade.
    void mark(std::span<const DBox> places, Tiles& marks) const;
    void admit_waiting(int frames, int least);
    Tiles take_stale(const Cascade* finer);
  };

  int first_in_use() const;
  /// A bit for each cascade that has turned.
  unsigned follow_light(const DVec3& eye, const Vec3& light, bool still);
  void redraw(gpu::Commands& commands, int layer, const DVec3& eye, const Tiles& stale);

  gpu::Device& device_;
  QuadPasses& quads_;
  FigurePass& figures_;
  gpu::Texture map_;
  std::vector<Cascade> cascades_;
  std::size_t frames_ = 0;
  std::uint64_t lonely_frames_ = 0;  // In a row.
  double turn_ = 0;                  // Radians.
};

}  // namespace talus
