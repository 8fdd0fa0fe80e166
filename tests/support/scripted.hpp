#pragma once

#include <gtest/gtest.h>

#include <nlohmann/json.hpp>
#include <sstream>

#include "talus/core/files.hpp"
#include "talus/host/host.hpp"

namespace talus::test {

/// Runs commands that must succeed, and returns the last reply.
inline nlohmann::json must(Host& host, const std::string& script) {
  std::istringstream in(script);
  std::stringstream out;
  std::ostringstream errors;
  EXPECT_EQ(run_script(host, in, "script", out, errors), 0) << errors.str();
  std::string last = "{}";
  for (std::string line; std::getline(out, line);) last = line;
  return nlohmann::json::parse(last);
}

inline nlohmann::json must(Host& host, const Message& command) { return must(host, command.json()); }

/// The error of a command that must fail.
inline std::string refusal(Host& host, const Message& command) {
  const Reply reply = host.execute(command);
  EXPECT_TRUE(reply.error) << command.json();
  return reply.error.value_or(Error()).message;
}

inline Message on_file(std::string_view command, const std::string& path) {
  return Message::command(command).add("file", path);
}

inline Message steps(int ticks) { return Message::command("step").add("ticks", ticks); }

inline std::string bytes_of(const std::string& path) { return read_file(path, 1 << 30).value(); }

/// The commands that set every system to work, around the origin and above y = 0.
inline std::string busy_scene() { return bytes_of(TALUS_SOURCE_DIR "/tests/fixtures/busy-scene.jsonl"); }

/// A world in the middle of that.
inline std::string busy_world(double voxel_size = 0.1) {
  return Message::command("world").add("level", "flat").add("voxel_size", voxel_size).json() + '\n' + busy_scene();
}

}  // namespace talus::test
