#include "talus/host/remote.hpp"

#include <atomic>
#include <cstdio>
#include <mutex>
#include <thread>

#include "host/local_socket.hpp"
#include "talus/host/host_thread.hpp"

namespace talus {
namespace {

// Where the host's thread leaves replies. It may outlive the server.
struct Mailbox {
  void ring() const {
    std::string_view byte = "!";
    bell.first.send(byte);
  }

  std::pair<LocalSocket, LocalSocket> bell;
  std::mutex mutex;
  std::map<std::uint64_t, std::string> replies;  // By client.
};

// It is read only while it has nothing running and nothing unsent, so a client that does not listen holds little.
struct RemoteClient {
  bool is_idle() const { return !is_running && unsent.empty(); }

  // The next command, if a whole one has come. A line that is too long is answered here.
  std::optional<std::string> take_line() {
    while (is_idle()) {
      const std::size_t end = has_ended && !unread.empty() ? std::min(unread.find('\n', searched), unread.size())
                                                           : unread.find('\n', searched);
      is_overlong |= std::min(end, unread.size()) > RemoteControl::max_line_bytes;
      if (end == std::string::npos) {
        if (is_overlong) unread = std::string(1, ' ');
        searched = unread.size();
        return std::nullopt;
      }
      std::string line = unread.substr(0, end);
      unread.erase(0, end + 1);
      searched = 0;
      const std::size_t first = line.find_first_not_of(" \t\r");
      if (std::exchange(is_overlong, false)) {
        unsent = Reply::failure(
                     {format_text("the line is longer than the limit of {} bytes", RemoteControl::max_line_bytes)})
                     .json +
                 '\n';
      } else if (first != std::string::npos && line[first] != '#') {
        return line;
      }
    }
    return std::nullopt;
  }

  // False if it is gone.
  bool flush() {
    std::string_view rest = std::string_view(unsent).substr(sent);
    if (!rest.empty() && !socket.send(rest)) return false;
    sent = rest.empty() ? 0 : unsent.size() - rest.size();
    if (rest.empty()) unsent.clear();
    return true;
  }

  LocalSocket socket;
  std::string unread;
  std::size_t searched = 0;  // Bytes of that with no line break.
  std::string unsent;
  std::size_t sent = 0;  // Bytes of that.
  bool is_overlong = false;
  bool is_running = false;
  bool has_ended = false;
};

}  // namespace

struct RemoteControl::State {
  void run() {
    while (!stopping) {
      wait();
      std::string rung;
      mailbox->bell.second.receive(rung);
      while (clients.size() < max_clients) {
        std::optional<LocalSocket> socket = listener.accept();
        if (!socket) break;
        clients.emplace(++last_id, RemoteClient{std::move(*socket)});
      }
      deliver();
      for (auto client = clients.begin(); client != clients.end();)
        client = serve(client->first, client->second) ? std::next(client) : clients.erase(client);
    }
  }

  void wait() const {
    std::vector<LocalSocket::Wish> wishes{{&mailbox->bell.second}};
    if (clients.size() < max_clients) wishes.push_back({&listener});
    for (const auto& [id, client] : clients) {
      if (!client.is_running) wishes.push_back({&client.socket, !client.unsent.empty()});
    }
    LocalSocket::wait(wishes);
  }

  void deliver() {
    const std::scoped_lock lock(mailbox->mutex);
    for (auto& [id, reply] : std::exchange(mailbox->replies, {})) {
      RemoteClient& client = clients.at(id);
      client.unsent = std::move(reply);
      client.is_running = false;
    }
  }

  // False when the client is finished with.
  bool serve(std::uint64_t id, RemoteClient& client) {
    if (!client.flush()) return false;
    std::optional<std::string> line = client.take_line();
    if (!line && client.is_idle()) {
      client.has_ended = client.has_ended || !client.socket.receive(client.unread);
      line = client.take_line();
    }
    if (!line) return !client.has_ended || !client.is_idle();
    client.is_running = true;
    host.post_line(std::move(*line), [id, box = mailbox](const Reply& reply) {
      const std::scoped_lock lock(box->mutex);
      box->replies[id] = reply.json + '\n';
      box->ring();
    });
    return true;
  }

  std::string path;
  HostThread& host;
  LocalSocket listener;
  std::shared_ptr<Mailbox> mailbox;
  std::map<std::uint64_t, RemoteClient> clients;
  std::uint64_t last_id = 0;
  std::atomic<bool> stopping = false;
  std::thread thread;
};

Result<std::unique_ptr<RemoteControl>> RemoteControl::listen(const std::string& path, HostThread& host) {
  auto bell = LocalSocket::pair();
  TALUS_TRY(bell);
  auto listener = LocalSocket::listen(path);
  TALUS_TRY(listener);
  return std::unique_ptr<RemoteControl>(new RemoteControl(
      std::make_unique<State>(path, host, std::move(*listener), std::make_shared<Mailbox>(std::move(*bell)))));
}

RemoteControl::RemoteControl(std::unique_ptr<State> state) : state_(std::move(state)) {
  state_->thread = std::thread([server = state_.get()] { server->run(); });
}

RemoteControl::~RemoteControl() {
  state_->stopping = true;
  state_->mailbox->ring();
  state_->thread.join();
  std::remove(state_->path.c_str());
}

Result<std::string> ask_remote(const std::string& path, std::string_view line) {
  const auto socket = LocalSocket::connect(path);
  TALUS_TRY(socket);
  const std::string request = std::string(line) + '\n';
  for (std::string_view rest = request; !rest.empty();) {
    if (!socket->send(rest)) return fail("{} closed before the command was sent", path);
  }
  std::string reply;
  while (!reply.ends_with('\n')) {
    if (!socket->receive(reply)) return fail("{} closed with no reply", path);
  }
  reply.pop_back();
  return reply;
}

}  // namespace talus
