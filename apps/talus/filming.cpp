#include "filming.hpp"

#include <nlohmann/json.hpp>

#include "talus/sim/simulation.hpp"

namespace talus {

Filming::Filming(Host& host, FilmOptions options, Span span, FilmCamera camera)
    : host_(host), options_(std::move(options)), span_(span), camera_(std::move(camera)) {}

Result<std::unique_ptr<Filming>> Filming::begin(Host& host, const FilmOptions& options, Span span) {
  Result<FilmCamera> camera = FilmCamera::from(options);
  TALUS_TRY(camera);
  auto filming = std::make_unique<Filming>(host, options, span, std::move(*camera));
  TALUS_TRY(filming->read_settings());
  std::int64_t samples = 0;
  for (std::int64_t tick = span.first; tick < span.end; ++tick) {
    samples += filming->samples_in(tick);
    if (static_cast<double>(samples) > FilmOptions::longest_seconds * sample_rate)
      return fail("a film is at most an hour long: choose a part with --from and --seconds");
  }
  filming->frames_in_all_ = (samples * options.fps + sample_rate - 1) / sample_rate;
  if (!options.sound.empty()) TALUS_TRY(check_writable(options.sound));
  if (has_extension(options.output, ".wav")) {
    TALUS_TRY(check_writable(options.output));
    return filming;
  }
  const IVec2 size(options.size[0], options.size[1]);
  Result<std::unique_ptr<FilmOutput>> output =
      FilmOutput::open(options.output, {size, options.fps, filming->frames_in_all_});
  TALUS_TRY(output);
  filming->output_ = std::move(*output);
  Result<std::unique_ptr<Cinematographer>> cinematographer = Cinematographer::open(host.jobs(), size, options.samples);
  TALUS_TRY(cinematographer);
  filming->cinematographer_ = std::move(*cinematographer);
  return filming;
}

Result<> Filming::read_settings() {
  const nlohmann::json given = nlohmann::json::parse(options_.scene.settings.json());
  Fields fields(given);
  Settings trial = host_.settings();
  for (const std::string& name : fields.keys()) {
    const SettingValue& value = settings_.emplace_back(name, fields.setting(name)).second;
    TALUS_TRY(trial.set(name, value));
    const auto is_simulated = [&](const Settings::Entry& entry) {
      return entry.definition.name == name && entry.definition.simulated;
    };
    if (std::ranges::any_of(trial.all(), is_simulated))
      return fail("\"{}\" changes what happens and not how it looks, so it belongs in a script", name);
  }
  return {};
}

std::int64_t Filming::samples_in(std::int64_t tick) const {
  return std::llround(camera_.slowness(static_cast<double>(tick) * tick_seconds) * tick_seconds * sample_rate);
}

std::shared_ptr<const Snapshot> Filming::shown(const Snapshot& world, double fraction) const {
  const FilmCamera::View view = camera_.view((static_cast<double>(tick_) + fraction) * tick_seconds, fraction);
  auto settings = std::make_shared<Settings>(*world.settings);
  for (const auto& [name, value] : settings_) TALUS_ASSERT(settings->set(name, value));
  if (view.field_of_view) TALUS_ASSERT(settings->set("field_of_view", *view.field_of_view));
  auto copy = std::make_shared<Snapshot>(world);
  copy->camera = view.eye;
  copy->settings = std::move(settings);
  return copy;
}

Result<> Filming::pass_tick() {
  const Events& events = host_.step().events;
  const std::shared_ptr<const Snapshot> world = host_.snapshot();
  const bool rolling = tick_ >= span_.first;
  camera_.follow(world->camera, host_.simulation(), rolling, static_cast<double>(tick_) * tick_seconds);
  const std::shared_ptr<const Snapshot> heard = shown(*world, 0);
  const std::int64_t samples = samples_in(tick_);
  if (cinematographer_) TALUS_TRY(shoot(*world, events, rolling ? samples : 0));

  mixer_.set_volume(static_cast<float>(heard->settings->number("volume")));
  soundscape_.follow(*heard, {&events, 1}, heard->camera, static_cast<double>(samples) / sample_rate / tick_seconds);
  sound_.resize(sound_.size() + 2 * samples);
  mixer_.mix(std::span(sound_).last(2 * samples));
  // What began before the film still rings into it.
  if (!rolling) sound_.clear();
  ++tick_;
  report_progress();
  return {};
}

Result<> Filming::shoot(const Snapshot& world, const Events& events, std::int64_t samples) {
  const std::int64_t start = std::ssize(sound_) / 2;
  std::span<const Events> unseen(&events, 1);
  while (frames_ * sample_rate < (start + samples) * options_.fps) {
    const double fraction =
        static_cast<double>(frames_ * sample_rate - start * options_.fps) / static_cast<double>(samples * options_.fps);
    const std::shared_ptr<const Snapshot> seen = shown(world, fraction);
    cinematographer_->follow(*seen, fraction, std::exchange(unseen, {}));
    const Result<Image> frame = cinematographer_->draw(seen);
    TALUS_TRY(frame);
    TALUS_TRY(output_->add(*frame));
    if (frames_++ == 0) first_frame_at_ = Clock::now();
    report_progress();
  }
  if (!unseen.empty()) cinematographer_->follow(*shown(world, 1), 1, unseen);
  return {};
}

void Filming::report_progress() {
  const Clock::time_point now = Clock::now();
  if (now - reported_at_ < std::chrono::seconds(2)) return;
  reported_at_ = now;
  if (frames_ < 2) return fmt::print(stderr, "talus: tick {} of {}\n", tick_, span_.end);
  // The first frame is left out, since it has the whole view to make.
  const double each = std::chrono::duration<double>(now - first_frame_at_).count() / static_cast<double>(frames_ - 1);
  const std::int64_t left = std::llround(each * static_cast<double>(frames_in_all_ - frames_));
  fmt::print(stderr, "talus: frame {} of {}, {}%, about {}:{:02} to go\n", frames_, frames_in_all_,
             100 * frames_ / frames_in_all_, left / 60, left % 60);
}

Result<> Filming::finish() {
  // A sound that was cut off would click.
  const std::size_t fading = std::min<std::size_t>(sound_.size(), 2 * sample_rate / 50);
  for (std::size_t i = 0; i < fading; ++i)
    sound_[sound_.size() - 1 - i] *= static_cast<float>(i) / static_cast<float>(fading);
  if (!options_.sound.empty()) TALUS_TRY(write_wav(options_.sound, sound_));
  TALUS_TRY(output_ ? output_->finish(options_.mute ? std::span<const float>() : sound_)
                    : write_wav(options_.output, sound_));
  fmt::print(stderr, "talus: wrote {}, {:.2f} s{}\n", options_.output,
             static_cast<double>(sound_.size()) / 2 / sample_rate,
             output_ ? format_text(" in {} frames", frames_) : "");
  return {};
}

}  // namespace talus
