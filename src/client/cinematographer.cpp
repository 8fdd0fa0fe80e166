#include "talus/client/cinematographer.hpp"

#include "client/view/studio.hpp"

namespace talus {

Result<std::unique_ptr<Cinematographer>> Cinematographer::open(JobSystem& jobs, IVec2 size, int samples) {
  TALUS_ASSERT(std::min(size.x, size.y) >= 1 && std::max(size.x, size.y) <= max_picture_side);
  Result<std::unique_ptr<gpu::Device>> device = gpu::Device::open();
  TALUS_TRY(device);
  // In software, each further sample would add minutes to a film.
  if (samples == 0 && (*device)->software()) samples = 1;
  return std::unique_ptr<Cinematographer>(
      new Cinematographer(std::make_unique<Studio>(std::move(*device), jobs), size, samples));
}

Cinematographer::Cinematographer(std::unique_ptr<Studio> studio, IVec2 size, int samples)
    : studio_(std::move(studio)), size_(size), samples_(samples) {}

Cinematographer::~Cinematographer() = default;

void Cinematographer::follow(const Snapshot& world, double fraction, std::span<const Events> events) {
  fraction_ = fraction;
  studio_->follow(world, fraction, events);
}

Result<Image> Cinematographer::draw(const std::shared_ptr<const Snapshot>& world) {
  return studio_->take(world, {size_}, {}, Studio::FilmFrame{fraction_, samples_}).transform([](Picture picture) {
    return std::move(picture.image);
  });
}

}  // namespace talus
