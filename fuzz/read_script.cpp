// A libFuzzer target for scripts, which run in a small world. See scripts/fuzz.sh.

#include <nlohmann/json.hpp>
#include <sstream>

#include "talus/host/host.hpp"

namespace {

using namespace talus;

// What would touch the disk, leave the small world, or rightly take longer than a fuzzer waits.
bool is_left_out(std::string_view line) {
  const nlohmann::json command = nlohmann::json::parse(line, nullptr, false);
  if (!command.is_object()) return false;
  const nlohmann::json name = command.value("do", nlohmann::json());
  const nlohmann::json ticks = command.value("ticks", nlohmann::json());
  return command.contains("file") || name == "world" || name == "portal" || name == "reload" ||
         (name.is_string() && name.get<std::string>().starts_with("level_")) ||
         (name == "step" && ticks.is_number() && ticks > 30);
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  Host host(1);
  TALUS_ASSERT(host.open_world({.level = "flat", .voxel_size = 0.5, .extent = DVec3(24, 16, 24)}).has_value());
  const auto execute = [&](std::string_view line) {
    if (is_left_out(line)) return Reply::failure({"left out"});
    const std::uint64_t before = host.hash();
    Reply reply = host.execute(line);
    TALUS_ASSERT(nlohmann::json::accept(reply.json));
    TALUS_ASSERT(!reply.error || host.hash() == before);
    return reply;
  };
  std::istringstream script(std::string(data, size));
  std::ostringstream unread;
  run_script(execute, script, "fuzzed.jsonl", unread, unread);
  return 0;
}
