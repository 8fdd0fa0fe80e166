#pragma once

#include <map>
#include <memory>
#include <string>

#include "talus/core/error.hpp"
#include "talus/render/image.hpp"

namespace talus {

class Host;
class Studio;
class Trail;
struct Figures;
struct Snapshot;

inline constexpr int max_picture_side = 8192;

struct PictureOptions {
  IVec2 size{1280, 720};
  bool coverage = false;                     ///< Exactly the pixels without geometry are (255, 0, 255).
  std::shared_ptr<const Snapshot> snapshot;  ///< Unless null, a changed copy of the host's latest, to draw instead.
  std::shared_ptr<const Figures> figures;    ///< Beside those of the snapshot.
};

struct Picture {
  Image image;
  double gpu_ms = 0;       ///< What the GPU took for a frame: the median of those that were blended.
  double settle_ms = 0;    ///< The wait for the view to be complete.
  bool pool_full = false;  ///< Detail was lowered to fit the quad pool.
  std::map<std::string_view, double> pass_ms;  ///< The GPU's time in each pass, as a mean over the frames.
};

/// Takes pictures of a host's world from its camera, with no window. It opens the GPU for the first one, keeps its
/// meshes for the next, and never changes the simulation. A picture shows the smoke, dust and spray of the ticks since
/// the photographer was made.
class Photographer {
 public:
  /// `host` must outlive every call.
  explicit Photographer(Host& host);
  ~Photographer();
  Photographer(const Photographer&) = delete;
  Photographer& operator=(const Photographer&) = delete;

  /// Waits until the view is complete, then draws it.
  Result<Picture> take(const PictureOptions& options = {});

 private:
  Host& host_;
  std::shared_ptr<Trail> trail_;
  std::unique_ptr<Studio> studio_;
};

enum class PngEffort { fast, small };

/// An 8-bit RGB PNG.
Result<std::string> encode_png(const Image& image, PngEffort effort = PngEffort::fast);
/// Replaces `path` atomically with that.
Result<> write_png(const std::string& path, const Image& image);

/// Defines the settings of every picture and window, such as `view_distance`, `field_of_view` and `volume`, unless it
/// has them. A Photographer or a Client does that too; call it to set or load them sooner.
void add_view_settings(Host& host);
/// Adds those, the `shot` command, and `sample` on the GPU.
void add_picture_commands(Host& host);

}  // namespace talus
