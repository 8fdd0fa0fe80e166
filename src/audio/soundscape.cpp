#include "talus/audio/soundscape.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>

#include "audio/footsteps.hpp"
#include "audio/recipes.hpp"
#include "audio/stages.hpp"
#include "talus/physics/events.hpp"

namespace talus {
namespace {

constexpr float faintest_heard = 0.002F;
// A collapse makes thousands of events a second, of which an ear tells apart only the loudest.
constexpr double sounds_a_second = 70;
constexpr double most_at_once = 8;
constexpr double patch_metres = 8;  // Flames or currents this close are one source.
constexpr std::size_t most_patches = 4;

// A sound that may be played. Its recipe is worked out only if it is.
struct Candidate {
  Cue cue;
  std::function<Sound(Random&)> make;
};

// The flames or the currents of one place.
struct Patch {
  DVec3 weighted_place{0};
  double weight = 0;
  double area = 0;  // m².

  void add(const DVec3& at, double more_weight, double more_area) {
    weighted_place += at * more_weight;
    weight += more_weight;
    area += more_area;
  }
  DVec3 place() const { return weighted_place / weight; }
};

using Patches = std::map<IVec3, Patch, CellOrder>;

// Loudness grows more slowly than in life, or a footstep and a blast could not share one pair of speakers.
float loudness_of(double amount, double at_one, double exponent) {
  return static_cast<float>(at_one * std::pow(amount, exponent));
}

void add_impacts(const Events& events, const MaterialTable& materials, std::vector<Candidate>& found) {
  for (const Impact& impact : events.impacts) {
    const Material& piece = materials[impact.materials[1]];
    const float mass = 2 * impact.energy / (impact.speed * impact.speed);
    const float size = std::cbrt(mass / std::max(piece.density, 1.0F));
    // A heavy thing that settles has much energy, and makes little noise.
    const float loudness = loudness_of(impact.energy, 0.045, 0.3) * std::min(impact.speed / 3, 1.0F);
    found.push_back({{impact.at, loudness}, [&piece, size, &struck = materials[impact.materials[0]]](Random& random) {
                       return impact_sound(timbre_of(piece), size, timbre_of(struck), random);
                     }});
  }
}

void add_breakages(const Events& events, const Snapshot& world, std::vector<Candidate>& found) {
  constexpr double least_groaning = 1;  // m³.
  const MaterialTable& materials = world.palette->materials();
  for (const Fracture& fracture : events.fractures) {
    if (fracture.cause == Cause::fire || fracture.cause == Cause::erosion) continue;
    found.push_back({{fracture.at, loudness_of(fracture.size, 0.9, 0.22)}, [&](Random& random) {
                       return breaking_sound(timbre_of(materials[fracture.material]),
                                             static_cast<float>(std::cbrt(fracture.size)), random);
                     }});
  }
  for (const Split& split : events.splits) {
    if (split.parent != terrain_id || split.size < least_groaning) continue;
    const auto body =
        std::ranges::lower_bound(world.bodies, split.body, {}, [](const BodySnapshot& one) { return one.volume.id; });
    if (body == world.bodies.end() || body->volume.id != split.body) continue;
    found.push_back({{body->volume.pose.to_world(body->local_centre), loudness_of(split.size, 0.4, 0.22), 0.1F},
                     [&](Random& random) {
                       return groan_sound(timbre_of(materials[split.material]),
                                          static_cast<float>(std::cbrt(split.size)), random);
                     }});
  }
}

void add_blasts_and_water(const Events& events, std::vector<Candidate>& found) {
  for (const Explosion& blast : events.explosions) {
    found.push_back({{blast.at, loudness_of(blast.radius, 2.6, 0.7) * loudness_of(blast.power / 40, 1, 0.3)},
                     [&](Random& random) { return blast_sound(static_cast<float>(blast.radius), random); }});
  }
  for (const Splash& splash : events.splashes) {
    found.push_back({{splash.at, loudness_of(splash.size * splash.speed, 0.2, 0.6)},
                     [&](Random& random) { return splash_sound(splash.size, random); }});
  }
  for (const Quench& quench : events.quenches)
    found.push_back({{quench.at, loudness_of(quench.size, 0.35, 0.2)}, hiss_sound});
}

std::vector<Candidate> fires_of(const Snapshot& world) {
  Patches patches;
  for (const Flame& flame : world.activity.flames)
    patches[voxel_at(flame.at, patch_metres)].add(flame.at, flame.area, flame.area);
  std::vector<Candidate> found;
  for (const auto& [cell, patch] : patches) {
    found.push_back({{patch.place(), loudness_of(patch.area, 0.2, 0.3)},
                     std::bind_front(fire_sound, static_cast<float>(patch.area))});
  }
  return found;
}

// The power that a current loses goes with the cube of its speed.
std::vector<Candidate> currents_of(const Snapshot& world) {
  const double area = std::pow(Current::spacing * world.voxel_size, 2);
  Patches patches;
  for (const Current& current : world.activity.currents)
    patches[voxel_at(current.at, patch_metres)].add(current.at, area * std::pow(glm::length(current.velocity), 3),
                                                    area);
  std::vector<Candidate> found;
  for (const auto& [cell, patch] : patches) {
    found.push_back({{patch.place(), loudness_of(patch.weight, 0.07, 0.33)},
                     std::bind_front(current_sound, static_cast<float>(std::cbrt(patch.weight / patch.area)))});
  }
  return found;
}

}  // namespace

struct Soundscape::State {
  explicit State(Mixer& output) : mixer(output) {}

