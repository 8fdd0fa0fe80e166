#include "film_camera.hpp"

#include <nlohmann/json.hpp>
#include <sstream>

#include "talus/core/files.hpp"
#include "talus/sim/simulation.hpp"

namespace talus {
namespace {

constexpr std::size_t max_key_bytes = std::size_t{1} << 26;

DVec3 point_of(const std::array<Track, 3>& tracks, double time) {
  return {tracks[0].at(time), tracks[1].at(time), tracks[2].at(time)};
}

// A camera that moves further in a tick was cut to another place.
bool is_continuous(const Viewpoint& a, const Viewpoint& b) {
  return glm::distance(a.position, b.position) < 1.5 && glm::dot(a.look, b.look) > 0.95F;
}

}  // namespace

// The harmonic mean of the slopes on either side keeps the curve between its keys (Fritsch and Butland, 1984).
double Track::slope_at(std::size_t index) const {
  if (index == 0 || index + 1 == keys_.size()) return 0;
  const auto after = [&](std::size_t i) {
    return (keys_[i + 1].value - keys_[i].value) / (keys_[i + 1].time - keys_[i].time);
  };
  const double product = after(index - 1) * after(index);
  return product > 0 ? 2 * product / (after(index - 1) + after(index)) : 0;
}

double Track::at(double time) const {
  const std::size_t next = std::ranges::upper_bound(keys_, time, {}, &Key::time) - keys_.begin();
  if (next == 0 || next == keys_.size()) return next == 0 ? keys_.front().value : keys_.back().value;
  const Key& a = keys_[next - 1];
  const Key& b = keys_[next];
  const double length = b.time - a.time;
  const double t = (time - a.time) / length;
  const double value = glm::mix(a.value, b.value, t * t * (3 - 2 * t)) +
                       length * t * (1 - t) * ((1 - t) * slope_at(next - 1) - t * slope_at(next));
  return std::clamp(value, std::min(a.value, b.value), std::max(a.value, b.value));
}

Result<FilmCamera> FilmCamera::from(const FilmOptions& options) {
  FilmCamera camera;
  camera.degrees_a_second_ = options.orbit.value_or(0);
  camera.around_ = options.around;
  if (!options.keys.empty()) {
    const Result<std::string> text = read_file(options.keys, max_key_bytes);
    TALUS_TRY(text);
    double last_time = -1;
    const auto read_key = [&](std::string_view line) {
      const auto shallow = [](int depth, nlohmann::json::parse_event_t, const nlohmann::json&) { return depth < 4; };
      const nlohmann::json key = nlohmann::json::parse(line, shallow, false);
      if (!key.is_object()) return Reply::failure({R"(a key is a JSON object, such as {"time": 2, "at": [0, 5, 9]})"});
      Fields fields(key);
      const Result<> added = camera.add_key(fields, last_time);
      return added ? Reply() : Reply::failure(added.error());
    };
    std::istringstream lines(*text);
    std::ostream no_replies(nullptr);
    std::ostringstream errors;
    if (run_script(read_key, lines, options.keys, no_replies, errors) > 0)
      return fail("{}", errors.view().substr(0, errors.view().find('\n')));
    if (last_time < 0) return fail("{} has no keys", options.keys);
  }
  if (camera.slowness_.empty()) camera.slowness_.add(0, options.slowness);
  if (camera.field_of_view_.empty() && options.field_of_view) camera.field_of_view_.add(0, *options.field_of_view);
  return camera;
}

Result<> FilmCamera::add_key(Fields& fields, double& last_time) {
  const std::vector<std::string> known{"time", "at", "target", "field_of_view", "slow"};
  for (const std::string& key : fields.keys()) {
    if (!std::ranges::contains(known, key)) return fail("unknown field \"{}\"{}", key, suggest(key, known));
  }
  const double time = fields.number("time", 0, 1e6);
  for (const auto& [name, tracks] : {std::pair("at", &place_), {"target", &target_}}) {
    for (int axis = 0; axis < 3 && fields.has(name); ++axis) (*tracks)[axis].add(time, fields.position(name)[axis]);
  }
  if (fields.has("field_of_view")) field_of_view_.add(time, fields.number("field_of_view", 10, 140));
  if (fields.has("slow"))
    slowness_.add(time, fields.number("slow", FilmOptions::least_slowness, FilmOptions::most_slowness));
  TALUS_TRY(fields.check());
  if (const double before = std::exchange(last_time, time); time < before + 1e-6)
    return fail("\"time\" must be later than that of the key before, {}", before);
  return {};
}

void FilmCamera::follow(const Viewpoint& own, const Simulation& simulation, bool rolling, double time) {
  constexpr double farthest_pivot = 300;  // Metres, as is the next.
  constexpr double pivot_in_the_sky = 20;
  earlier_ = own_ && is_continuous(*own_, own) ? *own_ : own;
  own_ = own;
  if (orbit_ || !rolling || degrees_a_second_ == 0) return;
  Viewpoint start = own;
  if (!around_) {
    const std::optional<RayHit> hit = simulation.raycast(own.position, DVec3(own.look), farthest_pivot);
    around_ = hit ? hit->at : own.position + DVec3(own.look) * pivot_in_the_sky;
  } else if (*around_ != own.position) {
    start.look = glm::normalize(*around_ - own.position);
  }
  orbit_ = {start, *around_, time};
}

Viewpoint FilmCamera::unkeyed(double time, double fraction) const {
  if (!orbit_) {
    return {glm::mix(earlier_.position, own_->position, fraction),
            glm::normalize(glm::mix(earlier_.look, own_->look, static_cast<float>(fraction)))};
  }
  const DQuat turn = glm::angleAxis(glm::radians(degrees_a_second_ * (time - orbit_->since)), DVec3(0, 1, 0));
  return {orbit_->pivot + turn * (orbit_->start.position - orbit_->pivot), turn * DVec3(orbit_->start.look)};
}

FilmCamera::View FilmCamera::view(double time, double fraction) const {
  View view{unkeyed(time, fraction)};
  if (!place_[0].empty()) view.eye.position = point_of(place_, time);
  const std::optional<DVec3> target = !target_[0].empty() ? point_of(target_, time)
                                      : place_[0].empty() ? std::nullopt
                                                          : around_;
  if (target && glm::distance(*target, view.eye.position) > 1e-6)
    view.eye.look = glm::normalize(*target - view.eye.position);
  if (!field_of_view_.empty()) view.field_of_view = field_of_view_.at(time);
  return view;
}

}  // namespace talus
