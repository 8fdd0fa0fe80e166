#include "gen/plan/population.hpp"

#include <algorithm>
#include <cmath>

#include "gen/plan/region_kinds.hpp"

namespace talus::gen {
namespace {

constexpr double max_ops_per_square_metre = 100;
constexpr double max_prop_tiles = 8;  // That a prop may reach from its own.
constexpr double cut_margin = 0.6;    // Metres that props keep from what is cut.
constexpr double max_footprint = 5;   // Metres.
constexpr double footing = 0.3;       // Metres under and over a prop that must be solid and air.
constexpr double obstacle_voxel = 0.1;

struct Attempt {
  DVec3 at;
  Random random;
  Vec3 normal{0, 1, 0};
};

// base^exponent for a base from 0 to 1, by roots, which have the same bits everywhere.
double power(double base, double exponent) {
  double result = 1;
  while (exponent >= 1) {
    result *= base;
    exponent -= 1;
  }
  for (int bit = 0; bit < 12 && exponent > 0; ++bit) {
    base = std::sqrt(base);
    exponent *= 2;
    if (exponent >= 1) result *= base;
    exponent -= std::floor(exponent);
  }
  return result;
}

// How far sideways a model reaches, of what is low enough to be in a walker's way.
double low_reach(const Model& model, double scale) {
  constexpr double headroom = 2;  // Metres.
  double reach = 0;
  for (const Op& op : model.ops) {
    const DBox box = op.bounds();
    if (op.sizes.contains(obstacle_voxel) && box.min.y * scale < headroom)
      reach = std::max({reach, -box.min.x, -box.min.z, box.max.x, box.max.z});
  }
  return reach * scale;
}

// The first, and how many.
std::pair<std::size_t, std::size_t> models_of_variant(const Population::Look& look, std::size_t variant) {
  const std::size_t first = look.starts.empty() ? 0 : look.starts[variant];
  return {first, (variant + 1 < look.starts.size() ? look.starts[variant + 1] : look.models.size()) - first};
}

// One tile's attempts, which each test thins out.
class Planting {
 public:
  Planting(const Population& population, PlanCell& cell, const LevelData& level)
      : rules_(population), cell_(cell), level_(level) {}

  PropTile plant() {
    scatter_attempts();
    const std::vector<float> odds = rules_.odds(points());
    keep([&](Attempt& attempt, std::size_t i) { return attempt.random.unit() < odds[i]; });
    rules_.on_floors ? find_floors() : find_ground();
    keep([&](const Attempt& attempt, std::size_t) { return is_within(attempt.normal.y, rules_.up); });
    if (attempts_.empty()) return {};
    if (!rules_.on_floors && !level_.is_only_ground) check_footing();
    avoid_obstacles();
    PropTile props;
    props.reserve(attempts_.size());
    for (Attempt& attempt : attempts_) {
      if (const std::optional<Prop> prop = dress(attempt)) props.push_back(*prop);
    }
    return props;
  }

 private:
  std::vector<DVec3> points() const {
    std::vector<DVec3> all(attempts_.size());
    std::ranges::transform(attempts_, all.begin(), &Attempt::at);
    return all;
  }

  template <class Test>
  void keep(Test test) {
    std::size_t kept = 0;
    for (std::size_t i = 0; i < attempts_.size(); ++i) {
      if (test(attempts_[i], i)) attempts_[kept++] = attempts_[i];
    }
    attempts_.erase(attempts_.begin() + static_cast<std::ptrdiff_t>(kept), attempts_.end());
  }

  void scatter_attempts() {
    const DVec3 corner(cell_.box.min.x, 0, cell_.box.min.z);
    const double edge = rules_.spec.grid.cell;
    double share = 1;
    if (const auto& patches = rules_.patches) {
      const DVec3 centre = corner + DVec3(edge, 0, edge) / 2.0;
      share = std::clamp((patches->noise({&centre, 1})[0] + 0.5) * patches->contrast + patches->bias, 0.0, 1.0);
    }
    const int side = rules_.even ? static_cast<int>(std::ceil(std::sqrt(rules_.per_tile))) : 1;
    const int count = rules_.even && rules_.per_tile > 0 ? side * side : rules_.per_tile;
    const DVec2 room = rules_.even ? DVec2(0.1, 0.9) : DVec2(0, 1);
    attempts_.reserve(count);
    for (int i = 0; i < count; ++i) {
      Random random(cell_.random.bits());
      if (random.unit() >= share * rules_.per_tile / count) continue;
      const DVec3 square(IVec3(i % side, 0, i / side % side));
      const DVec3 within{draw(random, room), 0, draw(random, room)};
      attempts_.push_back({corner + (square + within) * (edge / side), random});
    }
  }

