#include "sm64_library.hpp"

#include <cstdlib>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "sha1.hpp"
#include "talus/core/files.hpp"
#include "talus/host/message.hpp"
#include "talus/store/save_folder.hpp"

namespace talus {
namespace {

constexpr std::size_t max_rom_bytes = std::size_t{64} << 20;

std::filesystem::path mario_settings_path() { return user_config_folder("talus") + "/mario.json"; }

}  // namespace

Result<Sm64Library> Sm64Library::open(const MarioFiles& files) {
  Result<std::string> rom = read_file(files.rom, max_rom_bytes);
  TALUS_TRY(rom);
  if (const std::string found = sha1_of(*rom); found != files.rom_sha1)
    return fail("{} is not the US ROM in .z64 order: its SHA-1 is {}, and should be {}", files.rom, found,
                files.rom_sha1);
  // A bare name would be looked for among the system's libraries.
  std::error_code no_working_directory;
  auto loaded = load_library(std::filesystem::absolute(files.library, no_working_directory).string());
  if (!loaded) return fail("cannot load {}: {}", files.library, loaded.error().message);
  Sm64Library library{std::move(*loaded), {}, std::move(*rom)};
  std::string missing;
  const auto bind = [&]<class Function>(Function& function, const std::string& name) {
    function = reinterpret_cast<Function>(find_symbol(library.handle, "sm64_" + name));
    if (function == nullptr && missing.empty()) missing = name;
  };
  sm64::Functions& call = library.call;
  bind(call.global_init, "global_init");
  bind(call.global_terminate, "global_terminate");
  bind(call.static_surfaces_load, "static_surfaces_load");
  bind(call.surface_object_create, "surface_object_create");
  bind(call.surface_object_move, "surface_object_move");
  bind(call.surface_object_delete, "surface_object_delete");
  bind(call.mario_create, "mario_create");
  bind(call.mario_tick, "mario_tick");
  bind(call.mario_delete, "mario_delete");
  bind(call.set_mario_position, "set_mario_position");
  bind(call.set_mario_health, "set_mario_health");
  bind(call.audio_init, "audio_init");
  bind(call.audio_tick, "audio_tick");
  if (!missing.empty()) return fail("{} is not libsm64, or is too old: it has no sm64_{}", files.library, missing);
  return library;
}

Result<> remember_mario_files(MarioFiles files) {
  TALUS_TRY(Sm64Library::open(files));
  std::error_code shown_by_the_write;
  for (std::string* path : {&files.library, &files.rom})
    *path = std::filesystem::absolute(*path, shown_by_the_write).string();
  const std::filesystem::path settings = mario_settings_path();
  std::filesystem::create_directories(settings.parent_path(), shown_by_the_write);
  TALUS_TRY(write_file(settings.string(), Message().add("library", files.library).add("rom", files.rom).json() + '\n'));
  fmt::print(stderr, "talus: both are noted in {}; press M in the sandbox\n", settings.string());
  return {};
}

Result<MarioFiles> recall_mario_files() {
  const std::string settings = mario_settings_path().string();
  const Result<std::string> text = read_file(settings, 1 << 16);
  if (!text) return fail("no libsm64 is set up (see talus mario --help)");
  nlohmann::json saved = nlohmann::json::parse(*text, nullptr, false);
  if (!saved.is_object() || !saved["library"].is_string() || !saved["rom"].is_string())
    return fail("{} is damaged (run talus mario again)", settings);
  return MarioFiles{saved["library"], saved["rom"]};
}

}  // namespace talus
