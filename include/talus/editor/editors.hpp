#pragma once

#include <memory>

#include "talus/client/client.hpp"

namespace talus {

/// The level editor, which F10 opens and closes, and the voxel editor, which E does. While one is open it has the
/// mouse, the keys and the camera. Both change the world only through commands. See docs/editing.md.
class Editors final : public Layer {
 public:
  enum class Mode { closed, level, voxels };

  /// `client` must outlive it.
  explicit Editors(Client& client, Mode mode = Mode::closed);
  ~Editors() override;

  bool handle(const InputEvent& event) override;
  void update(ClientFrame& frame) override;
  /// If the level has changes that are not saved, it asks the user first.
  bool may_quit() override;
  /// The layers below hear the key of this action even while an editor is open.
  void let_through(std::string action);
  bool is_open() const;

  /// Its state, and the pixel of each control that is on show, as fields of a status line.
  Message status() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace talus
