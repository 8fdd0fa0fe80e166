// Saves and recordings through the real program, across processes.
#include <filesystem>
#include <thread>

#include "process.hpp"
#include "support/scratch_folder.hpp"
#include "support/scripted.hpp"
#include "talus/core/hash.hpp"
#include "talus/store/saved_game.hpp"
#include "tool_commands.hpp"

namespace talus::test {
namespace {

class StoredFiles : public testing::Test {
 protected:
  Process::Outcome talus(std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin(), TALUS_PROGRAM);
    return Process({.arguments = arguments, .folder = folder.path(), .merge_errors = true}).finish();
  }

  // Returns every reply.
  std::vector<nlohmann::json> run(const std::string& script, std::vector<std::string> options = {}) const {
    options.insert(options.begin(), {"run", folder.write("script.jsonl", script)});
    const Process::Outcome outcome = talus(options);
    EXPECT_EQ(outcome.status, 0) << outcome.output;
    return lines_of(outcome.status == 0 ? outcome.output : "{}");
  }

  static std::vector<nlohmann::json> lines_of(const std::string& text) {
    std::vector<nlohmann::json> lines;
    std::istringstream in(text);
    for (std::string line; std::getline(in, line);) lines.push_back(nlohmann::json::parse(line));
    return lines;
  }

