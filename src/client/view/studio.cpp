#include "client/view/studio.hpp"
#include "talus/render/figures.hpp"

#include <algorithm>
#include <chrono>

#include "client/ambience/wildlife.hpp"
#include "client/view/view_settings.hpp"

namespace talus {

Studio::Studio(std::unique_ptr<gpu::Device> device, JobSystem& jobs, std::size_t pool_quads)
    : device_(std::move(device)), stages_(*device_, jobs, pool_quads) {}

void Studio::follow(const Snapshot& snapshot, double fraction, std::span<const Events> events) {
  const ViewPlan plan = plan_view(snapshot, device_->software(), Frame::Kind::still, IVec2(1));
  stages_.stage_of(snapshot).ambience.follow(snapshot, fraction, events, plan.ambience);
}

Result<Picture> Studio::take(const std::shared_ptr<const Snapshot>& snapshot, const PictureOptions& options,
                             const std::deque<Trail::Moment>& past, const std::optional<FilmFrame>& film) {
  const Frame::Kind kind = options.coverage ? Frame::Kind::coverage : Frame::Kind::still;
  ViewPlan plan = plan_view(*snapshot, device_->software(), kind, options.size);
  plan.frame.camera = snapshot->camera;
  plan.frame.figures = cast_.describe(*snapshot, film ? film->fraction : 1, snapshot->camera, options.figures.get());
  auto& [renderer, view, ambience] = stages_.enter(snapshot);

  Picture picture;
  // Detail all round, or shadows from outside the picture would change as the camera turns.
  if (film) plan.detail.still.reset();
  if (film && film->samples > 0) plan.samples = film->samples;
  const auto start = std::chrono::steady_clock::now();
  view.settle(snapshot, snapshot->camera, plan.detail);
  if (film) view.update(snapshot, snapshot->camera, film->fraction, plan.detail);
  stages_.look_beyond(plan);
  if (!options.coverage) {
    if (!film) ambience.catch_up(*snapshot, past, plan.ambience);
    plan.frame.ambience = ambience.describe(*snapshot, snapshot->camera.position, plan.ambience);
    if (plan.ambience.wildlife) add_wildlife(*snapshot, plan.frame);
    plan.frame.figures->add_to(plan.frame.ambience);
  } else {
    plan.frame.ambience.submersion = Surroundings(*snapshot).submersion_at(snapshot->camera.position);
  }
  picture.settle_ms = std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
  picture.pool_full = stages_.pool_full();

  const gpu::Texture target(*device_, options.size, gpu::Format::rgba8, gpu::Texture::attachment | gpu::Texture::copy);
  std::vector<double> frame_ms;
  for (plan.frame.sample = 0; plan.frame.sample < plan.samples; ++plan.frame.sample) {
    // On a GPU every sample is finished, which costs little and makes `gpu_ms` that of a whole frame.
    plan.frame.shown = !device_->software() || plan.frame.sample + 1 == plan.samples;
    TALUS_TRY(stages_.draw(plan.frame, target));
    device_->wait();
    stages_.poll();
    frame_ms.push_back(stages_.gpu_ms());
    for (const gpu::PassTime& pass : stages_.present().renderer->report().passes)
      picture.pass_ms[pass.name] += pass.ms / plan.samples;
  }
  std::ranges::sort(frame_ms);
  picture.gpu_ms = frame_ms[frame_ms.size() / 2];

  picture.image = {options.size, std::vector<std::uint8_t>(std::size_t{4} * options.size.x * options.size.y)};
  TALUS_TRY(target.read(picture.image.rgba));
  return picture;
}

}  // namespace talus
