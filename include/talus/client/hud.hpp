#pragma once

#include <optional>
#include <string>
#include <vector>

#include "talus/client/sprite.hpp"

namespace talus {

struct HotbarSlot {
  /// Draws within 20 units of the origin, in `color`.
  using Icon = void (*)(Canvas& canvas, const Color& color);

  std::string key;  ///< What selects or uses it.
  std::string name;
  std::string detail;
  Icon icon = nullptr;
  Color color;
  bool selected = false;
  bool apart = false;  ///< A wider gap comes before it.

  bool operator==(const HotbarSlot&) const = default;
};

struct KeyHint {
  std::string key;
  std::string meaning;

  bool operator==(const KeyHint&) const = default;
};

/// A bar that shows how far a replay has come.
struct Timeline {
  float fraction = 0;
  bool paused = false;
  std::string label;

  bool operator==(const Timeline&) const = default;
};

struct HudContent {
  std::vector<HotbarSlot> hotbar;
  std::vector<KeyHint> help;
  std::string prompt;  ///< Shown under the crosshair, unless empty.
  std::string badge;   ///< Shown at the top with a red dot, unless empty.
  std::optional<Timeline> timeline;
  bool crosshair = true;
};

/// A crosshair, a hotbar, a help line and brief notices. Each part is drawn again only when it changes.
class Hud {
 public:
  static constexpr double notice_seconds = 3;

  /// `textures` must outlive it.
  explicit Hud(OverlayTextures& textures);

  enum class Tone : std::uint8_t { problem, news };
  /// Shows `text` from `time` (seconds) on, in place of any earlier notice.
  void notify(std::string text, double time, Tone tone = Tone::problem);
  /// Empty once it has faded.
  const std::string& notice() const { return notice_text_; }

  /// `size` is the window's, in pixels.
  OverlayList draw(const HudContent& content, IVec2 size, double time);

 private:
  Sprite crosshair_;
  Sprite hotbar_;
  Sprite help_;
  Sprite prompt_;
  Sprite notice_;
  Sprite badge_;
  Sprite timeline_;
  HudContent drawn_;
  std::string drawn_notice_;
  IVec2 drawn_size_{0};
  std::string notice_text_;
  double notice_time_ = 0;
  Tone notice_tone_ = Tone::problem;
};

}  // namespace talus
