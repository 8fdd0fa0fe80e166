#include "cab.hpp"

#include "round.hpp"
#include "talus/host/cast.hpp"

namespace wrecker {

using namespace talus;

Cab::Cab(Client& client, std::string recording) : client_(client) {
  HostThread& host = client.host();
  actions_.define("forward", {Button::w, Button::up});
  actions_.define("back", {Button::s, Button::down});
  actions_.define("left", {Button::a, Button::left});
  actions_.define("right", {Button::d, Button::right});
  actions_.define("charge", {Button::space}, [&host] { host.post(Message::command("charge")); });
  actions_.define("upright", {Button::f}, [&host] { host.post(Message::command("drive").add("upright", true)); });
  actions_.define("quit", {Button::escape}, [this] { client_.quit(); });
  actions_.define("replay", {Button::p}, [this, &host, recording = std::move(recording)] {
    if (!std::exchange(replaying_, true)) host.post(Message::command("record").add("stop", true));
    host.post(Message::command("replay").add("file", recording).add("pause", false));
  });
}

void Cab::steer(bool running) {
  const Message drive = Message::command("drive")
                            .add("throttle", running ? actions_.axis("forward", "back") : 0)
                            .add("steer", actions_.axis("right", "left"))
                            .add("brake", !running);
  if (std::exchange(steered_, drive.json()) != drive.json()) client_.host().post(drive);
}

void Cab::chase(ClientFrame& frame) {
  const Snapshot& world = *frame.snapshot;
  frame.camera = world.camera;
  if (world.cast->vehicles.empty()) return;
  const BodySnapshot& truck = *find_body(world, world.cast->vehicles.front().body);
  const Pose pose = interpolated_pose(truck, frame.fraction);
  heading_ = glm::mix(heading_, Vec3(pose.basis()[2]), 1 - std::exp(-3 * frame.elapsed));
  frame.camera =
      camera_.follow(world, pose.to_world(truck.local_centre) + DVec3(0, 2, 0),
                     glm::normalize(Vec3(heading_.x, -0.25F, heading_.z)), 9, frame.elapsed, truck.volume.id);
}

void Cab::update(ClientFrame& frame) {
  const auto round = std::any_cast<Round>(frame.snapshot->game);
  if (!replaying_) steer(round.ticks_left > 0);
  chase(frame);
  for (const Error& error : client_.host().take_errors()) hud_.notify(error.message, frame.time);
  const HudContent content{
      .help = {{"WASD", "drive"}, {"Space", "drop a charge"}, {"F", "set upright"}, {"P", "end and replay"}},
      .prompt = round.fuse > 0          ? "Drive away!"
                : round.ticks_left == 0 ? "Time is up"
                                        : "",
      .badge = format_text("{}{} points   {} s   {} charges", replaying_ ? "Replay   " : "", round.score(),
                           (round.ticks_left + ticks_per_second - 1) / ticks_per_second, round.charges),
      .crosshair = false};
  frame.overlay.push_back(hud_.draw(content, frame.size, frame.time));
}

}  // namespace wrecker
