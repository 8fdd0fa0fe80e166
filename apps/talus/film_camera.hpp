#pragma once

#include "film.hpp"

namespace talus {

/// A number that goes smoothly through keys, never overshoots them, and eases out of the first and into the last.
class Track {
 public:
  /// In order of time.
  void add(double time, double value) { keys_.push_back({time, value}); }
  bool empty() const { return keys_.empty(); }
  double at(double time) const;

 private:
  struct Key {
    double time;
    double value;
  };

  double slope_at(std::size_t index) const;

  std::vector<Key> keys_;
};

/// Where a film looks from. That is the world's own camera, unless keys or an orbit move it. Times are seconds of the
/// world since the script or recording began.
class FilmCamera {
 public:
  struct View {
    Viewpoint eye;
    std::optional<double> field_of_view;
  };

  /// Reads the options' file of keys.
  static Result<FilmCamera> from(const FilmOptions& options);

  /// For each tick, with the world's camera. An orbit starts from that in the first one that is `rolling`.
  void follow(const Viewpoint& own, const Simulation& simulation, bool rolling, double time);
  /// `time` is at `fraction` of that tick.
  View view(double time, double fraction) const;
  double slowness(double time) const { return slowness_.at(time); }

 private:
  struct Orbit {
    Viewpoint start;
    DVec3 pivot;
    double since;
  };

  Result<> add_key(Fields& fields, double& last_time);
  Viewpoint unkeyed(double time, double fraction) const;

  std::array<Track, 3> place_;
  std::array<Track, 3> target_;
  Track field_of_view_;
  Track slowness_;
  double degrees_a_second_ = 0;
  std::optional<DVec3> around_;
  std::optional<Orbit> orbit_;
  std::optional<Viewpoint> own_;
  Viewpoint earlier_;  // A tick before that.
};

}  // namespace talus
