#include "physics/dynamics/load_scaling.hpp"

#include <algorithm>
#include <vector>

#include "physics/dynamics/solver.hpp"

namespace talus {
namespace {

constexpr float impulse_per_kilogram = 9.81F * substep_seconds;
constexpr float share_of_load = 0.5F;
constexpr float share_of_heaviest = 0.25F;
// Mass is given back over a few ticks, while the impulses that suited it die away.
constexpr float kept_each_tick = 0.7F;

struct Load {
  float total = 0;
  Vec3 net{0};
  float heaviest = 0;
};

}  // namespace

void scale_masses_to_loads(std::span<Body* const> awake, std::span<Contact* const> contacts) {
  std::vector<Load> loads(awake.size());
  for (const Contact* contact : contacts) {
    float total = 0;
    Vec3 net(0);
    for (const Manifold& manifold : contact->state.manifolds) {
      total += manifold.total_impulse();
      net += manifold.normal * manifold.total_impulse();
    }
    if (total == 0) continue;
    net = contact->frame_a().basis * net;
    Load& b = loads[contact->b->slot];
    b.total += total;
    b.net += net;
    if (contact->a == nullptr) continue;
    Load& a = loads[contact->a->slot];
    a = {a.total + total, a.net - net, std::max(a.heaviest, contact->b->solver_mass)};
    b.heaviest = std::max(b.heaviest, contact->a->solver_mass);
  }
  for (Body* body : awake) {
    const Load& load = loads[body->slot];
    const float carried = (load.total - glm::length(load.net)) / (2 * impulse_per_kilogram);
    const float wanted = std::min(carried * share_of_load, load.heaviest * share_of_heaviest);
    body->solver_mass = std::max({body->mass, wanted, body->solver_mass * kept_each_tick});
  }
}

}  // namespace talus
