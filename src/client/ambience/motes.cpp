#include "client/ambience/motes.hpp"

#include <algorithm>
#include <cmath>

namespace talus {
namespace {

enum class Contact { slides, bounces, ends };

struct Habit {
  Particle::Shape shape;
  Contact contact;
  float lift;      // m/s².
  float drag;      // 1/s, towards the air's velocity.
  float gusts;     // Random changes of velocity, m/s in a second.
  float swelling;  // Its last radius over its first.
  float exposure;  // Seconds of its motion that show as a streak.
};

// In the order of Mote::Kind.
constexpr std::array<Habit, 8> habits{{
    {Particle::Shape::puff, Contact::slides, 1.7F, 0.9F, 1.1F, 3.6F, 0},
    {Particle::Shape::puff, Contact::slides, -0.1F, 2.4F, 0.6F, 2.4F, 0},
    {Particle::Shape::puff, Contact::slides, -1.5F, 2, 0.5F, 2.2F, 0},
    {Particle::Shape::flame, Contact::slides, 3.2F, 2, 0.8F, 0.75F, 0},
    {Particle::Shape::flame, Contact::slides, 3, 5, 0, 1.7F, 0},
    {Particle::Shape::spark, Contact::bounces, 0.4F, 1.1F, 3.5F, 0.6F, 0.025F},
    {Particle::Shape::grain, Contact::bounces, -9.8F, 0.2F, 0, 1, 0},
    {Particle::Shape::grain, Contact::ends, -9.8F, 0.3F, 0, 0.7F, 0.008F},
}};

constexpr Vec3 breeze(0.7F, 0, -0.35F);  // m/s.
constexpr float sheltered_ageing = 0.35F;
constexpr float shelter_seconds = 2.5F;
constexpr float headroom = 0.3F;    // Metres that smoke keeps from a ceiling, so that it does not show above it.
constexpr double crowd_cell = 0.9;  // Metres.
constexpr float crowd_push = 1.1F;  // m/s² from each other puff in a cell,
constexpr int largest_crowd = 4;    // of up to this many.

const Habit& habit_of(const Mote& mote) { return habits[static_cast<std::size_t>(mote.kind)]; }

void move_along(Mote& mote, int axis, Surroundings& world, float seconds, Random& random) {
  const float distance = mote.velocity[axis] * seconds;
  const bool rises = mote.kind == Mote::Kind::smoke && axis == 1 && distance > 0;
  if (world.is_clear(mote.at, axis, distance + (rises ? headroom : 0))) {
    mote.at[axis] += distance;
    return;
  }
  const Contact contact = habit_of(mote).contact;
  if (rises) {
    // What lifted it carries it along the ceiling.
    const Vec3 way = random_in_ball(random) + mote.velocity * 0.5F;
    mote.velocity += Vec3(way.x, 0, way.z) * mote.velocity.y;
    mote.shelter = 1;
  }
  if (contact == Contact::bounces) mote.velocity *= 0.6F;
  if (contact == Contact::ends) mote.age = 1;
  mote.velocity[axis] *= contact == Contact::bounces ? -0.5F : 0;
}

void advance_mote(Mote& mote, Surroundings& world, float seconds, Random& random) {
  const Habit& habit = habit_of(mote);
  const Vec3 wind = breeze * (1 - mote.shelter);
  mote.velocity.y += habit.lift * seconds;
  mote.velocity = wind + (mote.velocity - wind) / (1 + habit.drag * seconds);
  if (habit.gusts > 0) mote.velocity += random_in_ball(random) * (habit.gusts * std::sqrt(seconds));
  for (const int axis : {1, 0, 2}) move_along(mote, axis, world, seconds, random);

  const float ageing = seconds / mote.life;
  mote.age += ageing * glm::mix(1.0F, sheltered_ageing, mote.shelter);
  mote.growth += ageing * std::max(1 - 1.5F * mote.shelter, 0.0F);
  mote.shelter = std::max(mote.shelter - seconds / shelter_seconds, 0.0F);
  const bool sinks = mote.velocity.y < 0 && habit.shape != Particle::Shape::puff;
  if (sinks && world.is_wet_at(mote.at)) mote.age = 1;
}

}  // namespace

Vec3 random_in_ball(Random& random) {
  for (;;) {
    const std::uint64_t bits = random.bits();
    const Vec3 point = Vec3(bits & 0xffff, bits >> 16 & 0xffff, bits >> 32 & 0xffff) / 32768.0F - 1.0F;
    if (glm::dot(point, point) <= 1) return point;
  }
}

// Each puff is pushed from the middle of those in its cell. The grid shifts in every step, so it leaves no pattern.
void Motes::spread_smoke(float seconds, Random& random) {
  struct Crowd {
    DVec3 sum{0};
    int count = 0;
  };
  const DVec3 shift = DVec3(random_in_ball(random)) * crowd_cell;
  std::unordered_map<IVec3, Crowd, CellHash> crowds;
  std::vector<std::pair<Mote*, const Crowd*>> members;
  for (Mote& mote : motes_) {
    if (mote.kind != Mote::Kind::smoke) continue;
    Crowd& crowd = crowds[voxel_at(mote.at + shift, crowd_cell)];
    crowd.sum += mote.at;
    ++crowd.count;
    members.emplace_back(&mote, &crowd);
  }
  for (const auto& [mote, crowd] : members) {
    const Vec3 away = mote->at - crowd->sum / static_cast<double>(crowd->count);
    const auto others = static_cast<float>(std::min(crowd->count - 1, largest_crowd));
    mote->velocity += away / (glm::length(away) + 0.05F) * (others * crowd_push * seconds);
  }
}

void Motes::advance(Surroundings& world, float seconds, Random& random) {
  spread_smoke(seconds, random);
  for (Mote& mote : motes_) advance_mote(mote, world, seconds, random);
  std::erase_if(motes_, [](const Mote& mote) { return mote.age >= 1; });
}

void Motes::limit(std::size_t count) {
  if (motes_.size() <= count) return;
  std::ranges::nth_element(motes_, motes_.begin() + static_cast<std::ptrdiff_t>(count), {}, &Mote::age);
  motes_.resize(count);
}

std::vector<Particle> Motes::particles() const {
  std::vector<Particle> particles;
  particles.reserve(motes_.size());
  for (const Mote& mote : motes_) {
    const Habit& habit = habit_of(mote);
    const float young = 1 - mote.growth;
    Particle particle{.at = mote.at,
                      .shape = habit.shape,
                      .radius = mote.radius * glm::mix(habit.swelling, 1.0F, young * young),
                      .streak = mote.velocity * habit.exposure,
                      .color = mote.color,
                      .opacity = mote.opacity * std::min(4 * (1 - mote.age), 1.0F),
                      .age = mote.age,
                      .seed = mote.seed};
    if (habit.shape == Particle::Shape::puff) {
      const float fade_in = mote.kind == Mote::Kind::smoke ? 0.9F : 0.08F;  // Seconds.
      particle.opacity = mote.opacity * std::min(mote.age * mote.life / fade_in, 1.0F) * (1 - mote.age);
    } else if (mote.kind == Mote::Kind::fireball) {
      particle.color *= glm::smoothstep(0.95F, 0.35F, mote.age);  // It goes out into soot.
    } else if (mote.kind == Mote::Kind::flame) {
      particle.streak = (Vec3(0, 1, 0) + 0.2F * glm::clamp(mote.velocity, -2.0F, 2.0F)) * particle.radius;
      particle.opacity *= std::min(0.3F + 6 * mote.age, 1.0F);
    }
    particles.push_back(particle);
  }
  return particles;
}

}  // namespace talus
