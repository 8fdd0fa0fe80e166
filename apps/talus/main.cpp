#include <CLI/CLI.hpp>

#include <csignal>
#include <cstdio>

#include "ctl.hpp"
#include "figure_tools.hpp"
#include "film.hpp"
#include "level_tools.hpp"
#include "model_tools.hpp"
#include "numbers.hpp"
#include "play.hpp"
#include "run.hpp"
#include "sm64_library.hpp"
#include "stored_files.hpp"

namespace talus {
namespace {

enum ExitStatus { success = 0, bad_input = 1, bad_usage = 2 };

// Any 64-bit integer, as in the `world` command: a negative one wraps.
std::uint64_t parse_seed(const std::string& text) {
  if (const auto seed = parse_number<std::uint64_t>(text)) return *seed;
  if (const auto seed = parse_number<std::int64_t>(text)) return static_cast<std::uint64_t>(*seed);
  throw CLI::ValidationError("--seed", text + " is not a whole number of at most 64 bits");
}

// CLI11's own range lets "nan" through.
CLI::Validator between(double least, double most) {
  const auto check = [=](const std::string& text) {
    const std::optional<double> number = parse_number<double>(text);
    return number >= least && number <= most ? "" : format_text("{} is not a number from {} to {}", text, least, most);
  };
  return {check, ""};
}

void add_setting(Message& settings, const std::string& assignment) {
  const std::size_t equals = assignment.find('=');
  if (equals == std::string::npos) throw CLI::ValidationError("--set", assignment + " is not NAME=VALUE");
  const std::string name = assignment.substr(0, equals);
  const std::string value = assignment.substr(equals + 1);
  if (value == "true" || value == "false") {
    settings.add(name, value == "true");
  } else if (const auto number = parse_number<double>(value)) {
    settings.add(name, *number);
  } else {
    settings.add(name, value);
  }
}

void add_camera_option(CLI::App* command, Message& camera, const std::string& field, const std::string& help) {
  const auto add = [&camera, field](const std::array<double, 3>& values) {
    const DVec3 vector(values[0], values[1], values[2]);
    if (!std::isfinite(glm::length(vector))) throw CLI::ValidationError("--" + field, "its numbers must be finite");
    camera.add(field, vector);
  };
  command->add_option_function<std::array<double, 3>>("--" + field, add, help)->delimiter(',')->option_text("X,Y,Z");
}

void add_explorer_options(CLI::App* play, ExplorerOptions& options) {
  play->add_flag("--fly", options.free_camera, "Starts with the free camera");
  play->add_option("--autopilot", options.autopilot, "Flies ahead by itself, clear of the ground")
      ->check(CLI::Range(FlyCamera::slowest, FlyCamera::fastest))
      ->option_text("METRES_A_SECOND");
  CLI::Option* folder =
      play->add_option("--screenshots", options.screenshots, "Saves frames there as it runs")->option_text("FOLDER");
  play->add_option("--screenshot-every", options.screenshot_seconds)
      ->check(CLI::Range(0.0, 1e6))
      ->needs(folder)
      ->option_text("SECONDS [1]");
}

void add_scene_options(CLI::App* command, PlayOptions& options) {
  add_camera_option(command, options.camera, "at", "Where the eye starts, in metres");
  add_camera_option(command, options.camera, "look", "Which way it faces");
  command->add_option("--scale", options.world.voxel_size, "The edge of a voxel, 0.05 to 2")
      ->option_text("METRES [0.1, or 1 for a block model]");
  command
      ->add_option_function<std::string>(
          "--seed", [&](const std::string& text) { options.world.seed = parse_seed(text); }, "Picks the landscape")
      ->option_text("N [0]");
  command
      ->add_option_function<std::array<double, 3>>(
          "--extent",
          [&](const std::array<double, 3>& size) { options.world.extent = DVec3(size[0], size[1], size[2]); },
          "Bounds the world to this many metres; it is endless otherwise")
      ->delimiter(',')
      ->option_text("X,Y,Z");
  command
      ->add_option_function<std::string>(
          "--quality", [&](const std::string& quality) { options.settings.add("quality", quality); },
          "By default it suits the GPU")
      ->check(CLI::IsMember({"low", "medium", "high"}))
      ->option_text("low|medium|high");
  command
      ->add_option_function<std::vector<std::string>>(
          "--set",
          [&](const std::vector<std::string>& all) {
            for (const std::string& one : all) add_setting(options.settings, one);
          },
          "Changes a setting, such as field_of_view=75; may be repeated")
      ->allow_extra_args(false)
      ->option_text("NAME=VALUE");
  command->add_option("--materials", options.world.materials, "Adds the materials of every *.toml there")
      ->option_text("FOLDER");
  command->add_flag("--recover", options.recover, "Loads what is sound of a damaged save, and lists the rest");
  command->add_flag("--teardown", options.teardown,
                    "A .vox gets its materials from its palette's rows, as in Teardown");
  command->callback([command, &options] {
    options.has_scale = command->count("--scale") > 0;
    for (const char* name : {"--scale", "--seed", "--extent", "--materials"})
      options.describes_world |= command->count(name) > 0;
  });
}

void add_window_options(CLI::App* command, PlayOptions& options) {
  command->add_option("--listen", options.socket, "Serves commands on a local socket, for talus ctl")
      ->option_text("SOCKET");
  command
      ->add_option("--status", options.status_file,
                   "Writes a line of JSON on the player and the world ten times a second; - is standard output")
      ->option_text("FILE");
}

[[maybe_unused]] CLI::App* add_edit(CLI::App& app, PlayOptions& options) {
  CLI::App* edit = app.add_subcommand("edit", "Change a level while it runs");
  edit->add_option("LEVEL", options.world.level, "A level file, which is made if it is missing, or a built-in level")
      ->required();
  add_scene_options(edit, options);
  add_window_options(edit, options);
  return edit;
}

CLI::App* add_ctl(CLI::App& app, std::string& socket) {
  CLI::App* ctl = app.add_subcommand("ctl", "Send a command to a running talus play --listen: ctl SOCKET COMMAND...");
  ctl->add_option("SOCKET", socket)->required();
  return ctl->footer(ctl_forms());
}

// Its words may be negative numbers or JSON, which the option parser would take apart.
int run_ctl(std::span<const std::string> words) {
  const Result<std::string> command = ctl_command(words.subspan(1));
  const Result<> outcome = command.and_then([&](const std::string& line) { return send_command(words[0], line); });
  if (!outcome) fmt::print(stderr, "talus: {}\n", outcome.error().message);
  return outcome ? success : command ? bad_input : bad_usage;
}

CLI::App* add_play(CLI::App& app, PlayOptions& options) {
  CLI::App* play = app.add_subcommand("play", "Walk into a world and wreck it");
  play->add_option("LEVEL", options.world.level, "A built-in level, a level file, a model or a save")
      ->capture_default_str();
  add_scene_options(play, options);
  add_explorer_options(play, options.explorer);
  add_window_options(play, options);
  play->add_option("--saves", options.saves_folder,
                   "Where new saves and recordings go; ~/.local/share/talus by default")
      ->option_text("FOLDER");
  play->add_option("--autosave", options.autosave_seconds, "How often; 0 turns it off, on leaving too")
      ->check(CLI::Range(0.0, 1e6))
      ->option_text("SECONDS [120]");
  play->add_flag("--hero", options.hero_builder, "Starts in the hero builder");
  play->add_option("--mario-scale", options.mario_scale, "libsm64's units in a metre; see talus mario")
      ->check(between(10, 1000))
      ->option_text("UNITS [125]");
  return play;
}

CLI::App* add_run(CLI::App& app, RunOptions& options) {
  CLI::App* run = app.add_subcommand("run", "Run a script of commands with no window");
  run->add_option("SCRIPT", options.script, "JSON Lines; - is standard input")->required();
  run->add_option("--threads", options.threads, "1 to 256; one a core by default")
      ->check(CLI::Range(1, 256))
      ->option_text("N");
  run->add_option("--simd", options.simd, "An instruction set, such as AVX2; the best by default")
      ->option_text("TARGET");
  run->add_option("--record", options.record, "Records the run, for talus replay")->option_text("FILE");
  return run;
}

struct ReplayOptions {
  PlayOptions window;
  bool verify = false;
  int threads = 0;
};

CLI::App* add_replay(CLI::App& app, ReplayOptions& options) {
  CLI::App* replay = app.add_subcommand("replay", "Watch a recording, or check that it still comes out the same");
  replay->add_option("FILE", options.window.replay, "From talus run --record, or R in the sandbox")->required();
  replay->add_flag("--verify", options.verify, "Runs it with no window, and names the first tick that differs");
  replay->add_option("--threads", options.threads, "For --verify: 1 to 256; one a core by default")
      ->check(CLI::Range(1, 256))
      ->option_text("N");
  replay->add_option("--status", options.window.status_file, "As for talus play")->option_text("FILE");
  return replay;
}

struct InfoOptions {
  std::string file;
  bool json = false;
};

void add_info(CLI::App& app, InfoOptions& options) {
  CLI::App* info = app.add_subcommand("info", "Describe a model, a save or a recording, and check it for damage");
  info->add_option("FILE", options.file)->required();
  info->add_flag("--json", options.json, "As one JSON object");
}

CLI::App* add_render(CLI::App& app, RenderOptions& options) {
  CLI::App* render = app.add_subcommand("render", "Take a framed, lit picture of a level, a model or a save");
  render->add_option("FILE", options.scene.world.level)->required();
  render->add_option("-o,--output", options.output)->required()->option_text("PNG");
  render->add_option("--size", options.size, "Pixels")
      ->delimiter(',')
      ->check(CLI::Range(1, 8192))
      ->option_text("WIDTH,HEIGHT [1280,720]");
  render->add_option("--turn", options.turn, "How far round a model the camera stands, from its front")
      ->check(CLI::Range(-360.0, 360.0))
      ->option_text("DEGREES [35]");
  add_scene_options(render, options.scene);
  return render;
}

CLI::App* add_film(CLI::App& app, FilmOptions& options) {
  CLI::App* film = app.add_subcommand("film", "Make a film of a script, a recording, or a model as it is wrecked");
  const auto add = [&](const char* name, auto& value, double least, double most, const char* text, const char* help) {
    return film->add_option(name, value, help)->check(between(least, most))->option_text(text);
  };
  film->add_option("FILE", options.scene.world.level, "A level or a save will also do; - is standard input")
      ->required();
  film->add_option("-o,--output", options.output,
                   "With ffmpeg .mp4, .mov, .mkv, .webm, .gif or .webp; an animated .png; a folder or shot-%04d.png "
                   "for frames; .wav for the sound alone")
      ->required()
      ->option_text("OUT");
  add("--size", options.size, 1, 8192, "WIDTH,HEIGHT [1280,720]", "Pixels")->delimiter(',');
  add("--fps", options.fps, 1, 240, "N [30]", "Frames a second");
  add("--slow", options.slowness, FilmOptions::least_slowness, FilmOptions::most_slowness, "TIMES [1]",
      "Slow motion; under 1 it is a time lapse");
  add("--from", options.from, 0, 1e5, "SECONDS [0]", "How much of the world's time passes before the film");
  add("--seconds", options.seconds, 0.01, 1e5, "SECONDS", "How much of it is filmed; by default, all the rest");
  add("--fov", options.field_of_view, 10, 140, "DEGREES", "The vertical field of view");
  add("--orbit", options.orbit, -360, 360, "DEGREES [0, or 5 for a model]", "How far the camera circles in a second");
  film->add_option_function<std::array<double, 3>>(
          "--around", [&](const std::array<double, 3>& at) { options.around = DVec3(at[0], at[1], at[2]); },
          "What it circles; by default, what it looks at")
      ->delimiter(',')
      ->check(between(-1e6, 1e6))
      ->option_text("X,Y,Z");
  film->add_option("--keys", options.keys, R"(Moves the camera: lines such as {"time": 2, "at": [0, 5, 9]})")
      ->option_text("FILE");
  add("--samples", options.samples, 1, 64, "N", "Blended for each frame; by default it suits the GPU");
  CLI::Option* sound = film->add_option("--sound", options.sound, "Also writes the sound there")->option_text("WAV");
  film->add_flag("--mute", options.mute, "Leaves the sound out")->excludes(sound);
  add_scene_options(film, options.scene);
  return film;
}

CLI::App* add_sheet(CLI::App& app, SheetOptions& options) {
  CLI::App* sheet = app.add_subcommand("sheet", "Draw the heroes or the sprites, with no GPU");
  sheet->add_option("KIND", options.kind)->required()->check(CLI::IsMember({"heroes", "sprites"}));
  sheet->add_option("-o,--output", options.output)->required()->option_text("PNG");
  sheet->add_option("--side", options.side, "Of each")->check(CLI::Range(16, 512))->option_text("PIXELS [256]");
  return sheet;
}

CLI::App* add_mario(CLI::App& app, MarioFiles& files) {
  CLI::App* mario = app.add_subcommand("mario", "Check and remember your own libsm64 and ROM, so that M plays Mario");
  mario->add_option("--library", files.library, "libsm64, built as a shared library")->required()->option_text("FILE");
  mario->add_option("--rom", files.rom, "The US ROM of Super Mario 64, as .z64")->required()->option_text("FILE");
  return mario;
}

void add_model_options(CLI::App* command, ModelJob& job) {
  command->add_option("--scale", job.scale, "The edge of a voxel, 0.05 to 2")
      ->check(CLI::Range(0.05, 2.0))
      ->option_text("METRES [0.1, or 1 for a block model]");
  command->add_flag("--teardown", job.teardown, "A .vox gets its materials from its palette's rows, as in Teardown");
  command->add_option("--rules", job.rules, "More rules for colours, materials and blocks")->option_text("TOML");
}

CLI::App* add_convert(CLI::App& app, ModelJob& job) {
  CLI::App* convert = app.add_subcommand("convert", "Write a model as .vox, .schem or .glb");
  convert->add_option("IN", job.input)->required();
  convert->add_option("OUT", job.output, "Its extension picks the format")->required();
  add_model_options(convert, job);
  return convert;
}

CLI::App* add_wreck(CLI::App& app, ModelJob& job) {
  CLI::App* wreck = app.add_subcommand("wreck", "Write a script that places a model, frames it and brings it down");
  wreck->add_option("MODEL", job.input)->required();
  wreck->add_option("-o,--output", job.output, "Standard output by default")->option_text("SCRIPT");
  add_model_options(wreck, job);
  return wreck;
}

struct CheckOptions {
  std::string file;
  std::string materials;
};

CLI::App* add_check(CLI::App& app, CheckOptions& options) {
  CLI::App* check = app.add_subcommand("check", "Validate a level, a prefab, a material file or a folder of those");
  check->add_option("FILE", options.file)->required();
  check->add_option("--materials", options.materials, "The materials that it may name, beside the built-in ones")
      ->option_text("FOLDER");
  return check;
}

int run_program(int argc, char** argv) {
  if (argc > 2 && std::string_view(argv[1]) == "ctl" && argv[2][0] != '-')
    return run_ctl(std::vector<std::string>(argv + 2, argv + argc));
  CLI::App app("Talus: endless voxel worlds that break.", "talus");
  app.set_version_flag("--version", "talus " TALUS_VERSION);
  app.require_subcommand(0, 1);
  PlayOptions play_options;
  RunOptions run_options;
  const CLI::App* play_command = add_play(app, play_options);
  const CLI::App* run_command = add_run(app, run_options);
  ReplayOptions replay_options;
  const CLI::App* replay_command = add_replay(app, replay_options);
  InfoOptions info_options;
  add_info(app, info_options);
  RenderOptions render_options;
  const CLI::App* render_command = add_render(app, render_options);
  FilmOptions film_options;
  const CLI::App* film_command = add_film(app, film_options);
  SheetOptions sheet_options;
  const CLI::App* sheet_command = add_sheet(app, sheet_options);
  MarioFiles mario_files;
  const CLI::App* mario_command = add_mario(app, mario_files);
  ModelJob model_job;
  const CLI::App* convert_command = add_convert(app, model_job);
  const CLI::App* wreck_command = add_wreck(app, model_job);
  PlayOptions edit_options{.autosave_seconds = 0, .edits = true};
#ifdef TALUS_HAS_EDITOR
  add_edit(app, edit_options);
#endif
  std::string socket;
  add_ctl(app, socket);
  CheckOptions check_options;
  const CLI::App* check_command = add_check(app, check_options);
  CLI::App* schema_command = app.add_subcommand("schema", "Print the JSON Schema of level files, for a text editor");
  const CLI::Option* as_markdown = schema_command->add_flag("--markdown", "Prints the reference page instead");
  for (CLI::App* command : app.get_subcommands({})) command->set_version_flag("--version", "talus " TALUS_VERSION);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? success : bad_usage;
  }
  if (app.get_subcommands().empty()) {
    std::fputs(app.help().c_str(), stderr);
    return bad_usage;
  }
#ifdef SIGXFSZ
  // A write past the limit on a file's size then fails as on a full disk, instead of ending the program.
  std::signal(SIGXFSZ, SIG_IGN);
#endif
  const Result<> outcome = [&] {
    if (play_command->parsed()) return play(play_options);
    if (run_command->parsed()) return run(run_options);
    if (render_command->parsed()) return render_scene(render_options);
    if (film_command->parsed()) return film(film_options);
    if (sheet_command->parsed()) return write_sheet(sheet_options);
    if (mario_command->parsed()) return remember_mario_files(mario_files);
    if (convert_command->parsed()) return convert_model(model_job);
    if (wreck_command->parsed()) return write_wreck_script(model_job);
    if (app.get_subcommands().front()->get_name() == "edit") return play(edit_options);
    if (check_command->parsed()) return check_file(check_options.file, check_options.materials);
    if (schema_command->parsed()) return print_schema(as_markdown->count() > 0);
    if (!replay_command->parsed()) return print_info(info_options.file, info_options.json);
    return replay_options.verify ? verify_replay(replay_options.window.replay, replay_options.threads)
                                 : play(replay_options.window);
  }();
  if (!outcome) fmt::print(stderr, "talus: {}\n", outcome.error().message);
  return outcome ? success : bad_input;
}

}  // namespace
}  // namespace talus

int main(int argc, char** argv) { return talus::run_program(argc, argv); }
