#include <chrono>
#include <cstdlib>
#include <filesystem>

#include "suites.hpp"
#include "talus/host/host.hpp"
#include "talus/store/saved_game.hpp"

namespace talus::bench {
namespace {

class TemporaryFolder {
 public:
  TemporaryFolder() { TALUS_ASSERT(mkdtemp(path_.data()) != nullptr); }
  ~TemporaryFolder() { std::filesystem::remove_all(path_); }
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;

  std::string file(const std::string& name) const { return path_ + "/" + name; }

 private:
  std::string path_ = std::filesystem::temp_directory_path() / "talus-bench-XXXXXX";
};

// By the clock: the work is on another thread, and much of it is waiting for the disk.
double answer_ms(Host& host, const Message& command) {
  const auto start = std::chrono::steady_clock::now();
  TALUS_ASSERT(!host.execute(command).error);
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

struct EditedWorld {
  EditedWorld(int chunks, const std::string& path) : save(Message::command("save").add("file", path)) {
    answer_ms(host, Message::command("world").add("level", "flat"));
    for (int i = 0; i < chunks; ++i) edit(i);
    first_save_ms = answer_ms(host, save);
  }

  void edit(int chunk) {
    const IVec3 position(chunk % 100, 0, chunk / 100);
    const DVec3 at = DVec3(position) * 3.2 + DVec3(random.between(1, 2), random.between(1, 2), random.between(1, 2));
    answer_ms(host, Message::command("fill").add(Sphere{at, 0.8}).add("material", "brick"));
  }

  Host host{1};
  Random random{1};
  Message save;
  double first_save_ms = 0;
};

Result<Measurement> save_one_more_edit() {
  const TemporaryFolder folder;
  EditedWorld small(100, folder.file("small.talus"));
  EditedWorld large(10'000, folder.file("large.talus"));
  std::array<std::vector<double>, 2> times;
  std::vector<double> pauses;
  for (int round = 0; round < 100; ++round) {
    for (EditedWorld* world : {&large, &small}) {
      world->edit(round);
      times[world == &large ? 0 : 1].push_back(answer_ms(world->host, world->save));
    }
    large.edit(round);
    pauses.push_back(time_ms([&] { large.host.capture(); }));
    answer_ms(large.host, large.save);
  }
  Host other(1);
  const double load_ms = answer_ms(other, Message::command("load").add("file", folder.file("large.talus")));
  if (other.hash() != large.host.hash()) return fail("the save does not hold the world");
  return Measurement{
      median(times[0]), median(times[1]),
      format_text("10,000 edited chunks: {:.3f} ms on the simulation's thread; the first save {:.0f} ms, "
                  "a load {:.0f} ms, {:.1f} MB",
                  median(pauses), large.first_save_ms, load_ms,
                  static_cast<double>(std::filesystem::file_size(folder.file("large.talus"))) / 1e6)};
}

// What recording adds to the ticks of a tower's collapse.
Result<Measurement> record_collapse() {
  constexpr int ticks = 240;
  const TemporaryFolder folder;
  std::array<std::vector<double>, 2> times;
  std::array<std::uint64_t, 2> hashes{};
  for (int round = 0; round < 6; ++round) {
    Host host(1);
    answer_ms(host, Message::command("world").add("level", "flat"));
    answer_ms(host, Message::command("fill").add(DBox{{-3, 0, -3}, {3, 14, 3}}).add("material", "brick"));
    answer_ms(host, Message::command("fill").add(DBox{{-2.7, 0, -2.7}, {2.7, 13.7, 2.7}}).add("material", "air"));
    answer_ms(host, Message::command("carve").add(DBox{{-4, 0, -4}, {4, 5, 4}}));
    if (round % 2 == 0) answer_ms(host, Message::command("record").add("file", folder.file("collapse.replay")));
    times[round % 2].push_back(time_ms([&] { answer_ms(host, Message::command("step").add("ticks", ticks)); }) / ticks);
    hashes[round % 2] = host.hash();
  }
  if (hashes[0] != hashes[1]) return fail("recording changed the outcome");
  return Measurement{median(times[0]), median(times[1]), "a tick of a tower's collapse"};
}

}  // namespace

void add_store_benchmarks(std::vector<Benchmark>& benchmarks) {
  benchmarks.push_back({"store/save", "100 edited chunks", save_one_more_edit});
  benchmarks.push_back({"store/record", "not recording", record_collapse});
}

}  // namespace talus::bench