  ScratchFolder folder;
};

TEST_F(StoredFiles, ASaveInTheMiddleOfEverythingGoesOnInANewProcessAsIfItHadNeverStopped) {
  const std::string onward = steps(600).json() + "\n{\"do\": \"hash\"}\n";
  for (const double voxel_size : {0.1, 1.0}) {
    run(busy_world(voxel_size) + on_file("save", "middle.talus").json());
    const auto unbroken = run(busy_world(voxel_size) + onward, {"--threads", "1"});
    EXPECT_EQ(run(on_file("load", "middle.talus").json() + '\n' + onward, {"--threads", "2"}).back(), unbroken.back());
  }
}

TEST_F(StoredFiles, KilledAtAHundredMomentsWhileSavingItIsTheOldStateOrTheNew) {
  const std::string file = folder.file("world.talus");
  std::string saved = run(R"({"do": "world", "level": "flat"})"
                          "\n" +
                          on_file("save", file).json() + "\n{\"do\": \"hash\"}")
                          .back()["hash"];
  Random random(32);
  int interrupted = 0;
  int renewed = 0;
  std::chrono::nanoseconds save_time{0};
  for (int round = 0; interrupted < 30 || round < 100; ++round) {
    ASSERT_LT(round, 1000) << "the kills keep missing the save";
    // Half are saved whole: loading another save makes it forget what this one holds.
    const bool whole = round % 2 == 0;
    std::filesystem::copy_file(file, folder.file("twin.talus"), std::filesystem::copy_options::overwrite_existing);
    Process saver({.arguments = {TALUS_PROGRAM, "run", "-", "--threads", "1"}});
    const auto ask = [&](const Message& command) {
      saver.write(command.json() + '\n');
      return nlohmann::json::parse(saver.read_line().value());
    };
    ASSERT_EQ(ask(on_file("load", whole ? folder.file("twin.talus") : file))["ok"], true);
    // A hundred chunks.
    ask(Message::command("fill")
            .add(DBox{{0, 0, 0}, {32, random.between(0.1F, 3), 32}})
            .add("material", round % 3 == 0 ? "brick" : "wood"));
    ask(steps(1));
    const std::string next = ask(Message::command("hash"))["hash"];
    const auto start = std::chrono::steady_clock::now();
    saver.write(on_file("save", file).json() + '\n');
    if (round % 10 == 0) {
      ASSERT_TRUE(saver.read_line());
      save_time = std::chrono::steady_clock::now() - start;
      saved = next;
    } else {
      std::this_thread::sleep_for(save_time * random.between(0, 1.2F));
    }
    saver.kill();
    interrupted += std::filesystem::exists(file + (whole ? ".partial" : "-journal")) ? 1 : 0;

    Host host(1);
    add_tool_commands(host);
    must(host, on_file("load", file));
    const std::string found = must(host, Message::command("hash"))["hash"];
    ASSERT_TRUE(found == saved || found == next) << round;
    renewed += found == next ? 1 : 0;
    saved = found;
  }
  EXPECT_GE(renewed, 10);
}

TEST_F(StoredFiles, ARunIsRecordedDescribedAndVerified) {
  const auto replies =
      run(busy_world(1) + "{\"do\": \"undo\"}\n" + on_file("save", "a.talus").json() + "\n{\"do\": \"hash\"}",
          {"--record", "a.replay", "--threads", "1"});
  const Process::Outcome verified = talus({"replay", "a.replay", "--verify", "--threads", "3"});
  ASSERT_EQ(verified.status, 0) << verified.output;
  EXPECT_EQ(nlohmann::json::parse(verified.output)["hash"], replies.back()["hash"]);

  const auto recording = nlohmann::json::parse(talus({"info", "a.replay", "--json"}).output);
  EXPECT_TRUE(recording["format"] == "recording" && recording["ticks"] == 65 && recording["level"] == "flat")
      << recording;
  const auto save = nlohmann::json::parse(talus({"info", "--json", "a.talus"}).output);
  EXPECT_TRUE(save["format"] == "save" && save["tick"] == 65 && save["bodies"] > 5 && save["voxel_size"] == 1) << save;
  EXPECT_TRUE(talus({"info", "a.talus"}).output.contains("level       flat\n"));

  std::filesystem::resize_file(folder.file("a.talus"), save["bytes"].get<std::size_t>() * 3 / 4);
  const std::vector<std::pair<std::vector<std::string>, std::string>> failures{
      {{"info", "a.talus"}, "is damaged"},
      {{"play", "a.talus"}, "--recover"},
      {{"play", "a.talus", "--seed", "1"}, "its own"},
      {{"play", "a.replay"}, "is a recording"},
      {{"info", "script.jsonl"}, "not a Talus save"},
      {{"replay", "missing", "--verify"}, "No such file"},
      {{"replay", "a.replay"}, "--verify needs none"},
      {{"run", "script.jsonl", "--record", "no/folder"}, "No such file"},
      {{"run", "script.jsonl", "--record", "script.jsonl"}, "not a Talus save"}};
  for (const auto& [arguments, cause] : failures) {
    const Process::Outcome outcome = talus(arguments);
    EXPECT_TRUE(outcome.status == 1 && outcome.output.contains(cause)) << cause << ": " << outcome.output;
  }
}

TEST_F(StoredFiles, ARecordingThatIsCutShortStillVerifies) {
  Process recorder({.arguments = {TALUS_PROGRAM, "run", "-", "--record", folder.file("cut.replay")}});
  recorder.write(busy_world(1) + steps(1'000'000).json() + '\n');
  const auto recorded_ticks = [&] {
    const Result<Message> info = describe_stored_file(folder.file("cut.replay"));
    return info ? nlohmann::json::parse(info->json())["ticks"].get<int>() : 0;
  };
  for (int tries = 0; tries < 2000 && recorded_ticks() == 0; ++tries)
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  recorder.kill();
  EXPECT_GT(recorded_ticks(), 0);
  EXPECT_EQ(nlohmann::json::parse(talus({"info", "cut.replay", "--json"}).output)["finished"], false);
  EXPECT_EQ(talus({"replay", "cut.replay", "--verify"}).status, 0);
}

// What an upgrade may add to a reply or work out anew does not count.
void expect_to_hold(const nlohmann::json& actual, const nlohmann::json& expected, const std::string& place) {
  if (!expected.is_structured() || place.ends_with("/voxels") || place.ends_with("/fluids")) {
    EXPECT_EQ(actual, expected) << place;
    return;
  }
  ASSERT_TRUE(expected.is_array() ? actual.size() == expected.size() : actual.is_object()) << place;
  for (const auto& item : expected.items()) {
    if (item.key() == "asleep" || item.key() == "force") continue;
    const nlohmann::json::json_pointer key('/' + item.key());
    ASSERT_TRUE(actual.contains(key)) << place << key.to_string();
    expect_to_hold(actual[key], item.value(), place + key.to_string());
  }
}

// A failure here means that users' files would no longer open whole. See "Changing things" in docs/saves.md.
TEST_F(StoredFiles, TheFixturesOfEveryVersionOpenWhole) {
  for (int version = 1; version <= store_format_version; ++version) {
    const std::string source = format_text("{}/tests/fixtures/version-{}/", TALUS_SOURCE_DIR, version);
    const std::string save = folder.write("fixture.talus", bytes_of(source + "world.talus"));
    const std::string recording = folder.write("fixture.replay", bytes_of(source + "play.replay"));
    EXPECT_EQ(nlohmann::json::parse(talus({"info", save, "--json"}).output)["version"], version);
    const std::string questions = on_file("load", save).json() + '\n' + bytes_of(source + "questions.jsonl");
    const nlohmann::json answers = lines_of(bytes_of(source + "answers.jsonl"));
    expect_to_hold(run(questions), answers, "");
    run(on_file("load", save).json() + '\n' + on_file("save", "copy.talus").json() + '\n' + steps(30).json());
    std::filesystem::rename(folder.file("copy.talus"), save);
    expect_to_hold(run(questions), answers, "");

    const auto played = run(on_file("replay", recording).json() + '\n' + steps(100).json() + "\n{\"do\": \"replay\"}");
    EXPECT_GT(played.back()["length"], 0);
    EXPECT_EQ(played.back()["position"], played.back()["length"]);
  }
}

}  // namespace
}  // namespace talus::test
