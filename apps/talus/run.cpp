#include "run.hpp"

#include <cerrno>
#include <cstring>
#include <fstream>
#include <iostream>

#include "console.hpp"
#include "talus/client/pictures.hpp"
#include "talus/core/simd.hpp"
#include "talus/host/host.hpp"
#include "tool_commands.hpp"

namespace talus {

Result<> run(const RunOptions& options) {
  TALUS_TRY(use_simd_target(options.simd));
  const bool from_file = options.script != "-";
  std::ifstream file;
  if (from_file) {
    file.open(options.script);
    file.peek();  // A folder opens, and fails only when it is read.
    if (file.fail()) return fail("cannot read {}: {}", options.script, std::strerror(errno));
  }
  Host host(options.threads);
  add_picture_commands(host);
  add_tool_commands(host);
  host.progress() = progress_on_terminal();
  if (!options.record.empty()) TALUS_TRY(host.execute(Message::command("record").add("file", options.record)).result());
  const int failed =
      run_script(host, from_file ? file : std::cin, from_file ? options.script : "stdin", std::cout, std::cerr);
  // The script may have ended the recording, or begun one of its own.
  if (host.session().recording) TALUS_TRY(host.execute(Message::command("record").add("stop", true)).result());
  if (const SaveStatus saves = host.finish_saves(); saves.failed > 0 && failed == 0) return fail("{}", saves.error);
  if (failed > 0) return fail("{} {} failed", failed, failed == 1 ? "command" : "commands");
  if (!std::cout) return fail("cannot write to standard output");
  return {};
}

}  // namespace talus