  float strength_of(const Candidate& candidate) const {
    const float strength = candidate.cue.loudness * gain_over(glm::distance(*candidate.cue.at, ears));
    return std::isfinite(strength) ? strength : 0;
  }

  void play(const Candidate& candidate, double delay) {
    Sound sound = candidate.make(random);
    sound.slow_down(static_cast<float>(slowness));
    Cue cue = candidate.cue;
    cue.delay = static_cast<float>((cue.delay + delay) * slowness);
    mixer.play(std::move(sound), cue);
  }

  void sort_by_strength(std::vector<Candidate>& candidates) const {
    std::erase_if(candidates, [&](const Candidate& candidate) { return strength_of(candidate) < faintest_heard; });
    std::ranges::stable_sort(candidates, std::greater(), [&](const Candidate& one) { return strength_of(one); });
  }

  void hear(const Snapshot& world, const Events& events, double delay) {
    constexpr float masker_kept = 0.93F;  // In a tick.
    allowance = std::min(allowance + sounds_a_second * tick_seconds, most_at_once);
    masker *= masker_kept;
    std::vector<Candidate> found;
    add_impacts(events, world.palette->materials(), found);
    add_breakages(events, world, found);
    add_blasts_and_water(events, found);
    sort_by_strength(found);
    for (const Candidate& candidate : found) {
      // What stands out from all that was lately played is never left out.
      if (allowance < 1 && strength_of(candidate) <= masker) break;
      allowance = std::max(allowance - 1, 0.0);
      masker = std::max(masker, strength_of(candidate));
      play(candidate, delay + random.unit() * tick_seconds);
    }
  }

  void hear_activity(const Snapshot& world, double seconds) {
    next_stretch -= seconds;
    if (next_stretch > 0) return;
    // The next call is likely to be as long in coming as this one was.
    const int stretches = static_cast<int>(std::ceil(std::min(seconds, 1.0) / stretch_seconds));
    next_stretch = std::max(next_stretch + stretch_seconds, 0.0);
    for (std::vector<Candidate> found : {fires_of(world), currents_of(world)}) {
      sort_by_strength(found);
      for (const Candidate& candidate : std::span(found).first(std::min(found.size(), most_patches))) {
        for (int i = 0; i < stretches; ++i)
          play(candidate, (static_cast<float>(i) + random.unit() / 2) * stretch_seconds);
      }
    }
  }

  void hear_player(const Snapshot& world, double seconds) {
    constexpr float step_loudness = 0.2F;
    const std::optional<Footsteps::Step> step = footsteps.follow(world, seconds);
    if (!step || !world.player) return;
    play({{world.player->position, step_loudness * step->force}, std::bind_front(step_sound, *step->ground)}, 0);
  }

  Mixer& mixer;
  Random random{0};
  Footsteps footsteps;
  DVec3 ears{0};
  double slowness = 1;
  std::optional<std::uint64_t> tick;
  double allowance = most_at_once;
  float masker = 0;
  double next_stretch = 0;  // Seconds until it is due.
};

Soundscape::Soundscape(Mixer& mixer) : state_(std::make_unique<State>(mixer)) {}

Soundscape::~Soundscape() = default;

void Soundscape::follow(const Snapshot& world, std::span<const Events> events, const Viewpoint& camera,
                        double slowness) {
  State& state = *state_;
  state.ears = camera.position;
  state.slowness = slowness;
  // The chunk is asked for only where it is sure to exist, since making one could hold up a frame.
  const IVec3 head = chunk_of(voxel_at(camera.position, world.voxel_size));
  const bool known =
      world.edited->find(head) != nullptr ||
      (world.player && glm::distance(world.player->position, camera.position) < 2 && !world.player->flying);
  state.mixer.listen({camera, known && material_in(world, camera.position, false).fluid});

  // The ticks of a slow frame keep their spacing, and so are heard that much later.
  for (std::size_t i = 0; i < events.size(); ++i) state.hear(world, events[i], static_cast<double>(i) * tick_seconds);
  const std::uint64_t before = state.tick.value_or(world.tick);
  state.tick = world.tick;
  if (world.tick <= before) return;
  const double seconds = static_cast<double>(world.tick - before) * tick_seconds;
  state.hear_activity(world, seconds);
  state.hear_player(world, seconds);
}

}  // namespace talus
