#include "physics/dynamics/body.hpp"

#include <glm/matrix.hpp>

#include "physics/vectors.hpp"

namespace talus {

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
  shape.update(volume->chunks, world.palette(), world.voxel_size());
  const MassProperties& properties = shape.mass();
  const DVec3 centre = volume->pose.to_world(properties.centre);
  frame.velocity = frame.velocity_at(centre);
  frame.centre = centre;
  local_centre = properties.centre;
  frame.grid_centre = Vec3(properties.centre);
  rotation = volume->pose.rotation;
  frame.basis = glm::mat3_cast(rotation);
  const auto size = static_cast<float>(world.voxel_size());
  const Box& bounds = frame.bounds = shape.collider().tree().root().box;
  frame.is_box = !shape.collider().has_seams();
  frame.radius = glm::length(glm::abs(bounds.centre * size - frame.grid_centre) + bounds.half * size);
  mass = solver_mass = static_cast<float>(properties.mass);
  inverse_inertia = Mat3(glm::inverse(properties.inertia));

  // Contact points are measured from the centre, which has moved.
  ground.reach = 0;
  ground.contact.state.forget();
  for (const Neighbour& neighbour : neighbours) neighbour.contact->state.forget();
}

void Body::advance(const Vec3& translation, const Vec3& turn) {
  frame.centre += DVec3(translation);
  rotation = turned_by(rotation, turn);
  frame.basis = glm::mat3_cast(rotation);

  previous = volume->pose;
  volume->pose.rotation = rotation;
  volume->pose.position = frame.centre - volume->pose.basis() * local_centre;
}

DBox Body::swept(float ticks) const {
  const Vec3 flight = frame.velocity * (ticks * static_cast<float>(tick_seconds));
  return {frame.centre + DVec3(reach.min + glm::min(flight, 0.0F)),
          frame.centre + DVec3(reach.max + glm::max(flight, 0.0F))};
}

void Body::update_reach(double voxel_size) {
  const DBox now = bounds(voxel_size).moved(-frame.centre);
  const float swing = glm::length(frame.spin) * static_cast<float>(tick_seconds) * frame.radius;
  reach = {glm::max(Vec3(now.min) - swing, -frame.radius), glm::min(Vec3(now.max) + swing, frame.radius)};
  reach = reach.grown(contact_distance / 2);
}

void Body::visit(StateVisitor& visitor) {
  visitor(frame.centre, frame.velocity, frame.spin, previous.position, previous.rotation, asleep, force, torque);
  visitor(traits.tag, traits.layers, traits.collides_with, traits.kinematic, traits.unbreakable);
  visitor.expect(max_component(glm::abs(frame.centre)) < 2 * world_limit &&
                     glm::length(frame.velocity) < 2 * max_body_speed && glm::length(frame.spin) < 2 * max_body_spin,
                 "a body is out of bounds or too fast");
  visitor.cache()(reach, loose_bounds, home, solver_mass, burden, bears_load);
  visitor.expect(max_component(glm::abs(DVec3(home))) < 2e8, "a body's home is out of bounds");
  rest.visit(visitor.cache());
}

Quat turned_by(const Quat& rotation, const Vec3& turn) {
  // Series for the half angle's cosine and sinc: a library's would differ between platforms.
  const float half_squared = glm::dot(turn, turn) / 4;
  const float cosine = 1 - half_squared * (1.0F / 2 - half_squared / 24);
  const float sinc = 1 - half_squared * (1.0F / 6 - half_squared / 120);
  return glm::normalize(Quat(cosine, turn * (sinc / 2)) * rotation);
}

}  // namespace talus
