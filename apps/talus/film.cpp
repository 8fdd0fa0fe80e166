#include "film.hpp"

#include <filesystem>
#include <iostream>
#include <nlohmann/json.hpp>
#include <sstream>

#include "console.hpp"
#include "filming.hpp"
#include "model_tools.hpp"
#include "talus/store/save_file.hpp"
#include "tool_commands.hpp"

namespace talus {
namespace {

constexpr std::size_t max_script_bytes = std::size_t{1} << 30;
constexpr double model_lens = 40;    // Degrees.
constexpr double model_orbit = 5;    // Degrees a second.
constexpr double scene_seconds = 8;  // Of a level or a save, which has no end of its own.

// What is to be filmed, once the host is ready for it.
struct Footage {
  std::string script;      // To run; without one, ticks simply pass.
  std::int64_t ticks = 0;  // Up to its own end.
};

// What a line is to a film: so many ticks, or nothing if it is for the host, even only to refuse.
std::optional<std::int64_t> ticks_in(std::string_view line) {
  constexpr std::int64_t most_ticks = 1'000'000;
  const auto shallow = [](int depth, nlohmann::json::parse_event_t, const nlohmann::json&) { return depth < 2; };
  nlohmann::json command = nlohmann::json::parse(line, shallow, false);
  if (!command.is_object()) return std::nullopt;
  if (command["do"] == "shot") return 0;
  command.erase("events");
  if (command["do"] != "step" || command.size() != (command.contains("ticks") ? 2 : 1)) return std::nullopt;
  Fields fields(command);
  const std::int64_t ticks = fields.integer("ticks", 0, most_ticks, 1);
  return fields.check() ? std::optional(ticks) : std::nullopt;
}

// Stops at the first failure, since the rest of a long film would be rendered in vain.
Result<> for_each_line(const std::string& script, std::string_view name,
                       const std::function<Result<>(std::string_view)>& run) {
  std::istringstream lines(script);
  std::ostream no_replies(nullptr);
  std::ostringstream errors;
  const auto until_failure = [&](std::string_view line) {
    const Result<> done = errors.view().empty() ? run(line) : Result<>();
    return done ? Reply() : Reply::failure(done.error());
  };
  if (run_script(until_failure, lines, name, no_replies, errors) == 0) return {};
  return fail("{}", errors.view().substr(0, errors.view().size() - 1));
}

Result<Footage> scripted(std::string script, std::string_view name) {
  std::int64_t ticks = 0;
  TALUS_TRY(for_each_line(script, name, [&](std::string_view line) -> Result<> {
    ticks += ticks_in(line).value_or(0);
    return {};
  }));
  return Footage{std::move(script), ticks};
}

Result<Footage> wrecked(FilmOptions& options) {
  const PlayOptions& scene = options.scene;
  if (scene.world.seed != 0 || scene.world.extent || !scene.world.materials.empty())
    return fail("a model is wrecked on a lawn, which takes no seed, extent or materials");
  const ModelJob job{
      .input = scene.world.level, .scale = scene.has_scale ? scene.world.voxel_size : 0, .teardown = scene.teardown};
  const double aspect = static_cast<double>(options.size[0]) / options.size[1];
  Result<StagedWreck> wreck = stage_wreck(job, aspect, options.field_of_view.value_or(model_lens));
  TALUS_TRY(wreck);
  options.orbit = options.orbit.value_or(model_orbit);
  options.around = options.around.value_or(wreck->middle);
  return scripted(std::move(wreck->script), job.input);
}

Result<Footage> replayed(Host& host, const std::string& path) {
  TALUS_TRY(host.execute(Message::command("replay").add("file", path)).result());
  return Footage{.ticks = static_cast<std::int64_t>(host.session().replay->length)};
}

Result<Footage> find_footage(Host& host, FilmOptions& options) {
  const std::string& input = options.scene.world.level;
  const bool stored = is_stored_file(input);
  if (!stored && is_model_file(input)) return wrecked(options);
  const bool recording = stored && stored_kind(input) == StoredKind::recording;
  std::error_code absent;
  const bool named_level = input != "-" && !input.contains('.') && !std::filesystem::exists(input, absent);
  Result<std::string> text;
  if (input == "-") {
    text = std::string(std::istreambuf_iterator<char>(std::cin), {});
  } else if (!stored && !named_level) {
    text = read_file(input, max_script_bytes);
    TALUS_TRY(text);
  }
  if (!recording && (stored || named_level || (input.ends_with(".json") && !text->contains("\"do\"")))) {
    TALUS_TRY(open_scene(host, options.scene));
    return Footage{.ticks = std::llround((options.from + scene_seconds) * ticks_per_second)};
  }
  if (options.scene.describes_world) return fail("{} has its own scale, seed, extent and materials", input);
  return recording ? replayed(host, input) : scripted(std::move(*text), input == "-" ? "stdin" : input);
}

// The ticks before the film, and those up to its end.
Result<Filming::Span> span_of(const Host& host, const Footage& footage, const FilmOptions& options) {
  const std::int64_t first = std::llround(options.from * ticks_per_second);
  std::int64_t end = footage.ticks;
  if (options.seconds) end = first + std::max<std::int64_t>(std::llround(*options.seconds * ticks_per_second), 1);
  if (host.session().replay) end = std::min(end, footage.ticks);
  if (end > first) return Filming::Span{first, end};
  if (footage.ticks > 0 || host.session().replay) {
    return fail("{} ends after {:.2f} s, so there is nothing to film", options.scene.world.level,
                static_cast<double>(footage.ticks) * tick_seconds);
  }
  return fail("no time passes in {}: give it a step, or give --seconds", options.scene.world.level);
}

Result<> roll(Host& host, const Footage& footage, Filming& filming, std::string_view name) {
  Result<> filmed;
  const auto pass = [&](std::int64_t ticks) {
    for (; ticks > 0 && filmed && !filming.over(); --ticks) filmed = filming.pass_tick();
  };
  const auto run_line = [&](std::string_view line) -> Result<> {
    if (!filmed || filming.over()) return {};
    const std::optional<std::int64_t> ticks = ticks_in(line);
    if (!ticks) return host.execute(line).result();
    pass(*ticks);
    return {};
  };
  TALUS_TRY(for_each_line(footage.script, name, run_line));
  pass(std::numeric_limits<std::int64_t>::max());
  return filmed;
}

}  // namespace

Result<> film(FilmOptions options) {
  const std::string input = options.scene.world.level;
  for (const std::string& written : {options.output, options.sound}) {
    if (std::error_code absent; std::filesystem::equivalent(input, written, absent))
      return fail("the film would replace {}", input);
  }
  Host host;
  add_picture_commands(host);
  add_tool_commands(host);
  host.progress() = progress_on_terminal();
  const Result<Footage> footage = find_footage(host, options);
  TALUS_TRY(footage);
  const Result<Filming::Span> span = span_of(host, *footage, options);
  TALUS_TRY(span);
  const Result<std::unique_ptr<Filming>> filming = Filming::begin(host, options, *span);
  TALUS_TRY(filming);
  TALUS_TRY(roll(host, *footage, **filming, input == "-" ? "stdin" : input));
  if (const std::optional<ReplayStatus> replay = host.session().replay) {
    if (!replay->error.empty()) return fail("{}", replay->error);
    if (replay->diverged_at)
      print_warning(format_text("from tick {} on, {} differs from what was recorded", *replay->diverged_at, input));
  }
  if (host.session().recording) TALUS_TRY(host.execute(Message::command("record").add("stop", true)).result());
  return (*filming)->finish();
}

}  // namespace talus
