#pragma once

#include <chrono>

#include "film.hpp"
#include "film_camera.hpp"
#include "film_output.hpp"
#include "talus/audio/soundscape.hpp"
#include "talus/client/cinematographer.hpp"

namespace talus {

/// Steps a host, and turns its ticks into the frames and the sound of a film. It changes nothing else in the world.
class Filming {
 public:
  /// The ticks that are filmed, counted from those that had passed at the beginning.
  struct Span {
    std::int64_t first = 0;
    std::int64_t end = 0;
  };

  /// Fails now for all that can be known now. `host` must outlive it.
  static Result<std::unique_ptr<Filming>> begin(Host& host, const FilmOptions& options, Span span);

  Result<> pass_tick();
  bool over() const { return tick_ >= span_.end; }
  Result<> finish();

  /// Prefer `begin`.
  Filming(Host& host, FilmOptions options, Span span, FilmCamera camera);

 private:
  using Clock = std::chrono::steady_clock;

  Result<> read_settings();
  /// Of sound, in the tick.
  std::int64_t samples_in(std::int64_t tick) const;
  /// The world as the film shows it, at `fraction` of its tick.
  std::shared_ptr<const Snapshot> shown(const Snapshot& world, double fraction) const;
  Result<> shoot(const Snapshot& world, const Events& events, std::int64_t samples);
  void report_progress();

  Host& host_;
  FilmOptions options_;
  Span span_;
  FilmCamera camera_;
  std::vector<std::pair<std::string, SettingValue>> settings_;  // These outlast a script's own.
  std::unique_ptr<FilmOutput> output_;                          // Null for sound alone, as is the next.
  std::unique_ptr<Cinematographer> cinematographer_;
  Mixer mixer_;
  Soundscape soundscape_{mixer_};
  std::vector<float> sound_;  // Its length is the film's clock, so the two cannot drift apart.
  std::int64_t tick_ = 0;
  std::int64_t frames_ = 0;
  std::int64_t frames_in_all_ = 0;
  Clock::time_point first_frame_at_;
  Clock::time_point reported_at_ = Clock::now();
};

}  // namespace talus