  bool suits_altitude(Attempt& attempt) const {
    const double inside = std::min(attempt.at.y - rules_.altitude.x, rules_.altitude.y - attempt.at.y);
    return inside >= 0 && attempt.random.unit() * rules_.falloff <= inside;
  }

  void find_ground() {
    const std::vector<float> heights = level_.ground.heights(points());
    keep([&](Attempt& attempt, std::size_t i) {
      attempt.at.y = heights[i];
      return suits_altitude(attempt);
    });
    const std::vector<Vec3> normals = level_.ground.normals(points());
    for (std::size_t i = 0; i < normals.size(); ++i) attempts_[i].normal = normals[i];
  }

  void find_floors() {
    const auto steps = static_cast<int>((rules_.altitude.y - rules_.altitude.x) / rules_.floor_step);
    keep([&](Attempt& attempt, std::size_t) {
      std::vector<DVec3> column;
      for (int step = 0; step <= steps; ++step)
        column.emplace_back(attempt.at.x, rules_.altitude.x + step * rules_.floor_step, attempt.at.z);
      const std::vector<float> distances = level_.solid(column, rules_.detail);
      std::vector<int> floors;
      for (int step = 0; step < steps; ++step) {
        if (distances[step] < 0 && distances[step + 1] >= 0) floors.push_back(step);
      }
      if (floors.empty()) return false;
      const int step = floors[attempt.random.below(static_cast<int>(floors.size()))];
      attempt.at.y = column[step].y + rules_.floor_step * distances[step] / (distances[step] - distances[step + 1]);
      std::array<DVec3, 6> around{};
      for (int side = 0; side < 6; ++side) (around[side] = attempt.at)[side / 2] += side % 2 == 0 ? 0.1 : -0.1;
      const std::vector<float> near = level_.solid(around, rules_.detail);
      const Vec3 gradient(near[0] - near[1], near[2] - near[3], near[4] - near[5]);
      if (gradient.y <= 0) return false;
      attempt.normal = glm::normalize(gradient);
      return suits_altitude(attempt);
    });
  }

  // Other nodes may have cut the ground away, or built over it.
  void check_footing() {
    std::vector<DVec3> probes;
    for (const Attempt& attempt : attempts_)
      probes.insert(probes.end(), {attempt.at - DVec3(0, footing, 0), attempt.at + DVec3(0, footing, 0)});
    const std::vector<float> distances = level_.solid(probes, obstacle_voxel);
    keep([&](const Attempt&, std::size_t i) { return distances[2 * i] < 0 && distances[2 * i + 1] >= 0; });
  }

  void avoid_obstacles() {
    DBox area;
    for (const Attempt& attempt : attempts_)
      area = area.merged(DBox{attempt.at, attempt.at}.grown(rules_.obstacle_margin()));
    const std::vector<Ribbon> clearances =
        rules_.keeps_clear ? level_.emitters.clearances(area, &cell_) : std::vector<Ribbon>();
    std::vector<Ribbon> rivers;
    if (!rules_.on_floors && level_.emitters.has_rivers()) rivers = level_.emitters.ribbons(area, 0, &cell_);
    std::vector<Op> ops;
    level_.emitters.ops(area, obstacle_voxel, false, ops, &cell_);
    for (const auto& [model, transform, bounds] : level_.placements) {
      if (bounds.overlaps(area)) model->place(transform, area, obstacle_voxel, ops);
    }
    const double from_cuts = cut_margin + rules_.footprint;
    std::vector<DBox> near_ops(ops.size());
    std::ranges::transform(ops, near_ops.begin(), [&](const Op& op) { return op.bounds().grown(from_cuts); });

    keep([&](Attempt& attempt, std::size_t) {
      if (!is_clear_of(clearances, on_map(attempt.at))) return false;
      attempt.at.y = shaped_by_rivers(rivers, on_map(attempt.at), attempt.at.y);
      for (std::size_t i = 0; i < ops.size(); ++i) {
        if (!near_ops[i].contains(attempt.at) || ops[i].mode == OpMode::paint) continue;
        const bool cuts = ops[i].mode == OpMode::cut;
        if (ops[i].distance(attempt.at + DVec3(0, cuts ? 0 : footing, 0)) < (cuts ? from_cuts : 0)) return false;
      }
      return true;
    });
  }

