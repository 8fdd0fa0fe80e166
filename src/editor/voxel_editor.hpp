#pragma once

#include "editor/probe.hpp"
#include "editor/widgets.hpp"

namespace talus::editor {

/// Brushes, a selection and a clipboard, for the world's own voxels.
class VoxelEditor {
 public:
  /// `host` must outlive it.
  explicit VoxelEditor(HostThread& host) : host_(host), probe_(host) {}

  void show(const Snapshot& world, const Lens& lens, Places& places);
  /// Ends what the pointer was in the middle of. Returns whether there was anything.
  bool cancel();
  Message status() const;

 private:
  enum class Tool { paint, erase, recolor, pick, select, paste };
  enum class Form { sphere, box, line };

  void ask(const Message& command, std::function<void(const Reply&)> then = {});
  void choose(Tool tool);
  void show_panel(const Snapshot& world, Places& places);
  void show_paint(const Snapshot& world, Places& places);
  void show_selection(Places& places);
  void take_keys(double voxel_size);
  void copy();
  void use_brush(const DVec3& at, const Lens& lens);
  void use_selection(const DBox& voxel, const Lens& lens);
  void use_clipboard(const SurfacePoint& hit, double voxel_size, const Lens& lens);

  HostThread& host_;
  Probe probe_;
  Tool tool_ = Tool::paint;
  Form form_ = Form::sphere;
  float radius_ = 0;  // Metres; 0 until the voxel size is known.
  std::string material_ = "brick";
  bool has_color_ = false;
  Vec3 color_{0.6F, 0.1F, 0.05F};
  std::optional<DVec3> anchor_;  // The first click of a line or a selection.
  std::optional<Vec2> dabbed_;   // Where the pointer was at the last dab of a stroke.
  bool is_over_surface_ = false;
  DBox selection_;
  std::optional<DVec3> copied_;  // The clipboard's size, in metres.
  int turns_ = 0;
  std::string file_ = "selection.vox";
  std::string file_to_replace_;  // The user has been warned of it.
  std::string notice_;
};

}  // namespace talus::editor
