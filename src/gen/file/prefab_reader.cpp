#include "gen/file/prefab_reader.hpp"

#include <algorithm>

#include "gen/file/op_reader.hpp"
#include "gen/file/trees.hpp"
#include "gen/point/point_kinds.hpp"

namespace talus::gen {
namespace {

constexpr std::size_t max_ops = 500'000;  // In all, once repeats, parts and placements are spelled out.

std::string pointer_of(const Value& value) { return value.source().pointer_to(value.json()->begin); }

const Model& variant_of(const Prefab& prefab, const Value& owner) {
  return prefab.variants[static_cast<std::size_t>(owner["variant"].number()) % prefab.variants.size()];
}

}  // namespace

const Field& prefab_schema() {
  using namespace field;
  static const Field prefab = object(
      "prefab",
      {text("name", "Required, except with `use`").optional().like(R"("prefab")"),
       text("use", "Instead of all else: a file that holds a prefab, relative to this one")
           .means(Field::Meaning::file)
           .optional(),
       ops_field().like(R"([{"shape": "box", "center": [0, 1, 0], "half": [1, 1, 1]}])"),
       tree_schema().optional().own(),
       text("model", "In place of `ops`: a model file, relative to this one. The middle of its base is the origin")
           .means(Field::Meaning::file)
           .optional()
           .own(),
       length("cell", {0.001, 100}, "Of that model's cells: 0.1, or 1 in a block format").optional().own(),
       text("physical", "A material for all of that model").means(Field::Meaning::physical).optional().own()},
      "An object that can be placed");
  return prefab;
}

std::vector<Field> placement_fields() {
  using namespace field;
  std::vector<Field> keys{
      numbers("position", 3, any_position, "Of its origin").in("m"),
      flag("snap_to_terrain", false, "Adds the ground's height to y"),
      integer("priority", any_number, "Higher ones apply later, and equal ones in file order").or_else(0)};
  keys.append_range(pose_fields());
  keys.push_back(
      text("marker", "The kind of a marker at its origin. With one, it needs no prefab or ops").optional().own());
  keys.push_back(ops_field());
  return keys;
}

bool PrefabReader::spend(const Value& place, std::size_t ops) {
  ops_spent_ += ops;
  if (ops_spent_ > max_ops) place.refuse(format_text("the level expands to more than the limit of {} ops", max_ops));
  return place.ok();
}

const Prefab* PrefabReader::find(const Value& name, std::string& hint) const {
  if (const auto found = named_.find(name.text()); found != named_.end()) return found->second;
  std::vector<std::string> names;
  for (const auto& entry : name.source().wants_warnings() ? named_ : decltype(named_)()) names.push_back(entry.first);
  hint = in_quotes(name.text()) + suggest(name.text(), names);
  return nullptr;
}

const Prefab* PrefabReader::require(const Value& name) const {
  std::string hint;
  const Prefab* prefab = find(name, hint);
  if (prefab == nullptr && allows_unknown_)
    name.warn(format_text("its level must have an earlier prefab called {}", hint));
  if (prefab == nullptr && !allows_unknown_) name.refuse(format_text("no earlier prefab is called {}", hint));
  return prefab;
}

std::vector<Op> PrefabReader::read_op(const Value& op, AuthoredShape& shape) const {
  shape.is_group = op["shape"].text() == "prefab";
  if (!shape.is_group) return {shape.local = read_solid(op)};
  if (!op["prefab"].given()) op.refuse(R"("prefab" is missing)");
  const Prefab* prefab = require(op["prefab"]);
  if (prefab == nullptr) return {};
  shape.local = variant_of(*prefab, op).outline().transformed(read_pose(op, op["center"].triple()));
  return read_part(op, variant_of(*prefab, op));
}

void PrefabReader::read_ops(const Value& owner, const std::string& pointer, Prefab& prefab) {
  std::vector<Op> ops;
  for (const Value& given : owner["ops"].items()) {
    std::vector<Op> part =
        read_op(given, prefab.shapes.emplace_back(format_text("{}/ops/{}", pointer, prefab.shapes.size())));
    const int copies = given["repeat"].integer();
    if (copies > 1 && !given["step"].given()) given["repeat"].refuse(R"("step" is missing)");
    if (!spend(given, part.size() * copies)) return;
    VoxelSizes sizes{given["min_voxel"].number()};
    if (given["max_voxel"].given()) sizes.coarsest = given["max_voxel"].number();
    for (Op& op : part) op.sizes = op.sizes.within(sizes);
    const DVec3 step = copies > 1 ? given["step"].triple() : DVec3(0);
    for (int copy = 0; copy < copies; ++copy) {
      for (const Op& op : part) {
        const DBox bounds = ops.emplace_back(op.transformed({.position = step * static_cast<double>(copy)})).bounds();
        if (max_component(glm::max(-bounds.min, bounds.max)) <= max_prefab_extent) continue;
        given.refuse(format_text("it reaches further than the limit of {} m from its origin", max_prefab_extent));
        return;
      }
    }
  }
  prefab.variants.emplace_back(std::move(ops));
}

std::vector<Op> PrefabReader::read_model_file(const Value& prefab) {
  const std::string file = beside(prefab.source().path(), prefab["model"].text());
  if (!load_model_) prefab["model"].refuse("this program reads no model files");
  if (!prefab.ok()) return {};
  const auto add = [&](const VoxelModel& model) -> Result<std::vector<Op>> {
    const double cell = prefab["cell"].given() ? prefab["cell"].number() : model.cell_size;
    voxels_spent_ += model.voxel_count();
    if (voxels_spent_ > max_model_voxels)
      return fail("the level's models have more than the limit of {} voxels", max_model_voxels);
    if (max_component(model.bounds.size()) * cell > max_prefab_extent)
      return fail("it is larger than the limit of {} m", max_prefab_extent);
    if (model.bounds.empty()) return fail("{} has no voxels", file);
    return Stamp::make(model, prefab["physical"].text(), palette_, prefab.source().reading().contents)
        .transform([&](Stamp stamp) { return std::vector{level_.stamps.emplace_back(std::move(stamp)).op(cell)}; });
  };
  const auto ops = load_model_(file, files_).and_then(add);
  if (!ops) prefab["model"].refuse(ops.error().message);
  return ops.value_or(std::vector<Op>());
}

const Prefab* PrefabReader::add_used(const Value& use, const std::string& name, const std::string& pointer) {
  const std::string file = beside(use.source().path(), use.text());
  auto text = files_.read(file, max_level_bytes);
  if (!text) use.refuse(text.error().message);
  if (!use.ok()) return nullptr;
  SourceText source(file, std::move(*text), use.source().reading());
  const std::optional<Value> used = source.check(source.root(), prefab_schema());
  if (used && (*used)["use"].given())
    (*used)["use"].refuse(R"(a file that is named by "use" cannot itself be a "use")");
  return use.ok() ? add_at(*used, name, pointer) : nullptr;
}

const Prefab* PrefabReader::add(const Value& prefab, const std::string& name) {
  return add_at(prefab, name, pointer_of(prefab));
}

const Prefab* PrefabReader::add_at(const Value& given, const std::string& name, const std::string& pointer) {
  if (given["use"].given()) {
    const bool has_more = given["ops"].given() || given["tree"].given() || given["model"].given();
    if (has_more || (name.empty() && given["name"].given())) given.refuse(R"("use" must be its only key)");
    return add_used(given["use"], name, pointer);
  }
  Prefab prefab{.name = name.empty() ? given["name"].text() : name};
  if (prefab.name.empty()) given.refuse(R"("name" is missing)");
  if (named_.contains(prefab.name)) given["name"].refuse("duplicate name");
  if (given["tree"].given()) {
    prefab.variants = grow_trees(given["tree"]);
    for (const Model& variant : prefab.variants) spend(given, variant.ops.size());
  } else if (given["model"].given()) {
    prefab.variants.emplace_back(read_model_file(given));
  } else {
    if (!given["ops"].given()) given.refuse(R"("ops" is missing)");
    read_ops(given, pointer, prefab);
  }
  if (!given.ok()) return nullptr;
  const Prefab& added = level_.prefabs.emplace_back(std::move(prefab));
  return named_[added.name] = &added;
}

void PrefabReader::place(const Value& given, const Prefab* prefab) {
  if (prefab == nullptr && !given["ops"].given() && !given["marker"].given())
    given.refuse(R"(it needs a "prefab" or "ops")");
  if (prefab == nullptr) {
    read_ops(given, pointer_of(given), level_.prefabs.emplace_back());
    prefab = &level_.prefabs.back();
  }
  if (!given.ok()) return;
  const Model& model = variant_of(*prefab, given);
  if (!spend(given, model.ops.size())) return;
  Transform transform = read_pose(given, given["position"].triple());
  if (given["snap_to_terrain"].flag()) transform.position.y += level_.ground.height(transform.position);
  if (given["marker"].given()) level_.emitters.add(Marker{given["marker"].text(), transform.position});
  ranked_.emplace_back(given["priority"].integer(), Instance{&model, transform, model.bounds(transform)});
  level_.authored.push_back({pointer_of(given), prefab, ranked_.back().second});
}

void PrefabReader::finish_placements(const Value& list) {
  for (const Value& given : list.items()) {
    if (!given.ok()) return;
    std::string hint;
    if (!given["prefab"].given()) {
      place(given, nullptr);
    } else if (const Prefab* prefab = find(given["prefab"], hint)) {
      place(given, prefab);
    } else {
      given["prefab"].warn(format_text("skipped: unknown prefab {}", hint));
    }
  }
  std::ranges::stable_sort(ranked_, {}, &std::pair<int, Instance>::first);
  for (const auto& [priority, instance] : ranked_) level_.placements.push_back(instance);
}

}  // namespace talus::gen
