#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>

#include "talus/core/error.hpp"
#include "talus/core/native_window.hpp"
#include "talus/render/overlay.hpp"

namespace talus {

class JobSystem;
struct Events;
struct Figures;
struct Snapshot;

struct TerrainStats {
  bool has_horizon = false;    ///< There is ground everywhere, if only coarse.
  std::size_t pool_bytes = 0;  ///< Of nets and props, in all worlds.
  std::size_t pool_capacity = 0;
  double cube_pool_share = 0;
  std::size_t net_quads = 0;
  std::size_t props = 0;
};

struct FrameStats {
  double gpu_ms = 0;            ///< Of the latest frame that the GPU has finished.
  std::size_t quads_drawn = 0;  ///< What culling left for the camera in that frame.
  std::size_t quads = 0;        ///< In the pool.
  std::size_t fluid_quads_drawn = 0;
  std::size_t particles_drawn = 0;
  std::size_t meshes = 0;        ///< Of chunks of the terrain and of bodies.
  std::size_t pending_jobs = 0;  ///< Meshes that are wanted and not yet made. 0 when the view is complete.
  bool pool_full = false;        ///< Detail was lowered to fit a pool.
  TerrainStats terrain;
  IVec2 render_size{0};  ///< Pixels, before scaling to the window.
  int devices_lost = 0;
  std::string preset;  ///< "low", "medium" or "high".
  std::string adapter;
  bool software = false;  ///< The adapter is the processor.
};

/// Shows a world in a window: it opens the GPU, keeps meshes in step with snapshots, and draws. One thread uses it.
/// The settings that it reads are defined by `add_view_settings`.
class Display {
 public:
  /// `size` is in pixels. The window and `jobs` must outlive the display.
  static Result<std::unique_ptr<Display>> open(const NativeWindow& window, IVec2 size, JobSystem& jobs);
  ~Display();

  /// Nothing is drawn while either side is 0.
  void resize(IVec2 size);

  /// False while the GPU has as many frames in hand as is good for latency. Handle input, sleep a millisecond and ask
  /// again: a `draw` made meanwhile is queued behind them.
  bool ready();

  /// Starts a frame and presents it, waiting neither for the GPU nor for meshing. `fraction` places bodies between
  /// their previous poses (0) and their current ones (1). `events` are those since the last frame, and make its
  /// particles. Fails when the GPU reports an error. A GPU that is lost is opened again, and the view is meshed anew.
  Result<> draw(const std::shared_ptr<const Snapshot>& snapshot, const Viewpoint& camera, double fraction,
                std::span<const Events> events, std::span<const OverlayList> overlay);

  /// The next `draw` writes a PNG instead of presenting, and waits for it.
  void save_next_frame(std::string path);
  /// Loses the GPU, as a driver's restart would.
  void lose_device();

  /// For the frames from now on, beside the snapshot's own. It may be null.
  void show_figures(std::shared_ptr<const Figures> figures);

  OverlayTextures& textures();
  FrameStats stats() const;

 private:
  struct State;
  explicit Display(std::unique_ptr<State> state);
  std::unique_ptr<State> state_;
};

}  // namespace talus
