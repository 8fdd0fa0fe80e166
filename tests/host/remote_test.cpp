#include "talus/host/remote.hpp"

#include <filesystem>
#include <thread>

#include "host/local_socket.hpp"
#include "support/scratch_folder.hpp"
#include "support/scripted.hpp"
#include "talus/host/host_thread.hpp"

namespace talus {
namespace {

class Remote : public testing::Test {
 protected:
  static Host& in_void(Host& host) {
    test::must(host, R"({"do": "world", "level": "void"})");
    return host;
  }

  LocalSocket client_saying(std::string_view bytes) {
    LocalSocket socket = LocalSocket::connect(path).value();
    while (!bytes.empty() && socket.send(bytes)) {
    }
    return socket;
  }

  static std::string lines_from(const LocalSocket& socket, int count) {
    std::string text;
    while (std::ranges::count(text, '\n') < count && socket.receive(text)) {
    }
    return text;
  }

  void expect_ticking() {
    const auto tick = [&] {
      return nlohmann::json::parse(ask_remote(path, R"({"do": "status"})").value())["tick"].get<int>();
    };
    const int first = tick();
    EXPECT_GT(tick(), first);
  }

  test::ScratchFolder folder;
  std::string path = folder.path() + "/socket";
  Host host{1};
  HostThread thread{in_void(host)};
  std::unique_ptr<RemoteControl> remote = RemoteControl::listen(path, thread).value();
};

TEST_F(Remote, OnlyItsOwnerCanOpenItAndItReplacesOnlyAStaleSocket) {
  using std::filesystem::perms;
  EXPECT_EQ(std::filesystem::status(path).permissions(), perms::owner_read | perms::owner_write);
  EXPECT_TRUE(RemoteControl::listen(path, thread).error().message.contains("in use"));
  expect_ticking();
  remote.reset();
  EXPECT_FALSE(std::filesystem::exists(path));
  EXPECT_TRUE(ask_remote(path, "{}").error().message.starts_with("nothing answers at"));

  ASSERT_TRUE(LocalSocket::listen(path)) << "closed at once, as by a crash";
  ASSERT_TRUE(std::filesystem::exists(path));
  remote = RemoteControl::listen(path, thread).value();
  expect_ticking();
  const std::string notes = folder.write("notes", "mine");
  EXPECT_TRUE(RemoteControl::listen(notes, thread).error().message.contains("is not a socket"));
  EXPECT_EQ(test::bytes_of(notes), "mine");
}

TEST_F(Remote, SlowDeafAndVanishedClientsHoldUpNobody) {
  const LocalSocket slow = client_saying(R"({"do": "data", "name": "n", )");
  const std::string large =
      Message::command("data").add("name", "large").add("value", std::string(4 << 20, 'x')).json();
  const LocalSocket deaf = client_saying(large + '\n');
  client_saying("{\"do\": \"status\"}\n{\"do\": ");
  client_saying(large + '\n');
  expect_ticking();
  std::string_view rest = "\"value\": \"a\"}\r\n\n# A comment\nnonsense\n{\"do\": \"data\", \"name\": \"n\"}\n";
  ASSERT_TRUE(slow.send(rest));
  const std::string replies = lines_from(slow, 3);
  EXPECT_TRUE(replies.starts_with(R"({"ok": true)") && replies.contains("\n{\"ok\": false") &&
              replies.ends_with("\"value\": \"a\"}\n"))
      << replies;
  EXPECT_GT(lines_from(deaf, 1).size(), 4 << 20);
}

TEST_F(Remote, ALineOf100MbIsRefusedAndTheNextIsAnswered) {
  std::jthread other([&] {
    for (int i = 0; i < 5; ++i) expect_ticking();
  });
  const std::string replies = lines_from(client_saying(std::string(100 << 20, '[') + "\n{\"do\": \"hash\"}\n"),
                                         2);  // NOLINT(bugprone-string-constructor)
  EXPECT_TRUE(replies.starts_with(R"({"ok": false, "error": "the line is longer)") && replies.contains(R"("hash")"))
      << replies;
}

}  // namespace
}  // namespace talus
