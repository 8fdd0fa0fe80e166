#pragma once

#include <array>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "talus/gpu/detail/commands.hpp"
#include "talus/render/ambience.hpp"
#include "talus/render/detail/daylight.hpp"
#include "talus/render/detail/effects.hpp"
#include "talus/render/detail/mesh_store.hpp"
#include "talus/render/detail/overlay_sheets.hpp"

namespace talus {

namespace gen {
struct Appearance;
}

struct Figures;
class FarTerrain;

/// The corners of a portal, in order round it, as metres from the eye.
using PortalWindow = std::array<Vec3, 4>;

struct Frame {
  enum class Kind {
    live,      ///< One of a moving sequence.
    still,     ///< One sample of a picture in which nothing moves; the target gets the mean of the samples so far.
    coverage,  ///< Grey where there is geometry, and (255, 0, 255) elsewhere.
  };

  Kind kind = Kind::live;
  int sample = 0;     ///< Of a still, counting from 0.
  bool shown = true;  ///< If not, the sample is only kept for the mean, and the target is left as it is.
  Viewpoint camera;
  double field_of_view = 60;   ///< Vertical, in degrees.
  double view_distance = 800;  ///< Metres at which the fog is complete.
  double time_of_day = 12;     ///< Hours.
  IVec2 render_size{1};        ///< Pixels drawn, which are then stretched over the target.
  double voxel_size = 0.1;  ///< Of the world, in metres. It scales what is traced, and the detail on smooth surfaces.
  /// The level's recipes and atmosphere, which may differ in every frame. Null gives plain colours under the usual sky.
  const gen::Appearance* appearance = nullptr;
  bool roofed = false;  ///< The level has no open sky anywhere.
  Effects effects;
  Tuning tuning;
  Ambience ambience;
  const Figures* figures = nullptr;
  /// What shows in the pixels of portals: a finished picture of the other world, through the same lens.
  const gpu::Texture* portal_picture = nullptr;
  /// With that picture, where it shows. Without, this frame is to be such a picture: only what lies beyond is drawn.
  std::optional<PortalWindow> portal;
  std::span<const OverlayList> overlay;
};

/// About a frame that the GPU has finished.
struct FrameReport {
  double gpu_ms = 0;  ///< From timestamp queries; 0 on a device without them.
  std::vector<gpu::PassTime> passes;
  std::size_t quads_drawn = 0;  ///< For the camera, after culling.
  std::size_t fluid_quads_drawn = 0;
  std::size_t particles_drawn = 0;
  std::size_t lamps_lit = 0;
};

/// Draws a MeshStore under a sky. It never waits for the GPU.
class Renderer {
 public:
  static constexpr std::size_t default_pool_quads = std::size_t{1} << 24;

  /// The pool grows a page at a time, up to `pool_quads`, which may not exceed the default. `sheets` may be those of
  /// a renderer whose device was lost.
  explicit Renderer(gpu::Device& device, std::size_t pool_quads = default_pool_quads,
                    std::shared_ptr<OverlaySheets> sheets = std::make_shared<OverlaySheets>());
  /// For another world. It shares the far terrain's pool and the overlay's textures with `first`.
  Renderer(gpu::Device& device, const Renderer& first);
  ~Renderer();
  Renderer(const Renderer&) = delete;
  Renderer& operator=(const Renderer&) = delete;

  MeshStore& meshes();
  FarTerrain& far_terrain();
  OverlayTextures& textures();
  std::size_t mesh_count() const;
  std::size_t quad_count() const;

  /// `target` is an 8-bit attachment.
  Result<> draw(const Frame& frame, const gpu::Texture& target);

  /// Keeps the meshes, and gives up the memory that only drawing needs.
  void rest();

  /// Collects the reports of finished frames, and returns how many are unfinished.
  std::size_t poll();
  /// The latest that `poll` collected.
  const FrameReport& report() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// The light in which a frame is drawn.
Daylight daylight_of(const Frame& frame);

}  // namespace talus
