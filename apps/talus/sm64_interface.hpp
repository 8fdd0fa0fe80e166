// The part of libsm64's C interface that the bridge uses, as of its commit fd11813. It has no version to ask for, so a
// library with other layouts cannot be told from this one.
#pragma once

#include <array>
#include <cstdint>

namespace talus::sm64 {

inline constexpr int ticks_a_second = 30;
inline constexpr int texture_width = 704;
inline constexpr int texture_height = 64;
inline constexpr int max_triangles = 1024;
inline constexpr int audio_rate = 32'000;
inline constexpr int max_audio_frames = 2 * 544;  ///< In a tick.

inline constexpr std::uint32_t pound_landing = 0x0080023C;
inline constexpr std::uint32_t pounding = 0x008008A9;
inline constexpr std::uint32_t triple_jumping = 0x01000882;

struct Surface {
  std::int16_t type = 0;
  std::int16_t force = 0;
  std::uint16_t terrain = 0;
  std::array<std::array<std::int32_t, 3>, 3> vertices{};  ///< Anticlockwise from outside.
};

struct Inputs {
  std::array<float, 2> camera_look{};  ///< x and z.
  std::array<float, 2> stick{};        ///< Right and back.
  std::uint8_t a = 0;
  std::uint8_t b = 0;
  std::uint8_t z = 0;
};

struct Transform {
  std::array<float, 3> position{};
  std::array<float, 3> degrees{};  ///< Clockwise about x, y and z. It turns about z first, and about y last.
};

struct SurfaceObject {
  Transform transform;
  std::uint32_t count = 0;
  const Surface* surfaces = nullptr;
};

struct MarioState {
  std::array<float, 3> position{};
  std::array<float, 3> velocity{};
  float face_angle = 0;
  float forward_velocity = 0;
  std::int16_t health = 0;
  std::uint32_t action = 0;
  std::int32_t animation = 0;
  std::int16_t frame = 0;
  std::uint32_t flags = 0;
  std::uint32_t particle_flags = 0;
  std::int16_t invincible = 0;
};

struct Geometry {
  float* positions = nullptr;
  float* normals = nullptr;
  float* colors = nullptr;
  float* uvs = nullptr;
  std::uint16_t triangles = 0;
};

static_assert(sizeof(Surface) == 44 && sizeof(Inputs) == 20 && sizeof(Transform) == 24 && sizeof(MarioState) == 60);
static_assert(sizeof(void*) != 8 || (sizeof(SurfaceObject) == 40 && sizeof(Geometry) == 40));

/// Each is exported with "sm64_" before its name.
struct Functions {
  void (*global_init)(const char* rom, std::uint8_t* texture);
  void (*global_terminate)();
  void (*static_surfaces_load)(const Surface*, std::uint32_t);
  std::uint32_t (*surface_object_create)(const SurfaceObject*);
  void (*surface_object_move)(std::uint32_t, const Transform*);
  void (*surface_object_delete)(std::uint32_t);
  std::int32_t (*mario_create)(float, float, float);
  void (*mario_tick)(std::int32_t, const Inputs*, MarioState*, Geometry*);
  void (*mario_delete)(std::int32_t);
  void (*set_mario_position)(std::int32_t, float, float, float);
  void (*set_mario_health)(std::int32_t, std::uint16_t);
  void (*audio_init)(const char* rom);
  std::uint32_t (*audio_tick)(std::uint32_t queued, std::uint32_t desired, std::int16_t*);
};

}  // namespace talus::sm64
