#include "elements/water/falls.hpp"

#include "elements/masks.hpp"

namespace talus {
namespace {

constexpr double terminal_fall_speed = 20;  // m/s.
constexpr double splashing_speed = 2.5;
constexpr double fall_scouring = 8;  // A fall wears its floor as a current this many times its speed would.

IVec3 lowest_cell(Pool pool, const Drop& drop) { return pool.cell(static_cast<int>(std::floor(drop.bottom))); }

// Calls `enter(step)` for each column that a drop drifts into in a turn. Where that returns false, there is a wall.
template <class Enter>
void drift(Drop& drop, const Enter& enter) {
  drop.offset += drop.drift * static_cast<float>(turn_seconds);
  while (std::max(std::abs(drop.offset.x), std::abs(drop.offset.y)) > 0.5F) {
    const int axis = std::abs(drop.offset.x) >= std::abs(drop.offset.y) ? 0 : 1;
    const bool forward = drop.offset[axis] > 0;
    if (enter(side_steps[forward ? axis : axis + 2])) {
      drop.offset[axis] -= forward ? 1 : -1;
    } else {
      drop.offset[axis] = drop.drift[axis] = 0;
    }
  }
}

// What enters a dry gap decides what fluid is there, and brings its share of silt.
void bring(Network& network, Pool from, Pool to, int levels, int from_levels) {
  if (to.level() + to.detail().airborne == levels && to.detail().fluid != from.detail().fluid) {
    network.set_fluid(to, from.detail().fluid);
    to.repaint();
  }
  if (from.silt() == 0) return;
  const float silt = from.silt() * static_cast<float>(levels) / static_cast<float>(from_levels);
  from.silt() -= silt;
  to.silt() += silt;
  to.sheet->cloudy = from.sheet->cloudy;
}

class Faller {
 public:
  Faller(ElementContext& context, Network& network)
      : context_(context),
        network_(network),
        size_(context.world.voxel_size()),
        gain_(static_cast<float>(context.gravity * turn_seconds / size_)),
        terminal_(static_cast<float>(terminal_fall_speed / size_)) {}

  void advance(Sheet& sheet) {
    splash_ = {};
    std::size_t kept = 0;
    for (Drop drop : sheet.drops) {
      Pool pool{&sheet, drop.slot};
      if (sheet.cover == ActiveArea::Cover::whole || context_.area.holds(lowest_cell(pool, drop))) {
        sheet.quiet = 0;
        move(pool, drop);
      }
      drop.slot = pool.slot;
      if (drop.levels == 0) continue;
      if (pool.sheet == &sheet) {
        sheet.drops[kept++] = drop;
      } else {
        emigrants_.emplace_back(pool.sheet, drop);
      }
    }
    sheet.drops.resize(kept);
    if (splash_.size > 0) context_.splashes.push_back(splash_);
  }

  void finish() {
    for (const auto& [sheet, drop] : emigrants_) sheet->drops.push_back(drop);
  }

 private:
  bool enter(Pool& pool, const Drop& drop, const IVec3& cell) {
    const Pool next = network_.find(cell);
    if (!next || !next.sheet->running() || next.limit() - next.level() < drop.levels) return false;
    next.add_airborne(drop.levels);
    bring(network_, pool, next, drop.levels, pool.level() + pool.detail().airborne);
    pool.add_airborne(-drop.levels);
    pool = next;
    return true;
  }

  // Drops that crowd into one column would stack up into a needle, so each gives way to the side that holds least.
  void give_way(Pool& pool, const Drop& drop) {
    const auto brim = [](Pool of) { return of.surface() + static_cast<double>(of.detail().airborne) / full_fill; };
    while (brim(pool) > drop.top) {
      const IVec3 cell = lowest_cell(pool, drop);
      std::optional<IVec3> roomiest;
      double lowest = brim(pool) - static_cast<double>(drop.levels) / full_fill;
      for (const IVec3& step : side_steps) {
        const Pool beside = network_.find(cell + step);
        if (!beside || brim(beside) >= lowest) continue;
        lowest = brim(beside);
        roomiest = cell + step;
      }
      if (!roomiest || !enter(pool, drop, *roomiest)) return;
    }
  }

  void move(Pool& pool, Drop& drop) {
    // The way of a new drop is not loaded yet, so what stops it may be no wall.
    const Vec2 launched = drop.bottom_speed == 0 ? drop.drift : Vec2(0);
    drift(drop, [&](const IVec3& step) { return enter(pool, drop, lowest_cell(pool, drop) + step); });
    if (launched != Vec2(0)) drop.drift = launched;
    give_way(pool, drop);
    drop.bottom_speed = std::min(drop.bottom_speed + gain_, terminal_);
    drop.top_speed = std::min(drop.top_speed + gain_, terminal_);
    drop.bottom -= drop.bottom_speed * turn_seconds;
    drop.top -= drop.top_speed * turn_seconds;
    const int floor = pool.detail().floor;
    if (drop.bottom < floor && floor == Gap::slab_floor(floor) && pool.level() == 0)
      enter(pool, drop, pool.cell(floor - 1));
    drop.top = std::min<double>(drop.top, pool.detail().ceiling);
    if (drop.bottom <= pool.surface()) land(pool, drop);
  }

