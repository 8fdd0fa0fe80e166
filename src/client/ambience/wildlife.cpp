#include "client/ambience/wildlife.hpp"

#include <cmath>

#include "client/ambience/surroundings.hpp"

namespace talus {
namespace {

constexpr double dust_spacing = 0.8;  // Metres.
constexpr double dust_range = 6.5;
constexpr double firefly_spacing = 2.6;
constexpr double firefly_range = 24;
constexpr Vec3 firefly_color(9, 11, 1.6F);

// Within a metre of the origin, and never the same way twice.
DVec3 wandering(Random& luck, double seconds) {
  DVec3 offset;
  for (int axis = 0; axis < 3; ++axis) {
    const double phase = 100 * luck.unit();
    const double pace = luck.between(0.6F, 1.4F);
    offset[axis] = 0.6 * std::sin(pace * seconds + phase) + 0.4 * std::sin(2.3 * pace * seconds + 2 * phase);
  }
  return offset;
}

float fading(double distance, double range) {
  return static_cast<float>(glm::clamp(3 - 3 * distance / range, 0.0, 1.0));
}

void add_dust(Frame& frame) {
  const DVec3& eye = frame.camera.position;
  for_each_cell(voxels_touching(DBox{eye, eye}.grown(dust_range), dust_spacing), [&](const IVec3& cell) {
    const DVec3 home = (DVec3(cell) + 0.5) * dust_spacing;
    if (glm::dot(home - eye, DVec3(frame.camera.look)) < 0.3 * glm::distance(home, eye) - 1) return;
    Random luck(hash_cell(1, cell));
    const DVec3 at = home + 0.6 * wandering(luck, 0.12 * frame.ambience.time);
    const float opacity = fading(glm::distance(at, eye), dust_range) * luck.between(0.2F, 1);
    if (opacity > 0)
      frame.ambience.particles.push_back({at, Particle::Shape::mote, 0.0028F, Vec3(0), Vec3(0.5F), opacity});
  });
}

void add_fireflies(Surroundings& world, float night, Frame& frame) {
  const DVec3& eye = frame.camera.position;
  IBox homes = voxels_touching(DBox{eye, eye}.grown(firefly_range), firefly_spacing);
  homes.min.y = 0;
  homes.max.y = 1;
  for_each_cell(homes, [&](const IVec3& cell) {
    Random luck(hash_cell(2, cell));
    DVec3 home = (DVec3(cell) + DVec3(luck.unit(), 0, 0.5)) * firefly_spacing;
    home.y = eye.y + 2;
    const double blink = std::sin(luck.between(0.7F, 1.3F) * frame.ambience.time + 100 * luck.unit());
    const auto glow = static_cast<float>(glm::smoothstep(-0.2, 0.6, blink)) * night;
    if (glow <= 0 || glm::distance(home, eye) > firefly_range || glm::dot(home - eye, DVec3(frame.camera.look)) < -4)
      return;
    const auto ground = world.ground_under(home, 10);
    if (!ground || ground->second > home.y || world.palette()[ground->first].look.pattern != Pattern::turf) return;
    home.y = ground->second + luck.between(0.5F, 1.6F);
    const DVec3 at = home + DVec3(0.9, 0.3, 0.9) * wandering(luck, 0.35 * frame.ambience.time);
    if (world.is_wet_at(at)) return;
    frame.ambience.particles.push_back({at, Particle::Shape::spark, 0.013F, Vec3(0), firefly_color,
                                        glow * fading(glm::distance(at, eye), firefly_range)});
  });
}

}  // namespace

void add_wildlife(const Snapshot& world, Frame& frame) {
  if (frame.ambience.submersion) return;
  add_dust(frame);
  if (const float night = glm::smoothstep(0.02F, -0.1F, daylight_of(frame).sun.y); night > 0) {
    Surroundings surroundings(world);
    add_fireflies(surroundings, night, frame);
  }
}

}  // namespace talus