  std::optional<Prop> dress(Attempt& attempt) const {
    Random& random = attempt.random;
    const auto weight = [&](const Population::Variant& variant) {
      return is_within(attempt.at.y, variant.altitude) ? variant.weight : 0;
    };
    double roll = 0;
    for (const Population::Variant& variant : rules_.variants) roll += weight(variant);
    roll *= random.unit();
    const auto chosen =
        std::ranges::find_if(rules_.variants, [&](const auto& variant) { return (roll -= weight(variant)) < 0; });
    if (chosen == rules_.variants.end()) return std::nullopt;

    const std::size_t variant = chosen - rules_.variants.begin();
    const auto [first, count] = models_of_variant(rules_.looks.front(), variant);
    Prop prop{.variant = static_cast<std::uint16_t>(variant),
              .model = static_cast<std::uint16_t>(first + random.below(static_cast<int>(count)))};
    Transform& pose = prop.transform;
    pose.scale = chosen->scale.x + (chosen->scale.y - chosen->scale.x) * power(random.unit(), rules_.scale_bias);
    pose.position = attempt.at - DVec3(0, rules_.sink + rules_.sink_scaled * pose.scale, 0);
    pose.yaw = Yaw::from_degrees(draw(random, {0, 360}));
    if (rules_.follows_normal) pose.lean = DVec2(attempt.normal.x, attempt.normal.z) / double{attempt.normal.y};
    if (rules_.tilt > 0) {
      const Yaw bearing = Yaw::from_degrees(draw(random, {0, 360}));
      pose.lean += DVec2(bearing.cos, bearing.sin) * Yaw::from_degrees(rules_.tilt * random.unit()).sin;
    }
    pose.lean = glm::clamp(pose.lean, -Population::max_lean, Population::max_lean);
    return prop;
  }

  const Population& rules_;
  PlanCell& cell_;
  const LevelData& level_;
  std::vector<Attempt> attempts_;
};

}  // namespace

PropTile Population::plant(PlanCell& cell, const LevelData& level) const {
  return Planting(*this, cell, level).plant();
}

const Model& Population::model_of(const Look& look, const Prop& prop) const {
  if (&look == &looks.front()) return *look.models[prop.model];
  const auto [first, count] = models_of_variant(look, prop.variant);
  return *look.models[first + prop.model % count];
}

DBox Population::extent() const {
  const DVec2 lean(follows_normal ? max_lean : std::min(max_lean, Yaw::from_degrees(tilt).sin));
  DBox box;
  for (const Look& look : looks) {
    for (const Model* model : look.is_solid ? std::span(look.models) : std::span<const Model* const>()) {
      for (const Variant& variant : variants) {
        for (const double scale : {variant.scale.x, variant.scale.y})
          box = box.merged(model->bounds({{0, -sink - sink_scaled * scale, 0}, {}, scale, lean}).grown(1e-3));
      }
    }
  }
  return box;
}

Result<> Population::add_look(Look look) {
  std::size_t ops = 0;
  for (const Model* model : look.is_solid ? std::span(look.models) : std::span<const Model*>())
    ops = std::max(ops, model->ops.size());
  const double tile = spec.grid.cell;
  if (const double density = static_cast<double>(ops) * per_tile / (tile * tile); density > max_ops_per_square_metre) {
    return fail(
        R"(the props of "{}" could take {:.0f} ops a square metre, more than the limit of {}; lower "per_tile")",
        spec.name, density, max_ops_per_square_metre);
  }
  looks.push_back(std::move(look));
  const double reach = extent().max.x;
  if (reach <= max_prop_tiles * tile) {
    for (const Model* model : looks.back().is_solid ? std::span(looks.back().models) : std::span<const Model*>()) {
      for (const Variant& variant : variants)
        footprint =
            std::min(max_footprint,
                     std::max({footprint, low_reach(*model, variant.scale.x), low_reach(*model, variant.scale.y)}));
    }
    return {};
  }
  looks.pop_back();
  return fail(R"(the props of "{}" could reach {:.3g} m, more than the limit of {} times its "tile_m")", spec.name,
              reach, max_prop_tiles);
}

}  // namespace talus::gen
