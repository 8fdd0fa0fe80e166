#include "mario.hpp"

#include <algorithm>

namespace talus {
namespace {

constexpr double farthest_from_origin = 6000;  // Units: the original game's coordinates had 16 bits.
constexpr double most_ticks_a_frame = 8;
constexpr std::uint16_t full_health = 0x880;

double mass_of(const Snapshot& world, const Volume& volume) {
  double densities = 0;
  volume.chunks->for_each([&](const IVec3&, const ChunkRef& chunk) {
    for (std::size_t entry = 0; entry < chunk->entries().size(); ++entry)
      densities +=
          chunk->mask_of_entry(entry).count() * double{world.palette->material(chunk->entries()[entry]).density};
  });
  return densities * world.voxel_size * world.voxel_size * world.voxel_size;
}

}  // namespace

Mario::Mario(Sm64Library library, double scale) : library_(std::move(library)), space_{.scale = scale} {
  Image texture{{sm64::texture_width, sm64::texture_height}};
  texture.rgba.resize(4 * sm64::texture_width * sm64::texture_height);
  library_.call.global_init(library_.rom.data(), texture.rgba.data());
  library_.call.audio_init(library_.rom.data());
  for (std::size_t i = 0; i < texture.rgba.size(); ++i) {
    if (i % 4 < 3) texture.rgba[i] = texture.rgba[i] * texture.rgba[i | 3] / 255;
  }
  texture_ = std::make_shared<const Cutout>(texture);
}

Mario::~Mario() {
  leave();
  library_.call.global_terminate();
}

Result<> Mario::enter(const Snapshot& world, const DVec3& feet) {
  leave();
  space_.origin = glm::round(feet);
  surfaces_.follow(world, space_, feet);
  const Vec3 at = space_.to_units(feet);
  id_ = library_.call.mario_create(at.x, at.y + 1, at.z);
  before_ = now_ = {feet};
  if (present()) return {};
  surfaces_.clear();
  return fail("libsm64 cannot put Mario here");
}

void Mario::leave() {
  if (present()) library_.call.mario_delete(std::exchange(id_, -1));
  surfaces_.clear();
}

std::vector<Message> Mario::advance(const Snapshot& world, const Controls& controls, double seconds) {
  pressed_ = {{controls.look.x, controls.look.z},
              {controls.stick.x, -controls.stick.y},
              pressed_.a != 0 || controls.jump,
              pressed_.b != 0 || controls.attack,
              pressed_.z != 0 || controls.crouch};
  std::vector<Message> commands;
  fraction_ = std::min(fraction_ + seconds * sm64::ticks_a_second, most_ticks_a_frame);
  if (fraction_ < 1) return commands;
  for (; fraction_ >= 1; --fraction_) tick(world, controls, commands);
  pressed_ = {};
  // The player goes along, unseen, so that the world stays alive around him.
  commands.push_back(Message::command("player").add("at", now_.feet).add("fly", true));
  return commands;
}

void Mario::move_to(const DVec3& feet) {
  const Vec3 at = space_.to_units(now_.feet = feet);
  library_.call.set_mario_position(id_, at.x, at.y, at.z);
}

void Mario::tick(const Snapshot& world, const Controls& controls, std::vector<Message>& commands) {
  if (glm::length(space_.to_units(now_.feet)) > farthest_from_origin) {
    space_.origin = glm::round(now_.feet);
    move_to(now_.feet);
  }
  surfaces_.follow(world, space_, now_.feet);
  constexpr std::size_t most_vertices = 3 * sm64::max_triangles;
  std::vector<Vec3> positions(most_vertices);
  std::vector<Vec3> normals(most_vertices);
  std::vector<Vec3> colors(most_vertices);
  std::vector<Vec2> uvs(most_vertices);
  sm64::Geometry geometry{&positions[0].x, &normals[0].x, &colors[0].x, &uvs[0].x};
  sm64::MarioState state;
  library_.call.set_mario_health(id_, full_health);
  library_.call.mario_tick(id_, &pressed_, &state, &geometry);

  const Vec3 at(state.position[0], state.position[1], state.position[2]);
  before_ = std::exchange(now_, {space_.to_metres(at)});
  for (std::size_t i = 0; i < std::min(std::size_t{3} * geometry.triangles, most_vertices); ++i)
    now_.vertices.push_back({(positions[i] - at) / static_cast<float>(space_.scale), normals[i], colors[i], uvs[i]});

  std::array<std::int16_t, 2 * sm64::max_audio_frames> sound{};
  const std::size_t block = library_.call.audio_tick(voice_->queued(), 2 * sm64::max_audio_frames, sound.data());
  voice_->add(std::span(sound).first(std::min(4 * block, sound.size())));

  if (!std::exchange(was_attacking_, pressed_.b != 0) && was_attacking_) kick(world, state.face_angle, commands);
  if (state.action == sm64::pound_landing && action_ != state.action) {
    const char* effect = from_triple_jump_ ? "mound" : controls.blasts ? "blast" : "crater";
    commands.push_back(Message::command("pound").add("at", now_.feet).add("effect", effect));
    // Or the mound would bury him.
    if (from_triple_jump_) move_to(now_.feet + DVec3(0, std::max(1.5, 1.5 * world.voxel_size), 0));
  }
  action_ = state.action;
  from_triple_jump_ = action_ == sm64::triple_jumping || (from_triple_jump_ && action_ == sm64::pounding);
}

void Mario::kick(const Snapshot& world, float facing, std::vector<Message>& commands) const {
  constexpr double leg_length = 90;   // Units.
  constexpr double speed = 10;        // m/s.
  constexpr double strongest = 4000;  // N·s.
  const DVec3 ahead(std::sin(facing), 0, std::cos(facing));
  const DVec3 foot = now_.feet + (ahead + DVec3(0, 0.7, 0)) * (leg_length / space_.scale);
  for (const BodySnapshot& body : world.bodies) {
    const DVec3 local = body.volume.pose.to_local(foot);
    if (!in_metres(body.volume.bounds, world.voxel_size).grown(0.6 * leg_length / space_.scale).contains(local))
      continue;
    const DVec3 impulse =
        glm::normalize(ahead + DVec3(0, 0.6, 0)) * std::min(mass_of(world, body.volume) * speed, strongest);
    commands.push_back(Message::command("impulse").add("body", body.volume.id).add("impulse", impulse));
  }
}

DVec3 Mario::feet() const { return glm::mix(before_.feet, now_.feet, fraction_); }

Figures::Skin Mario::skin() const {
  Figures::Skin skin{feet(), now_.vertices, texture_};
  // His triangles change when a hand opens, and then do not correspond.
  for (std::size_t i = 0; i < skin.vertices.size() && before_.vertices.size() == skin.vertices.size(); ++i)
    skin.vertices[i].position =
        glm::mix(before_.vertices[i].position, skin.vertices[i].position, static_cast<float>(fraction_));
  return skin;
}

}  // namespace talus
