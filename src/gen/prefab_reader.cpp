#include "gen/prefab_reader.hpp"

#include <algorithm>

#include "gen/terrain.hpp"
#include "gen/trees.hpp"
#include "talus/core/files.hpp"

namespace talus::gen {
namespace {

constexpr std::size_t max_prefabs = 1024;
constexpr std::size_t max_placements = 16384;
constexpr std::size_t max_ops = 500'000;  // In all, once repeats, parts and placements are spelled out.
constexpr double max_extent = 10'000;     // Metres from a prefab's origin.
constexpr Limits any_point{-max_extent, max_extent};
constexpr Limits any_length{0, max_extent};
constexpr Limits any_angle{-36'000, 36'000};
constexpr Limits any_prefab_scale{0.01, 100};

Yaw read_yaw(Fields& fields) { return Yaw::from_degrees(fields.number("yaw_deg", any_angle, 0)); }

OpShape shape_named(const Fields& fields, const std::string& name) {
  const std::vector<std::string> names{"box", "cylinder", "sphere", "capsule", "gable", "prefab"};
  const auto found = std::ranges::find(names, name);
  if (found != names.end()) return static_cast<OpShape>(found - names.begin());
  fields.warn(format_text("the shape {} is taken for a box{}", in_quotes(name), suggest(name, names)));
  return OpShape::box;
}

void read_corners(Fields& fields, Op& op) {
  const DVec3 min = fields.triple("min", any_point);
  const DVec3 max = fields.triple("max", any_point);
  if (min_component(max - min) < 0) fields.refuse(R"("min" is above "max")");
  op.center = (min + max) / 2.0;
  op.half = (max - min) / 2.0;
}

Op read_solid(Fields& fields, OpShape shape) {
  Op op{.shape = shape};
  op.mode = static_cast<OpMode>(fields.word("op", std::vector<std::string>{"add", "cut", "paint"}));
  op.material = fields.integer("material", any_material, 3);
  op.center = fields.triple("center", any_point, DVec3(0));
  op.yaw = read_yaw(fields);
  if (fields.number("blend", any_length, 0) > 0) fields.warn(R"("blend" has no effect: joins are sharp)");
  // The format allows these on every shape.
  const DVec3 half = fields.triple("half", any_length, DVec3(0));
  const double radius = fields.number("radius", any_length, 0);
  const double half_height = fields.number("half_height", any_length, shape == OpShape::sphere ? radius : 0);
  if (shape == OpShape::box || shape == OpShape::gable) {
    op.half = half;
    if (fields.has("min") || fields.has("max")) read_corners(fields, op);
    op.thickness = fields.number("thickness", any_length, 0);
    return op;
  }
  op.radius = radius;
  if (shape != OpShape::sphere) op.end_radius = fields.number("end_radius", any_length, radius);
  if (shape == OpShape::capsule) {
    op.center = fields.triple("from", any_point);
    op.end = fields.triple("to", any_point);
  } else {
    op.half.y = half_height;
    op.grain = fields.number("grain", {0, max_grain}, 0);
  }
  return op;
}

// `swap` maps material ids, written as keys, to others.
void swap_materials(Fields swaps, std::vector<Op>& ops) {
  std::array<std::uint8_t, material_ids> replacement{};
  for (int id = 0; id < material_ids; ++id) replacement[id] = swaps.integer(std::to_string(id), any_material, id);
  swaps.finish();
  for (Op& op : ops) op.material = replacement[op.material];
}

std::string beside(const std::string& file, const std::string& relative) {
  return relative.starts_with('/') ? relative : file.substr(0, file.find_last_of('/') + 1) + relative;
}

}  // namespace

bool PrefabReader::spend(const Fields& fields, std::size_t ops) {
  ops_spent_ += ops;
  if (ops_spent_ > max_ops) fields.refuse(format_text("the level expands to more than the limit of {} ops", max_ops));
  return fields.ok();
}

const Model* PrefabReader::find_model(Fields& fields, const std::string& name) const {
  const std::size_t variant = fields.integer("variant", {0, 1e9}, 0);
  const auto found = std::ranges::find(names_, name);
  if (found == names_.end()) return nullptr;
  const std::vector<Model>& variants = level_.prefabs[found - names_.begin()].variants;
  return &variants[variant % variants.size()];
}

std::vector<Op> PrefabReader::read_part(Fields& fields) {
  const std::string name = fields.text("prefab");
  const Model* model = find_model(fields, name);
  if (model == nullptr) {
    fields.refuse(format_text("no earlier prefab is called {}{}", in_quotes(name), suggest(name, names_)));
    return {};
  }
  const Transform transform{fields.triple("center", any_point, DVec3(0)), read_yaw(fields),
                            fields.number("scale", any_prefab_scale, 1)};
  std::vector<Op> ops = model->ops;
  for (Op& op : ops) op = op.transformed(transform);
  if (fields.has("swap")) swap_materials(fields.object("swap"), ops);
  return ops;
}

std::vector<Op> PrefabReader::read_ops(Fields& owner) {
  owner.require("ops");
  std::vector<Op> ops;
  for (Fields& fields : owner.objects("ops", "op", max_ops)) {
    const std::string shape = fields.text("shape");
    std::vector<Op> part =
        shape == "prefab" ? read_part(fields) : std::vector{read_solid(fields, shape_named(fields, shape))};
    const VoxelSizes sizes{fields.number("min_voxel", any_length, 0),
                           fields.number("max_voxel", any_length, max_extent)};
    const int copies = fields.integer("repeat", {1, 10'000}, 1);
    const DVec3 step = fields.triple("step", any_point, copies > 1 ? std::nullopt : std::optional(DVec3(0)));
    fields.finish();
    if (!spend(fields, part.size() * copies)) break;
    for (Op& op : part) op.sizes = op.sizes.within(sizes);
    for (int copy = 0; copy < copies; ++copy) {
      for (const Op& op : part) ops.push_back(op.transformed({.position = step * static_cast<double>(copy)}));
    }
  }
  for (const Op& op : ops) {
    const DBox bounds = op.bounds();
    if (max_component(glm::max(-bounds.min, bounds.max)) <= max_extent) continue;
    owner.refuse(format_text("it reaches further than the limit of {} m from its origin", max_extent));
    break;
  }
  return ops;
}

std::vector<Op> PrefabReader::read_model_file(Fields& fields, const std::string& path) {
  const std::string file = beside(path, fields.text("model"));
  const std::string material = fields.text("physical", "");
  if (!load_model_) fields.refuse("this program reads no model files");
  if (!fields.ok()) return {};
  const auto add = [&](const VoxelModel& model) -> Result<std::vector<Op>> {
    const double cell = fields.number("cell", {0.001, 100}, model.cell_size);
    voxels_spent_ += model.voxel_count();
    if (voxels_spent_ > max_model_voxels)
      return fail("the level's models have more than the limit of {} voxels", max_model_voxels);
    if (max_component(model.bounds.size()) * cell > max_extent)
      return fail("it is larger than the limit of {} m", max_extent);
    if (model.bounds.empty()) return fail("{} has no voxels", file);
    return Stamp::make(model, material, palette_, fields.reading().contents).transform([&](Stamp stamp) {
      return std::vector{level_.stamps.emplace_back(std::move(stamp)).op(cell)};
    });
  };
  const auto ops = load_model_(file, files_).and_then(add);
  if (!ops) fields.refuse(ops.error().message);
  return ops.value_or(std::vector<Op>());
}

void PrefabReader::read_prefab(Fields& fields, const std::string& path) {
  Prefab prefab{.name = fields.text("name")};
  fields.call(prefab.name);
  if (std::ranges::contains(names_, prefab.name)) fields.refuse("duplicate name");
  if (fields.has("tree")) {
    prefab.variants = read_tree(fields.object("tree"));
    for (const Model& variant : prefab.variants) spend(fields, variant.ops.size());
  } else {
    prefab.variants.emplace_back(fields.has("model") ? read_model_file(fields, path) : read_ops(fields));
  }
  fields.finish();
  names_.push_back(prefab.name);
  level_.prefabs.push_back(std::move(prefab));
}

void PrefabReader::read_prefabs(Fields& top, const std::string& path) {
  for (Fields& fields : top.objects("prefabs", "prefab", max_prefabs)) {
    if (!fields.ok()) return;
    if (!fields.has("use")) {
      read_prefab(fields, path);
      continue;
    }
    if (fields.keys().size() > 1) fields.refuse(R"("use" must be its only key)");
    const std::string file = beside(path, fields.text("use"));
    const auto text = files_.read(file, max_level_bytes);
    if (!text) return fields.refuse(text.error().message);
    Fields used = Fields::parse(*text, file, top.reading());
    if (used.has("use")) used.refuse(R"(a file that is named by "use" cannot itself be a "use")");
    read_prefab(used, file);
  }
}

void PrefabReader::read_placements(Fields& top) {
  std::vector<std::pair<int, Instance>> ranked;
  for (Fields& fields : top.objects("placements", "placement", max_placements)) {
    Transform transform{fields.triple("position", any_position), read_yaw(fields),
                        fields.number("scale", any_prefab_scale, 1)};
    const bool snapped = fields.flag("snap_to_terrain", false);
    const int priority = fields.integer("priority", {-1e9, 1e9}, 0);
    const Model* model = nullptr;
    if (fields.has("prefab")) {
      const std::string name = fields.text("prefab");
      model = find_model(fields, name);
      if (model == nullptr)
        fields.warn(format_text("skipped: unknown prefab {}{}", in_quotes(name), suggest(name, names_)));
    } else {
      model = &level_.prefabs.emplace_back().variants.emplace_back(read_ops(fields));
    }
    fields.finish();
    if (model == nullptr) continue;
    if (!spend(fields, model->ops.size())) return;
    if (snapped) transform.position.y += ground_at(level_.program, {transform.position.x, transform.position.z});
    ranked.emplace_back(priority, Instance{model, transform});
  }
  std::ranges::stable_sort(ranked, {}, &std::pair<int, Instance>::first);
  for (const auto& [priority, instance] : ranked) level_.placements.push_back(instance);
}

}  // namespace talus::gen
