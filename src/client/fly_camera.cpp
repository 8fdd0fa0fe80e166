#include "talus/client/fly_camera.hpp"

#include <cmath>

#include "talus/core/coordinates.hpp"

namespace talus {

void FlyCamera::change_speed(int steps) { set_speed(speed_ * std::exp2(steps / 2.0)); }

void FlyCamera::fly(FirstPersonCamera& camera, const Vec3& way, double seconds) const {
  const Viewpoint view = camera.view();
  const DVec3 direction(camera.right() * way.x + Vec3(0, way.y, 0) + view.look * way.z);
  const DVec3 step = direction * (speed_ * seconds / std::max(glm::length(direction), 1.0));
  camera.move_to(glm::clamp(view.position + step, -world_limit, world_limit));
}

}  // namespace talus
