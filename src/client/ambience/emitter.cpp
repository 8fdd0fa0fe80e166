#include "client/ambience/emitter.hpp"

#include <algorithm>
#include <cmath>

namespace talus {
namespace {

constexpr float ample_budget = 6000;
constexpr float largest_burst = 16;  // Metres. One that is larger looks no larger.

// For each m² that burns, in a second.
constexpr float flame_rate = 10;
constexpr float smoke_rate = 1.5F;
constexpr float spark_rate = 1.2F;
constexpr float flame_life = 0.7F;
constexpr float smoke_life = 7;

constexpr float spraying_speed = 1.6F;  // m/s.

constexpr Vec3 spark_color(7, 2.2F, 0.3F);
constexpr Vec3 spray_color(0.85F, 0.9F, 0.94F);

Vec3 upwards(float speed) { return {0, speed, 0}; }

Vec3 dust_of(const Vec3& color) { return glm::mix(color, Vec3(0.46F, 0.4F, 0.32F), 0.7F); }

}  // namespace

Emitter::Emitter(Motes& motes, Surroundings& world, Random& random, std::size_t budget)
    : motes_(motes),
      world_(world),
      random_(random),
      budget_(static_cast<float>(budget)),
      plenty_(std::min(std::sqrt(budget_ / ample_budget), 1.0F)) {}

void Emitter::emit(const Mote& common, const Scatter& scatter) {
  constexpr int tries = 6;
  for (auto left = static_cast<int>(scatter.count + random_.unit()); left > 0; --left) {
    Mote mote = common;
    Vec3 way(0);
    int tried = 0;
    do {
      way = random_in_ball(random_);
      mote.at = common.at + DVec3(way * scatter.room);
    } while (world_.is_solid_at(mote.at) && ++tried < tries);
    if (tried == tries) continue;
    mote.velocity += way * scatter.speed;
    mote.radius *= random_.between(0.65F, 1.3F);
    mote.life *= random_.between(0.65F, 1.3F);
    mote.color *= random_.between(0.85F, 1.1F);
    mote.seed = random_.unit();
    motes_.add(mote);
  }
}

// Or a row of charges would hide what it brings down.
float Emitter::room_for(Mote::Kind kind, const Burst& burst) const {
  constexpr float least_size = 0.5F;  // Metres. Smaller bursts are many, and hide nothing.
  constexpr float crowd = 7;
  if (burst.size < least_size) return 1;
  const auto near = std::ranges::count_if(motes_.all(), [&](const Mote& mote) {
    const Vec3 away = mote.at - burst.at;
    return mote.kind == kind && glm::dot(away, away) < 2 * burst.size * burst.size;
  });
  return crowd / (crowd + static_cast<float>(near * near) / (4 * crowd));
}

void Emitter::explode(const Burst& burst) {
  using enum Mote::Kind;
  const float radius = burst.size / 2;
  const float pace = std::sqrt(radius);
  emit({fireball, burst.at, upwards(2.5F * pace), Vec3(1.3F), 0.42F * radius, 1, 0.35F + 0.2F * pace},
       {22 * plenty_, 0.45F * radius, 4.5F * radius});
  emit({smoke, burst.at, upwards(1.5F * pace), Vec3(0.09F, 0.085F, 0.08F), 0.24F * radius, 0.9F, 2.2F + pace},
       {20 * plenty_ * room_for(smoke, burst), 0.7F * radius, 1.2F * radius});
  emit({spark, burst.at, upwards(5 * pace), spark_color, 0.017F, 1, 0.9F},
       {80 * pace * plenty_, 0.4F * radius, 13 * pace});
}

void Emitter::crumble(const Burst& burst) {
  using enum Mote::Kind;
  const Vec3 color = color_of(burst.material);
  const float size = burst.size;
  const float speed = std::min(burst.speed, 8.0F);
  emit({dust, burst.at, upwards(0.3F * speed), dust_of(color), 0.1F + 0.27F * size, 0.55F, 1 + 1.9F * std::sqrt(size)},
       {(2 + 7 * size) * plenty_ * room_for(dust, burst), 0.6F * size + 0.05F, speed * std::min(size, 1.0F)});
  const float grit = burst.kind == Burst::Kind::impact ? 5 : 16;
  emit({chip, burst.at, upwards(0.7F * speed), color, 0.02F + 0.008F * size, 1, 1.4F},
       {(2 + grit * size) * plenty_, 0.5F * size + 0.05F, speed});
}

void Emitter::splash(const Burst& burst) {
  using enum Mote::Kind;
  const float size = std::min(burst.size, 4.0F);
  const float speed = std::min(burst.speed, 9.0F);
  const float murk = 1 / (1 + 3 * world_.palette().materials()[burst.material].clarity);
  const Vec3 color = glm::mix(spray_color, 2.0F * color_of(burst.material), std::min(1.5F * murk, 1.0F));
  const DVec3 at = burst.at + DVec3(0, 0.1, 0);
  emit({drop, at, upwards(0.8F + 0.4F * speed), color, 0.018F + 0.012F * size, 0.9F, 1.6F},
       {16 * size * speed * plenty_, 0.6F * size, 0.45F * speed});
  emit({mist, at, upwards(0.35F * speed), color, 0.07F + 0.1F * size, 0.55F, 0.65F},
       {2.5F * size * speed * plenty_, 0.6F * size, 0.45F * speed});
}

void Emitter::burst(const Burst& burst) {
  Burst shown = burst;
  shown.size = std::min(burst.size, largest_burst);
  switch (burst.kind) {
    case Burst::Kind::explosion:
      return explode(shown);
    case Burst::Kind::crumbling:
    case Burst::Kind::impact:
      return crumble(shown);
    case Burst::Kind::splash:
      return splash(shown);
    case Burst::Kind::steam:
      return emit({Mote::Kind::smoke, burst.at + DVec3(0, 0.2, 0), upwards(0.8F), spray_color,
                   0.15F + 0.2F * shown.size, 0.5F, 2.2F},
                  {(0.3F + 4 * shown.size) * plenty_, shown.size + 0.2F, 0.5F});
  }
}

void Emitter::burn(std::span<const Flame> flames, float seconds) {
  using enum Mote::Kind;
  float area = 0;
  for (const Flame& each : flames) area += each.area;
  // The share of a kind that its part of the budget allows.
  const auto share = [&](float part, float alive) { return std::min(part * budget_ / (alive * area), 1.0F); };
  const float flame_share = share(0.4F, flame_rate * flame_life);
  const float smoke_share = share(0.2F, smoke_rate * smoke_life);
  const float spark_share = share(0.06F, spark_rate * 2);
  // A great fire has taller flames and blacker smoke than a small one.
  const float fury = std::min(area / 12, 1.0F);
  const float flame_radius = (0.14F + 0.2F * fury) * std::min(1 / std::sqrt(flame_share), 2.0F);
  const float smoke_radius = (0.14F + 0.18F * fury) * std::min(1 / std::sqrt(smoke_share), 2.0F);
  const float least_area = 0.5F / static_cast<float>(flames.size());  // So that even one ember shows.
  for (const Flame& each : flames) {
    const float dose = std::max(each.area, least_area) * seconds;
    const float room = std::max(0.45F * std::sqrt(each.area), 1.1F * static_cast<float>(world_.voxel_size()));
    const Vec3 soot(glm::mix(0.28F, 0.085F, fury) * random_.between(0.6F, 1.5F));
    emit({flame, each.at, upwards(0.4F + fury), Vec3(1), flame_radius, 1, flame_life},
         {flame_rate * flame_share * dose, room, 0.2F});
    emit({smoke, each.at, upwards(1), soot, smoke_radius, 0.7F, smoke_life},
         {smoke_rate * smoke_share * dose, room, 0.3F});
    emit({spark, each.at, upwards(2.5F), spark_color, 0.014F, 1, 2}, {spark_rate * spark_share * dose, room, 1.5F});
  }
}

void Emitter::spray(std::span<const Current> currents, float seconds) {
  using enum Mote::Kind;
  const auto side = static_cast<float>(Current::spacing * world_.voxel_size());
  const auto excess = [&](const Current& current) {
    return std::max(glm::length(current.velocity) - spraying_speed, 0.0F);
  };
  float total = 0;
  for (const Current& current : currents) total += excess(current);
  if (total == 0) return;
  const float rate = std::min(8 * side * side, 0.3F * budget_ / total) * seconds;
  for (const Current& current : currents) {
    const float dose = excess(current) * rate;
    if (dose == 0) continue;
    const Vec3 velocity(current.velocity.x, 1.6F, current.velocity.y);
    emit({drop, current.at + DVec3(0, 0.1, 0), velocity, spray_color, 0.022F, 0.9F, 0.9F}, {dose, side / 2, 1.3F});
    emit({mist, current.at + DVec3(0, 0.1, 0), velocity * 0.7F, spray_color, 0.2F, 0.3F, 0.7F},
         {0.2F * dose, side / 2, 0.6F});
  }
}

}  // namespace talus