  void land(Pool pool, Drop& drop) {
    const double surface = pool.surface();
    const double length = drop.top - drop.bottom;
    // The surface rises to meet the rest, so a solid block of fluid lands all at once.
    const double air_in_it = length - static_cast<double>(drop.levels) / full_fill;
    const double sunk = surface - drop.bottom;
    const int landed = sunk >= air_in_it ? drop.levels : static_cast<int>(drop.levels * sunk / air_in_it);
    drop.levels -= landed;
    pool.add_airborne(-landed);
    pool.level() += landed;
    drop.bottom = pool.surface();
    if (landed == 0) return;

    const double speed = drop.bottom_speed * size_;
    const float share = static_cast<float>(landed) / static_cast<float>(pool.level());
    for (int axis = 0; axis < 2; ++axis) {
      float& velocity = pool.sheet->pools.velocity[axis][pool.slot];
      velocity += share * (drop.drift[axis] * static_cast<float>(size_) / network_.law().metres_per_second - velocity);
    }
    if (speed < splashing_speed) return;
    // A pool that is deeper than the fall was high cushions it.
    if ((surface - pool.detail().floor) * size_ * 2 * context_.gravity < speed * speed)
      pool.detail().scour += static_cast<float>(fall_scouring * speed * turn_seconds);
    if (speed > splash_.speed) {
      splash_.at = DVec3(pool.cell(0).x + 0.5, surface, pool.cell(0).z + 0.5) * size_;
      splash_.speed = static_cast<float>(speed);
      splash_.material = context_.world.palette()[pool.detail().fluid].material;
    }
    const auto area = static_cast<float>(size_ * size_) * std::min(1.0F, static_cast<float>(landed) * one_level);
    splash_.size = std::sqrt(splash_.size * splash_.size + area);
  }

  ElementContext& context_;
  Network& network_;
  double size_;
  float gain_;
  float terminal_;
  Splash splash_;
  std::vector<std::pair<Sheet*, Drop>> emigrants_;
};

}  // namespace

void prepare_falls(const ElementContext& context, Network& network, std::span<Sheet* const> running, Survey& survey) {
  const double longest_fall = terminal_fall_speed * turn_seconds / context.world.voxel_size();
  for (Sheet* sheet : running) {
    // Loading a pool may add drops.
    for (std::size_t i = 0; i < sheet->drops.size(); ++i) {
      Drop drop = sheet->drops[i];
      Pool pool{sheet, drop.slot};
      const auto load = [&](const IVec3& cell) {
        if (survey.reader().blocked(cell)) return false;
        pool = network.load(cell, survey, pool);
        return true;
      };
      if (!context.area.holds(lowest_cell(pool, drop))) continue;
      drift(drop, [&](const IVec3& step) { return load(lowest_cell(pool, drop) + step); });
      const int floor = pool.detail().floor;
      if (floor == Gap::slab_floor(floor) && drop.bottom - longest_fall < floor) load(pool.cell(floor - 1));
    }
  }
}

void advance_falls(ElementContext& context, Network& network, std::span<Sheet* const> running) {
  Faller faller(context, network);
  for (Sheet* sheet : running) faller.advance(*sheet);
  faller.finish();
}

void launch_falls(const ElementContext& context, Network& network, std::span<const Spill> spills) {
  const double size = context.world.voxel_size();
  for (const auto& [from, to, side, levels] : spills) {
    const int sill = from.detail().floor;
    Random random = context.random_at(from.cell(sill), side);
    const Vec2 velocity = from.velocity() * network.law().metres_per_second / static_cast<float>(size);
    const Vec2 way(side_steps[side].x, side_steps[side].z);
    const double wet =
        std::clamp<double>(from.depth(), one_level, std::min(from.detail().ceiling, to.detail().ceiling) - sill);
    // A fast stream fills several columns in a turn. Each part starts as far back as it left late.
    const int parts = std::clamp(static_cast<int>(std::ceil(levels / (std::max(wet, 1.0) * full_fill))), 1, levels);
    for (int part = 0; part < parts; ++part) {
      const float lateness = (static_cast<float>(part) + random.unit()) / static_cast<float>(parts);
      const Vec2 drift = velocity * random.between(0.7F, 1);
      to.sheet->drops.push_back({.bottom = static_cast<double>(sill),
                                 .top = sill + wet,
                                 .top_speed = -static_cast<float>(context.gravity * turn_seconds / size),
                                 .drift = drift,
                                 .offset = way * -0.49F - drift * (lateness * static_cast<float>(turn_seconds)),
                                 .slot = to.slot,
                                 .levels = (levels + part) / parts});
    }
    bring(network, from, to, levels, from.level() + from.detail().airborne + levels);
  }
}

}  // namespace talus
