#include "gen/plan/structure.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "gen/plan/region_kinds.hpp"

namespace talus::gen {
namespace {

constexpr double max_riser = 0.25;  // Metres, so that a player walks up a passage without jumping.
constexpr double max_link_boxes = 400;

// One position of a part.
struct Stop {
  DVec3 at{0};  // At first x and z from the site, with the descent as y; then the reference point in the world.
  Yaw tangent;
  double radius = 0;
  bool is_entrance = false;
  double floor = 0;   // Of its inside.
  double middle = 0;  // The height of its shape's centre.
};

class PartBuilder {
 public:
  PartBuilder(const Part& part, double size, Random& random) : part_(part), size_(size), random_(random) {}

  void build(const DVec3& site, const Ground* ground, std::vector<Op>& ops) {
    const Arrangement& arrangement = part_.arrangement;
    const int spread = std::max(1, arrangement.count.y - arrangement.count.x);
    count_ = std::max(1, arrangement.count.x + random_.below(spread));
    arrangement.type == Arrangement::Type::chain ? arrange_longest_chain() : arrange_round();
    seat(site, ground);
    std::vector<Op> hollows;
    for (Stop& stop : stops_) {
      if (!stop.is_entrance) place_shape(stop, ops, hollows);
    }
    ops.append_range(hollows);
    if (!part_.link) return;
    std::vector<Op> passages;
    for (std::size_t i = 0; i + 1 < stops_.size(); ++i) join(*part_.link, stops_[i], stops_[i + 1], ops, passages);
    ops.append_range(passages);
  }

 private:
  void arrange_round() {
    const bool is_ring = part_.arrangement.type == Arrangement::Type::ring;
    double radius = size_ * draw(random_, part_.arrangement.radius);
    double bearing = draw(random_, {0, 360});
    for (int i = 0; i < count_; ++i) {
      const Yaw out = Yaw::from_degrees(bearing);
      stops_.push_back({out.turn({radius, 0, 0}), Yaw::from_degrees(bearing + 90), radius});
      bearing = is_ring ? bearing + 360.0 / count_ : draw(random_, {0, 360});
      if (!is_ring) radius = size_ * draw(random_, part_.arrangement.radius);
    }
  }

  // Whether a new leg of a chain of rooms would pass through an earlier one, whose steps might then block it.
  bool meets_itself(const DVec3& from, const DVec3& to) const {
    if (!part_.link || !is_passage(*part_.link)) return false;
    const double apart = std::min(part_.shape.half[0].value_or(DVec2(0)).y + 2 * part_.link->half_width,
                                  0.45 * glm::length(on_map(to - from)));
    for (std::size_t i = 0; i + 1 < stops_.size(); ++i) {
      const Ribbon leg{stops_[i].at, stops_[i + 1].at};
      for (const double share : {0.5, 0.75, 1.0}) {
        if (leg.crossing(on_map(from + (to - from) * share)).outside < apart) return true;
      }
    }
    return false;
  }

  bool is_passage(const Link& link) const { return link.cut && (part_.cut || part_.hollow > 0); }

  // A walk may end in a corner before it has its count.
  void arrange_longest_chain() {
    constexpr int walks = 16;
    std::vector<Stop> longest;
    for (int walk = 0; walk < walks && std::ssize(longest) < count_ + (part_.arrangement.from_surface ? 1 : 0);
         ++walk) {
      stops_.clear();
      arrange_chain();
      if (stops_.size() > longest.size()) longest = stops_;
    }
    stops_ = longest;
  }

  void arrange_chain() {
    const Arrangement& chain = part_.arrangement;
    const double limit = size_ * chain.radius.y;
    const auto snapped = [&](double degrees) {
      return chain.orthogonal ? std::floor(degrees / 90 + 0.5) * 90 : degrees;
    };
    double heading = snapped(draw(random_, {0, 360}));
    stops_.push_back({.tangent = Yaw::from_degrees(heading), .radius = limit, .is_entrance = chain.from_surface});
    while (std::ssize(stops_) < count_ + (chain.from_surface ? 1 : 0)) {
      const DVec3 from = stops_.back().at;
      const double drop = draw(random_, chain.descend);
      double step = draw(random_, chain.step);
      // The way in has the whole depth of the first room to descend.
      if (stops_.back().is_entrance) step = std::min(limit, std::max(step, 1.4 * (drop - part_.y_offset.x) + 6));
      heading += snapped(draw(random_, {-chain.turn, chain.turn}));
      const auto ahead = [&] { return from + Yaw::from_degrees(heading).turn({step, -drop, 0}); };
      // At the limit, or where it would run into itself, it turns as little as will do, first towards the site.
      const double notch =
          (Yaw::from_degrees(heading).inverse().turn(from).z > 0 ? -1 : 1) * (chain.orthogonal ? 90 : 15);
      for (int tries = 1; glm::length(on_map(ahead())) > limit || meets_itself(from, ahead()); ++tries) {
        if (tries * std::abs(notch) > 360) return;
        heading += notch * (tries % 2 == 1 ? tries : -tries);
      }
      stops_.push_back({ahead(), Yaw::from_degrees(heading), limit});
    }
  }

  void seat(const DVec3& site, const Ground* ground) {
    std::vector<DVec3> points;
    points.reserve(stops_.size());
    for (const Stop& stop : stops_) points.push_back(site + stop.at);
    const std::vector<float> heights =
        ground != nullptr && part_.on_terrain ? ground->heights(points) : std::vector<float>();
    for (std::size_t i = 0; i < stops_.size(); ++i) {
      Stop& stop = stops_[i];
      const double offset = stop.is_entrance ? 0 : stop.at.y + draw(random_, part_.y_offset);
      stop.at = {points[i].x, (heights.empty() ? site.y : heights[i]) + offset, points[i].z};
      stop.floor = stop.middle = stop.at.y;
    }
  }

