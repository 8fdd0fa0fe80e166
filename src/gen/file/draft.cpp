#include "gen/file/draft.hpp"

#include <algorithm>
#include <cmath>

#include "gen/point/tape_column.hpp"
#include "gen/point/wgsl.hpp"

namespace talus::gen {
namespace {

constexpr float coarse_voxel = 4;   // Metres.
constexpr float max_ground = 1e5F;  // Metres. Beyond it, binary32 heights are too coarse for the smallest voxels.
constexpr std::size_t max_waters = 64;
constexpr float turf_depth = 0.3F;  // Metres of ground that take a road's paint, or the colour of their slope.

constexpr std::array running_members{
    &RunningValues::height,        &RunningValues::warp_x,  &RunningValues::warp_z,
    &RunningValues::alpha,         &RunningValues::beta,    &RunningValues::distance,
    &RunningValues::material,      &RunningValues::storey,  &RunningValues::shaft_x,
    &RunningValues::storey_offset, &RunningValues::shaft_z, &RunningValues::shaft_radius,
    &RunningValues::shaft_distance};

Real gate_condition(const Gate& gate, const Point& point) {
  if (!gate.edges) return 1;
  std::array<float, 4> edges = *gate.edges;
  for (float& edge : edges) edge = std::floor(std::clamp(edge, 0.0F, 1.0F) * 255 + 0.5F) / 255;
  if (edges == std::array<float, 4>{}) return 1;
  return both(within(point.alpha, edges[0], edges[1]), within(point.beta, edges[2], edges[3]));
}

Real size_condition(const WiredNode& node, const Point& point) {
  if (!std::ranges::contains(node.kind->fields, "lod", &Field::name)) return 1;
  const std::string& lod = node.value["lod"].text();
  if (lod == "all" || (lod == "auto" && node.kind->name == "box")) return 1;
  const Real fine = less(point.voxel_size(), coarse_voxel);
  return lod == "coarse" ? opposite(fine) : fine;
}

}  // namespace

std::function<void(const Value&, Region&)> drafted(void (*build)(const Value&, Draft&)) {
  return [build](const Value& node, Region& region) { build(node, dynamic_cast<Draft&>(region)); };
}

FluidEntries read_fluid(const Value& name, Palette& palette) {
  FluidEntries entries{};
  const Result<Voxel> fluid = palette.plain(name.text());
  if (!fluid || !palette.material(*fluid).fluid) {
    name.refuse(fluid ? format_text("{} is not a fluid", in_quotes(name.text())) : fluid.error().message);
    return entries;
  }
  for (std::uint8_t lack = 0; lack < Condition::full_fill; ++lack) {
    const std::optional<Voxel> known = palette.find(*fluid, {.lack = lack});
    entries[lack] = known ? *known : palette.add_in_condition(*fluid, {.lack = lack}).value_or(*fluid);
  }
  return entries;
}

Draft::Draft(LevelData& level, std::uint64_t seed, Palette& colors, PrefabReader& prefab_reader)
    : data(level),
      palette(colors),
      prefabs(prefab_reader),
      seed_(seed),
      graph_(static_cast<std::uint32_t>(seed)),
      point_(graph_) {}

const std::any& Draft::wired(std::string_view port) const {
  const auto found = nodes_[current_].sources.find(port);
  TALUS_ASSERT(found != nodes_[current_].sources.end() && found->second.size() == 1);
  return outputs_[found->second[0]];
}

LayerSpec Draft::layer(const Grid& grid) const {
  const WiredNode& node = nodes_[current_];
  LayerSpec spec{.name = node.name.empty() ? format_text("{} {}", node.kind->name, current_ + 1) : node.name,
                 .grid = grid};
  Hasher hasher(seed_);
  hasher.text(spec.name);
  spec.seed = hasher.digest();
  return spec;
}

Real Draft::mask_weight() const {
  Real weight = 1;
  for (const Port& port : nodes_[current_].kind->inputs) {
    const auto wire = nodes_[current_].sources.find(port.name);
    if (port.type != "mask" || !port.optional || wire == nodes_[current_].sources.end()) continue;
    for (const int source : wire->second) {
      const Real mask = std::any_cast<Real>(outputs_[source]);
      weight = weight * (port.name == "except" ? 1 - mask : mask);
    }
  }
  return weight;
}

void Draft::run_point_node() {
  const WiredNode& node = nodes_[current_];
  const RunningValues before = point_;
  const Real in_gate = node.kind->output == "field" ? 1 : gate_condition(node.gate, point_);
  const Real condition = in_gate * size_condition(node, point_);
  point_.weight = mask_weight();
  point_.result = 0;
  graph_.guarded(condition, [&] { node.kind->point(node.value, point_); });
  for (const auto member : running_members) point_.*member = select(condition, point_.*member, before.*member);
  outputs_[current_] = point_.result = select(condition, point_.result, 0);
  applied_.push_back({&node, before, in_gate});

  for (const Real value : {point_.height, point_.warp_x, point_.warp_z, point_.alpha, point_.beta, point_.result}) {
    if (!graph_.is_flat(value)) node.value.refuse("a height, warp, axis, mask or field cannot depend on y or on slope");
  }
  if (node.kind->name == "height_surface") {
    data.has_ground = true;
    data.is_only_ground &= !node.gate.edges;
  } else if (!Graph::same(point_.distance, before.distance)) {
    data.is_only_ground = false;
  }
  if (Graph::same(point_.height, before.height)) return;
  const DBox world = DBox().grown(world_limit);
  const Range heights = range_in(graph_.extract({&point_.height, 1}), 0, world, 1);
  if (!(std::max(-heights.low, heights.high) <= max_ground))
    node.value.refuse(format_text("the ground could pass the limit of {} m above or below 0", max_ground));
  data.ground_range = heights;
}

void Draft::run(std::span<const WiredNode> nodes) {
  nodes_ = nodes;
  outputs_.resize(nodes.size());
  for (current_ = 0; current_ < nodes.size() && nodes[current_].value.ok(); ++current_) {
    if (nodes[current_].kind->point) run_point_node();
  }
  graph_.set_ground(point_.surface());
  data.ground = Ground(point_.sampler({&point_.height, 1}));
  data.solid = point_.sampler(std::array{point_.distance, point_.material});
  for (current_ = 0; current_ < nodes.size() && nodes[current_].value.ok(); ++current_) {
    if (!nodes[current_].kind->region) continue;
    point_.weight = mask_weight();
    nodes[current_].kind->region(nodes[current_].value, *this);
  }
}

void Draft::add_water(const Value& recipe, Real covers) {
  if (data.waters.size() == max_waters) return recipe.refuse(format_text("a level has at most {} lakes", max_waters));
  water_ = select(covers, static_cast<float>(data.waters.size()), water_);
  water_level_ = select(covers, recipe["level"].real(), water_level_);
  data.waters.push_back({recipe["level"].number(), read_fluid(recipe["fluid"], palette)});
}

void Draft::add_cover(Real share, int material, float from) {
  const Real wins = less(cover_[0], share);
  cover_ = {max(cover_[0], share), select(wins, static_cast<float>(material), cover_[1]),
            select(wins, from, cover_[2])};
}

Real Draft::voxel_index_of_point() {
  Real material = point_.material;
  Real buried = 0;
  if (data.has_ground) buried = less(point_.skin(turf_depth), point_.surface() - point_.coordinate(1));
  if (data.emitters.has_ribbons()) {
    const Real paint = graph_.input(Input::paint);
    const Real below_top = less(point_.coordinate(1), point_.surface());
    material = select(less(paint, 0), material, select(buried, material, select(below_top, paint, material)));
  }
  Real graded = 0;
  for (int id = 0; id < level_material_ids && data.has_ground; ++id) {
    if (data.appearance.recipes[id].type >= Recipe::Type::zoned)
      graded = graded + equal(material, static_cast<float>(id));
  }
  Real shift = 0;
  for (int grade = 0; grade < std::ssize(slope_grades); ++grade)
    shift = select(less(point_.up(), slope_grades[grade].below), static_cast<float>(grade_shift(grade)), shift);
  shift = select(buried, static_cast<float>(grade_shift(slope_grades.size() - 1)), shift);
  return select(less(point_.distance, 0), material + 1 + select(graded, shift, 0), 0);
}

void Draft::finish() {
  const Real surface = point_.surface();
  data.voxels = graph_.extract(std::array{voxel_index_of_point(), point_.distance, surface, water_});
  data.distance = graph_.extract({&point_.distance, 1});
  data.biome_weights = point_.sampler(biome_weights);
  data.shader = make_shader(
      graph_, {point_.distance, point_.material, surface, water_, water_level_, cover_[0], cover_[1], cover_[2]});
}

}  // namespace talus::gen
