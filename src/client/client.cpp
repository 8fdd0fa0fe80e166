#include "talus/client/client.hpp"

#include <algorithm>
#include <thread>

#include "talus/client/pictures.hpp"

namespace talus {
namespace {

double seconds(std::chrono::duration<double> duration) { return duration.count(); }

}  // namespace

Result<std::unique_ptr<Client>> Client::open(Host& host, std::unique_ptr<Window> window) {
  auto display = Display::open(window->handles(), window->size(), host.jobs());
  TALUS_TRY(display);
  add_view_settings(host);
  return std::unique_ptr<Client>(new Client(host, std::move(window), std::move(*display)));
}

Client::Client(Host& host, std::unique_ptr<Window> window, std::unique_ptr<Display> display)
    : window_(std::move(window)),
      display_(std::move(display)),
      pool_full_(host.pool_full()),
      host_(host),
      size_(window_->size()) {}

// While the eye rests, a `camera` from elsewhere holds, as for a `shot`.
void Client::tell_camera(const ClientFrame& frame) {
  constexpr double least_move = 1e-3;  // Metres. An eye that eases never quite arrives.
  const bool is_same_world = std::exchange(told_world_, frame.snapshot->session.world) == frame.snapshot->session.world;
  if (is_same_world && told_.look == frame.camera.look &&
      glm::distance(told_.position, frame.camera.position) < least_move)
    return;
  told_ = frame.camera;
  host_.post(Message::command("camera").add("at", told_.position).add("look", told_.look));
}

Result<bool> Client::advance(std::span<Layer* const> layers) {
  dispatch_events(layers);
  if (std::exchange(wants_to_quit_, false)) quitting_ |= std::ranges::all_of(layers, &Layer::may_quit);
  if (const IVec2 size = window_->size(); size != size_) display_->resize(size_ = size);
  if (quitting_ || size_.x == 0 || size_.y == 0 || !display_->ready()) return false;

  host_.deliver_replies();
  ClientFrame frame = begin_frame();
  for (Layer* layer : layers) layer->update(frame);
  pool_full_ = frame.stats.pool_full;
  if (!frame.screenshot.empty()) display_->save_next_frame(frame.screenshot);
  tell_camera(frame);
  display_->show_figures(frame.figures);
  TALUS_TRY(display_->draw(frame.snapshot, frame.camera, frame.fraction, frame.events, frame.overlay));
  return true;
}

Result<> Client::run(std::span<Layer* const> layers) {
  while (!quitting_) {
    const Result<bool> drew = advance(layers);
    TALUS_TRY(drew);
    if (!*drew) std::this_thread::sleep_for(std::chrono::milliseconds(size_.x == 0 ? 50 : 1));
  }
  return {};
}

void Client::dispatch_events(std::span<Layer* const> layers) {
  while (const std::optional<InputEvent> event = window_->next_event()) {
    if (std::holds_alternative<CloseEvent>(*event)) quit();
    bindings_.notice(*event);
    for (auto layer = layers.rbegin(); layer != layers.rend() && !(*layer)->handle(*event);) ++layer;
  }
}

ClientFrame Client::begin_frame() {
  // Events name materials by ids, which mean nothing in another world.
  const std::uint64_t world = host_.latest().snapshot->session.world;
  std::vector<Events> events = host_.take_events();
  const HostThread::Latest latest = host_.latest();
  if (latest.snapshot->session.world != world) events.clear();
  const Clock::time_point now = Clock::now();
  const Viewpoint camera = latest.snapshot->camera;
  return {.snapshot = latest.snapshot,
          .fraction = latest.fraction_at(now),
          .time = seconds(now - opened_),
          .elapsed = seconds(now - std::exchange(last_frame_, now)),
          .size = size_,
          .density = window_->density(),
          .stats = display_->stats(),
          .events = std::move(events),
          .camera = camera};
}

}  // namespace talus