  void place_shape(Stop& stop, std::vector<Op>& ops, std::vector<Op>& hollows) {
    const PartShape& shape = part_.shape;
    DVec3 half(0);
    for (int axis = 0; axis < 3; ++axis) {
      const std::optional<DVec2>& range = shape.half[axis];
      half[axis] = range ? draw(random_, *range) : 0.95 * std::numbers::pi * stop.radius / count_;
    }
    if (shape.type == PartShape::Type::sphere) half.y = half.x;
    const Yaw yaw = part_.turn == Part::Turn::random    ? Yaw::from_degrees(draw(random_, {0, 360}))
                    : part_.turn == Part::Turn::tangent ? stop.tangent
                                                        : Yaw();
    const OpMode mode = part_.cut ? OpMode::cut : OpMode::add;
    const bool is_tree = shape.type == PartShape::Type::branches;
    const double rise = is_tree ? (half.y + shape.branching.crown.y) * (shape.branching.inverted ? -1 : 1) : half.y;
    stop.middle = stop.at.y + (part_.on_base ? rise : 0);
    stop.floor = stop.middle - rise + (part_.cut ? 0 : part_.hollow);
    if (random_.unit() < part_.skip) return;

    if (is_tree) {
      for (Op op : grow_branches(shape.branching, half.y, part_.material, random_)) {
        op.mode = mode;
        ops.push_back(op.transformed({{stop.at.x, stop.middle - rise, stop.at.z}, yaw}));
      }
      return;
    }
    const Op solid{.shape = static_cast<OpShape>(shape.type),
                   .mode = mode,
                   .material = part_.material,
                   .center = {stop.at.x, stop.middle, stop.at.z},
                   .half = half,
                   .radius = half.x,
                   .end_radius = half.x,
                   .yaw = yaw};
    ops.push_back(solid);
    if (part_.hollow <= 0 || part_.cut) return;
    for_each_wall(part_.hollow, [&](double wall, const VoxelSizes& sizes) {
      Op inside = solid;
      inside.mode = OpMode::cut;
      inside.sizes = sizes;
      inside.half -= wall;
      inside.radius = inside.end_radius = inside.half.x;
      if (solid.shape == OpShape::cylinder) {
        inside.half.y = half.y;
        inside.center.y += wall;
      }
      if (inside.half.x > 0 && inside.half.y > 0 && (solid.shape != OpShape::box || inside.half.z > 0))
        hollows.push_back(inside);
    });
  }

  // A passage between rooms runs from floor to floor, on steps where they differ. Other links join the centres.
  void join(const Link& link, const Stop& from, const Stop& to, std::vector<Op>& ops, std::vector<Op>& passages) const {
    const bool is_walked = is_passage(link);
    const double start = is_walked ? from.floor + link.half_height : from.middle;
    const double end = is_walked ? to.floor + link.half_height : to.middle;
    const DVec2 along = on_map(to.at - from.at);
    const double length = glm::length(along);
    // Boxes overlap, so each cuts back the step above it. A landing at the upper end makes up for that.
    const double landing = is_walked && length > 0 ? std::min(0.4, 2 * link.half_width / length) : 0;
    const double risers = is_walked ? std::abs(end - start) / max_riser / (1 - landing) : 0;
    const double needed = std::max(glm::length(DVec2(length, end - start)) / link.step, risers);
    const int steps = static_cast<int>(std::ceil(std::clamp(needed, 1.0, max_link_boxes)));
    const double lowest = std::min(from.floor, to.floor) - 0.5;
    for (int step = 0; step <= steps; ++step) {
      const double share = static_cast<double>(step) / steps;
      const double climbed = std::clamp((share - (start > end ? landing : 0)) / (1 - landing), 0.0, 1.0);
      Op box{.mode = link.cut ? OpMode::cut : OpMode::add,
             .material = link.material,
             .center = {from.at.x + along.x * share, start + (end - start) * climbed, from.at.z + along.y * share},
             .half = {link.half_width, link.half_height, link.half_width},
             .yaw = Yaw::towards(along)};
      passages.push_back(box);
      if (!is_walked || std::abs(end - start) <= max_riser) continue;
      const double tread = box.center.y - link.half_height;
      box.mode = OpMode::add;
      box.center.y = (tread + lowest) / 2;
      box.half.y = (tread - lowest) / 2;
      ops.push_back(box);
    }
  }

  const Part& part_;
  double size_;
  Random& random_;
  int count_ = 1;
  std::vector<Stop> stops_;
};

}  // namespace

void for_each_wall(double thickness, const std::function<void(double, const VoxelSizes&)>& visit) {
  visit(thickness, {.coarsest = thickness});
  for (const double voxel : {0.5, 1.0, max_voxel_size}) {
    if (voxel > thickness) visit(voxel, {std::max(thickness, voxel > 0.5 ? voxel / 2 : 0), voxel});
  }
}

std::size_t Structure::draw_variant(Random& random) const {
  double total = 0;
  for (const Variant& variant : variants) total += variant.weight;
  double roll = total * random.unit();
  for (std::size_t index = 0; index + 1 < variants.size(); ++index) {
    roll -= variants[index].weight;
    if (roll < 0) return index;
  }
  return variants.size() - 1;
}

std::vector<Op> Structure::build(std::size_t variant, const DVec3& site, Random& random, const Ground* ground) const {
  const double drawn_size = draw(random, size);
  std::vector<Op> ops;
  for (const Part& part : variants[variant].parts) PartBuilder(part, drawn_size, random).build(site, ground, ops);
  return ops;
}

}  // namespace talus::gen
