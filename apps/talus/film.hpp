#pragma once

#include <array>
#include <optional>

#include "play.hpp"

namespace talus {

struct FilmOptions {
  static constexpr double longest_seconds = 3600;  ///< Of a film, whose sound is kept in memory.
  static constexpr double least_slowness = 0.05;
  static constexpr double most_slowness = 50;

  PlayOptions scene;  ///< Its level may also name a script or a recording.
  std::string output;
  std::string sound;  ///< A WAV file to write as well, if any.
  bool mute = false;
  std::array<int, 2> size{1280, 720};
  int fps = 30;
  int samples = 0;  ///< For each frame; 0 suits the GPU.
  double slowness = 1;
  double from = 0;                ///< Seconds of the world, as is the next.
  std::optional<double> seconds;  ///< Without it, the film ends with its script or recording.
  std::optional<double> field_of_view;
  std::optional<double> orbit;  ///< Degrees in a second of the world.
  std::optional<DVec3> around;
  std::string keys;  ///< A file of camera keys, if any.
};

/// `talus film`. A failure leaves an earlier film of that name as it was.
Result<> film(FilmOptions options);

}  // namespace talus
