#pragma once

#include <cstdio>
#include <functional>

#include "talus/client/client.hpp"

namespace talus {

/// Writes a line of JSON on the frame, the player and the world, up to ten times a second.
class StatusLog final : public Layer {
 public:
  /// `file` must stay open while it lives. `more` supplies further fields for each line.
  StatusLog(std::FILE& file, std::function<Message()> more) : file_(file), more_(std::move(more)) {}

  bool handle(const InputEvent&) override { return false; }
  void update(ClientFrame& frame) override;

 private:
  void count_terrain_changes(const Snapshot& world);

  std::FILE& file_;
  std::function<Message()> more_;
  double written_at_ = 0;
  int frames_ = 0;  // Since then.
  EditedChunks counted_;
  std::int64_t terrain_change_ = 0;
};

}  // namespace talus
