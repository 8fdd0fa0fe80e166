// A libFuzzer target for saves and recordings. See scripts/fuzz.sh.

#include <unistd.h>

#include <filesystem>

#include "talus/core/files.hpp"
#include "talus/host/host.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  using namespace talus;
  const std::string path = std::filesystem::temp_directory_path() / format_text("talus-fuzzed-{}.talus", getpid());
  TALUS_ASSERT(write_file(path, {data, size}).has_value());
  for (Message open : {Message::command("load"), Message::command("load").add("recover", true),
                       Message::command("replay").add("seek", 1)}) {
    Host host(1);
    TALUS_ASSERT(host.open_world({.level = "void"}).has_value());
    const std::uint64_t before = host.hash();
    if (host.execute(open.add("file", path)).error) TALUS_ASSERT(host.hash() == before);
    host.step();
  }
  std::filesystem::remove(path);
  return 0;
}
