#include <cstdio>
#include <span>
#include <string_view>

#include "suites.hpp"

namespace talus::bench {
namespace {

constexpr const char* usage = "usage: ./dev bench [PREFIX] [--json] [--warm]\n";

std::vector<Benchmark> all_benchmarks() {
  std::vector<Benchmark> benchmarks;
  add_label_benchmarks(benchmarks);
  add_mesh_benchmarks(benchmarks);

  add_noise_benchmarks(benchmarks);
  add_level_benchmarks(benchmarks);

  add_physics_benchmarks(benchmarks);
  add_scaling_benchmarks(benchmarks);
  add_store_benchmarks(benchmarks);
  add_water_benchmarks(benchmarks);
  add_character_benchmarks(benchmarks);
  add_holdout_benchmarks(benchmarks);
  add_world_benchmarks(benchmarks);
#ifdef TALUS_HAS_CLIENT
  add_render_benchmarks(benchmarks);
  add_horizon_benchmarks(benchmarks);
#endif
  return benchmarks;
}

std::string as_json(const Benchmark& benchmark, const Measurement& result) {
  const std::string head =
      format_text(R"({{"name": "{}", "ours_ms": {:.6g}, "peer": "{}")", benchmark.name, result.ours_ms, benchmark.peer);
  if (!result.peer_ms) return head + R"(, "peer_ms": null, "speedup": null})";
  return format_text(R"({}, "peer_ms": {:.6g}, "speedup": {:.4g}}})", head, *result.peer_ms,
                     *result.peer_ms / result.ours_ms);
}

std::string as_text(const Benchmark& benchmark, const Measurement& result) {
  std::string text = format_text("{:<16} {:9.4f} ms   ", benchmark.name, result.ours_ms);
  if (!benchmark.peer.empty())
    text += result.peer_ms ? format_text("{:5.2f}x {} ({:.4f} ms)", *result.peer_ms / result.ours_ms, benchmark.peer,
                                         *result.peer_ms)
                           : format_text("{} is not installed", benchmark.peer);
  return result.detail.empty() ? text : format_text("{}\n{:17}{}", text, "", result.detail);
}

// A browser optimises code only after it has run for a while.
void warm_up(const Benchmark& benchmark) {
  constexpr double warm_ms = 2000;
  for (double ms = 0; ms < warm_ms;) ms += time_ms([&] { std::ignore = benchmark.run(); });
}

int run(std::span<char*> arguments) {
  std::string_view prefix;
  bool json = false;
  bool warm = false;
  for (const std::string_view argument : arguments) {
    if (argument == "--json") {
      json = true;
    } else if (argument == "--warm") {
      warm = true;
    } else if (argument == "--help" || argument == "-h") {
      std::fputs(usage, stdout);
      for (const Benchmark& benchmark : all_benchmarks()) fmt::print("  {}\n", benchmark.name);
      return 0;
    } else if (argument == "--version") {
      std::puts("talus_bench " TALUS_VERSION);
      return 0;
    } else if (argument.starts_with('-') || !prefix.empty()) {
      std::fputs(usage, stderr);
      return 2;
    } else {
      prefix = argument;
    }
  }
  std::vector<std::string> names;
  int matched = 0;
  int failed = 0;
  for (const Benchmark& benchmark : all_benchmarks()) {
    names.push_back(benchmark.name);
    if (!benchmark.name.starts_with(prefix)) continue;
    ++matched;
    if (warm) warm_up(benchmark);
    if (const auto result = benchmark.run()) {
      std::puts((json ? as_json(benchmark, *result) : as_text(benchmark, *result)).c_str());
      std::fflush(stdout);
    } else {
      fmt::print(stderr, "{}: {}\n", benchmark.name, result.error().message);
      ++failed;
    }
  }
  if (matched == 0) fmt::print(stderr, "no benchmark starts with \"{}\"{}\n", prefix, suggest(prefix, names));
  return matched == 0 || failed > 0 ? 1 : 0;
}

}  // namespace
}  // namespace talus::bench

int main(int argc, char** argv) { return talus::bench::run({argv + 1, argv + argc}); }
