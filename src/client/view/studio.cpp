#include "client/view/studio.hpp"

#include <algorithm>
#include <chrono>

#include "client/ambience/wildlife.hpp"
#include "client/view/view_settings.hpp"

namespace talus {

Studio::Studio(std::unique_ptr<gpu::Device> device, JobSystem& jobs, std::size_t pool_quads)
    : device_(std::move(device)), renderer_(*device_, pool_quads), view_(renderer_.meshes(), jobs) {}

void Studio::follow(const Snapshot& snapshot, double fraction, std::span<const Events> events) {
  const ViewPlan plan =
      plan_view(*snapshot.settings, snapshot.voxel_size, device_->software(), Frame::Kind::still, IVec2(1));
  ambience_.follow(snapshot, fraction, events, plan.ambience);
}

Result<Picture> Studio::take(const std::shared_ptr<const Snapshot>& snapshot, const PictureOptions& options,
                             const std::deque<Trail::Moment>& past, const std::optional<FilmFrame>& film) {
  const Frame::Kind kind = options.coverage ? Frame::Kind::coverage : Frame::Kind::still;
  ViewPlan plan = plan_view(*snapshot->settings, snapshot->voxel_size, device_->software(), kind, options.size);
  plan.frame.camera = snapshot->camera;
  show_level(*snapshot, plan.frame);

  Picture picture;
  // Detail all round, or shadows from outside the picture would change as the camera turns.
  if (film) plan.detail.still.reset();
  if (film && film->samples > 0) plan.samples = film->samples;
  const auto start = std::chrono::steady_clock::now();
  view_.settle(snapshot, snapshot->camera, plan.detail);
  if (film) view_.update(snapshot, snapshot->camera, film->fraction, plan.detail);
  if (!options.coverage) {
    if (!film) ambience_.catch_up(*snapshot, past, plan.ambience);
    plan.frame.ambience = ambience_.describe(*snapshot, snapshot->camera.position, plan.ambience);
    if (plan.ambience.wildlife) add_wildlife(*snapshot, plan.frame);
  } else {
    plan.frame.ambience.submersion = Surroundings(*snapshot).submersion_at(snapshot->camera.position);
  }
  picture.settle_ms = std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
  picture.pool_full = view_.pool_full();

  const gpu::Texture target(*device_, options.size, gpu::Format::rgba8, gpu::Texture::attachment | gpu::Texture::copy);
  std::vector<double> frame_ms;
  for (plan.frame.sample = 0; plan.frame.sample < plan.samples; ++plan.frame.sample) {
    // On a GPU every sample is finished, which costs little and makes `gpu_ms` that of a whole frame.
    plan.frame.shown = !device_->software() || plan.frame.sample + 1 == plan.samples;
    TALUS_TRY(renderer_.draw(plan.frame, target));
    device_->wait();
    renderer_.poll();
    frame_ms.push_back(renderer_.report().gpu_ms);
  }
  std::ranges::sort(frame_ms);
  picture.gpu_ms = frame_ms[frame_ms.size() / 2];

  picture.image = {options.size, std::vector<std::uint8_t>(std::size_t{4} * options.size.x * options.size.y)};
  TALUS_TRY(target.read(picture.image.rgba));
  return picture;
}

}  // namespace talus
