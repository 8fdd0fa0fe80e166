// Stands in for libsm64. Its Mario is a box that walks, jumps and pounds on the floors that it is given.
#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <map>
#include <numbers>
#include <vector>

#include "sm64_interface.hpp"
#include "talus/core/math.hpp"

namespace {

using namespace talus;

constexpr std::uint32_t idle = 0x0C400201;
constexpr std::uint32_t jumping = 0x03000880;
constexpr float no_floor = -110'000;

struct Object {
  std::vector<sm64::Surface> surfaces;
  sm64::Transform transform;
};

// Global, as the real one's is.
std::vector<sm64::Surface> fixed_surfaces;
std::map<std::uint32_t, Object> objects;
std::uint32_t last_object = 0;
std::uint32_t platform = 0;
Vec3 feet{0};
float rise = 0;
int jumps = 0;
std::uint32_t action = idle;
int audio_frames = 0;

Vec3 placed(const std::array<std::int32_t, 3>& vertex, const sm64::Transform& by) {
  Vec3 point(vertex[0], vertex[1], vertex[2]);
  for (const int axis : {2, 0, 1}) point = glm::angleAxis(glm::radians(-by.degrees[axis]), Mat3(1)[axis]) * point;
  return point + Vec3(by.position[0], by.position[1], by.position[2]);
}

float floor_under(const Vec3& point) {
  float highest = no_floor;
  const auto search = [&](std::uint32_t id, const Object& object) {
    for (const sm64::Surface& surface : object.surfaces) {
      std::array<Vec3, 3> at{};
      for (int i = 0; i < 3; ++i) at[i] = placed(surface.vertices[i], object.transform);
      const Vec3 normal = glm::cross(at[1] - at[0], at[2] - at[1]);
      bool inside = normal.y > 0.01F * glm::length(normal);
      for (int i = 0; i < 3; ++i) inside = inside && glm::cross(at[(i + 1) % 3] - at[i], point - at[i]).y >= 0;
      const float height = inside ? point.y + glm::dot(at[0] - point, normal) / normal.y : no_floor;
      if (height <= highest || height > point.y + 78) continue;
      highest = height;
      platform = id;
    }
  };
  search(0, {fixed_surfaces});
  for (const auto& [id, object] : objects) search(id, object);
  return highest;
}

void draw_box(sm64::Geometry& geometry) {
  geometry.triangles = 12;
  for (int vertex = 0; vertex < 36; ++vertex) {
    const int axis = vertex / 12;
    Vec3 corner(0);
    corner[axis] = static_cast<float>(vertex / 6 % 2);
    corner[(axis + 1) % 3] = static_cast<float>(0x16 >> vertex % 6 & 1);
    corner[(axis + 2) % 3] = static_cast<float>(0x34 >> vertex % 6 & 1);
    for (int i = 0; i < 3; ++i) {
      geometry.positions[3 * vertex + i] = feet[i] + (i == 1 ? 160 * corner[i] : 70 * corner[i] - 35);
      geometry.normals[3 * vertex + i] = i == axis ? 2 * corner[i] - 1 : 0;
      geometry.colors[3 * vertex + i] = i == 2 ? 0.9F : 0.3F;
      if (i < 2) geometry.uvs[2 * vertex + i] = corner[(axis + 1 + i) % 3] / (i == 0 ? 11 : 1);
    }
  }
}

}  // namespace

extern "C" {

void sm64_global_init(const char* /*rom*/, std::uint8_t* texture) {
  for (int i = 0; i < 4 * sm64::texture_width * sm64::texture_height; ++i) texture[i] = i / 4 % 32 < 8 ? 255 : 0;
}
void sm64_global_terminate() {
  if (!objects.empty()) std::abort();
}
void sm64_audio_init(const char* /*rom*/) {}
void sm64_static_surfaces_load(const sm64::Surface* surfaces, std::uint32_t count) {
  fixed_surfaces.assign(surfaces, surfaces + count);
}
std::uint32_t sm64_surface_object_create(const sm64::SurfaceObject* object) {
  objects[++last_object] = {{object->surfaces, object->surfaces + object->count}, object->transform};
  return last_object;
}
void sm64_surface_object_move(std::uint32_t id, const sm64::Transform* to) {
  Object& object = objects.at(id);
  if (id == platform && std::abs(to->position[1] - object.transform.position[1]) < 500)
    feet += placed({}, *to) - placed({}, object.transform);
  object.transform = *to;
}
void sm64_surface_object_delete(std::uint32_t id) {
  // The real one would go on to use freed memory.
  if (id == platform || objects.erase(id) == 0) std::abort();
}
std::int32_t sm64_mario_create(float x, float y, float z) { return floor_under(feet = {x, y, z}) > no_floor ? 0 : -1; }
void sm64_mario_delete(std::int32_t /*id*/) { platform = jumps = 0; }
void sm64_set_mario_position(std::int32_t /*id*/, float x, float y, float z) { feet = {x, y, z}; }
void sm64_set_mario_health(std::int32_t /*id*/, std::uint16_t /*health*/) {}

void sm64_mario_tick(std::int32_t /*id*/, const sm64::Inputs* inputs, sm64::MarioState* state,
                     sm64::Geometry* geometry) {
  const Vec3 ahead(inputs->camera_look[0], 0, inputs->camera_look[1]);
  feet += 32.0F * (glm::cross(ahead, Vec3(0, 1, 0)) * inputs->stick[0] - ahead * inputs->stick[1]);
  if (inputs->a != 0 && action == idle) {
    action = ++jumps % 3 == 0 ? sm64::triple_jumping : jumping;
    rise = 42;
  } else if (inputs->z != 0 && action != idle) {
    action = sm64::pounding;
    rise = -50;
  }
  rise = std::max(rise - 4, -75.0F);
  const float floor = floor_under(feet);
  feet.y += rise;
  if (feet.y <= floor) {
    feet.y = floor;
    rise = 0;
    action = action == sm64::pounding ? sm64::pound_landing : idle;
  }
  *state = {.position = {feet.x, feet.y, feet.z}, .face_angle = std::atan2(ahead.x, ahead.z), .action = action};
  draw_box(*geometry);
}

// A tone of 1 kHz.
std::uint32_t sm64_audio_tick(std::uint32_t queued, std::uint32_t desired, std::int16_t* stereo) {
  const std::uint32_t block = queued < desired ? 544 : 528;
  for (std::size_t i = 0; i < 2 * block; ++i)
    stereo[2 * i] = stereo[2 * i + 1] =
        static_cast<std::int16_t>(8000 * std::sin(++audio_frames % 32 * std::numbers::pi / 16));
  return block;
}
}
