#include "physics/dynamics/body.hpp"

#include <glm/matrix.hpp>

#include "talus/physics/states.hpp"

namespace talus {
namespace {

Vec3 limited(const Vec3& vector, float limit) {
  return glm::dot(vector, vector) > limit * limit ? glm::normalize(vector) * limit : vector;
}

}  // namespace

DBox Body::bounds_of(const Box& box, double voxel_size) const {
  const auto size = static_cast<float>(voxel_size);
  const Mat3& basis = frame.basis;
  const DVec3 centre = frame.centre + DVec3(basis * (box.centre * size - frame.grid_centre));
  const DVec3 half(Mat3(glm::abs(basis[0]), glm::abs(basis[1]), glm::abs(basis[2])) * (box.half * size));
  return {centre - half, centre + half};
}

void Body::set_motion(const Vec3& velocity, const Vec3& spin) {
  frame.velocity = limited(velocity, max_body_speed);
  frame.spin = limited(spin, max_body_spin);
}

void Body::reshape(const World& world) {
  shape.update(*volume->chunks, world.palette(), world.voxel_size());
  const MassProperties& properties = shape.mass();
  const DVec3 centre = volume->pose.to_world(properties.centre);
  frame.velocity = velocity_at(centre);
  frame.centre = centre;
  frame.grid_centre = Vec3(properties.centre);
  rotation = volume->pose.rotation;
  frame.basis = glm::mat3_cast(rotation);
  const auto size = static_cast<float>(world.voxel_size());
  const Box& bounds = shape.collider().tree().root().box;
  frame.radius = glm::length(glm::abs(bounds.centre * size - frame.grid_centre) + bounds.half * size);
  mass = solver_mass = static_cast<float>(properties.mass);
  inverse_inertia = Mat3(glm::inverse(properties.inertia));

  // Contact points are measured from the centre, which has moved.
  ground.reach = 0;
  ground.contact.state = {};
  for (const Neighbour& neighbour : neighbours) neighbour.contact->state = {};
}

void Body::advance(const Vec3& translation, const Vec3& turn) {
  frame.centre += DVec3(translation);
  // Series for the half angle's cosine and sinc: a library's would differ between platforms.
  const float half_squared = glm::dot(turn, turn) / 4;
  const float cosine = 1 - half_squared * (1.0F / 2 - half_squared / 24);
  const float sinc = 1 - half_squared * (1.0F / 6 - half_squared / 120);
  rotation = glm::normalize(Quat(cosine, turn * (sinc / 2)) * rotation);
  frame.basis = glm::mat3_cast(rotation);

  previous = volume->pose;
  volume->pose.rotation = rotation;
  volume->pose.position = frame.centre - volume->pose.basis() * shape.mass().centre;
}

}  // namespace talus
