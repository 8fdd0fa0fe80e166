#include "gen/file/op_reader.hpp"

#include <numeric>

#include "gen/file/source_text.hpp"

namespace talus::gen {
namespace {

DVec3 needed_point(const Value& op, const char* key) {
  if (op[key].given()) return op[key].triple();
  op.refuse(format_text("{} is missing", in_quotes(key)));
  return DVec3(0);
}

void read_corners(const Value& given, Op& op) {
  const DVec3 min = needed_point(given, "min");
  const DVec3 max = needed_point(given, "max");
  if (min_component(max - min) < 0) given["min"].refuse(R"("min" is above "max")");
  op.center = (min + max) / 2.0;
  op.half = (max - min) / 2.0;
}

}  // namespace

std::vector<Field> pose_fields() {
  using namespace field;
  return {number("yaw_deg", {-36'000, 36'000}, "A positive yaw turns +x towards +z").in("°").or_else(0),
          number("scale", {0.01, 100}, "Of a prefab").or_else(1),
          integer("variant", {0, 1e9}, "Of a prefab that is a tree, from 0").or_else(0).own()};
}

Field ops_field() {
  using namespace field;
  constexpr Limits any_length{0, max_prefab_extent};
  const auto point = [](Text name, Text about) {
    return numbers(name, 3, {-max_prefab_extent, max_prefab_extent}, about).in("m").optional();
  };
  std::vector<Field> keys{
      word("shape", {"box", "cylinder", "sphere", "capsule", "gable", "prefab"},
           "A cylinder is upright, and a gable is a roof with its ridge along x. The last four are additions")
          .leniently()
          .needed(),
      word("op", {"add", "cut", "paint"}, "`paint`, an addition, changes the material of what is there"),
      material("material").or_else(3),
      point("center", "Its centre, or a prefab's origin").or_else("[0, 0, 0]"),
      numbers("half", 3, any_length, "Half the size of a box or gable").in("m").or_else("[0, 0, 0]"),
      point("min", "With `max`, its corners instead").own(),
      point("max", "See `min`").own(),
      length("thickness", any_length, "Leaves only a box's four walls, or a gable's two slopes").or_else(0).own(),
      length("radius", any_length, "Of a cylinder, sphere or capsule").or_else(0),
      length("end_radius", any_length, "At a cylinder's top or a capsule's end; `radius` by default").optional().own(),
      length("half_height", any_length, "Of a cylinder, or of a sphere that is flattened or stretched").optional(),
      point("from", "A capsule's start").own(),
      point("to", "And its end").own(),
      length("grain", {0, max_grain},
             "Builds a sphere or cylinder from cubes of about this size, which have fewer faces")
          .or_else(0)
          .own(),
      length("blend", {0, 64}, "The width of a fillet between it and what is there").or_else(0),
      text("prefab", "For that shape: an earlier prefab").means(Field::Meaning::prefab).optional().own(),
      list("swap", {0, level_material_ids}, list("pair", {2, 2}, material(""), ""),
           "Pairs of [an id of that prefab, its replacement]")
          .optional()
          .own(),
      integer("repeat", {1, 10'000}, "Makes so many").or_else(1).own(),
      point("step", "From each of those to the next").own(),
      length("min_voxel", any_length, "It exists only for voxels larger than this").or_else(0).own(),
      length("max_voxel", any_length, "And no larger than this").optional().own()};
  keys.append_range(pose_fields());
  return list("ops", {0, 500'000},
              object("op", keys, "").like(R"({"shape": "box", "center": [0, 1, 0], "half": [2, 2, 2]})"),
              "Solids that are added, cut or painted, in order")
      .optional();
}

Transform read_pose(const Value& owner, const DVec3& position) {
  return {position, Yaw::from_degrees(owner["yaw_deg"].number()), owner["scale"].number()};
}

Op read_solid(const Value& given) {
  Op op{.shape = static_cast<OpShape>(given["shape"].word()),
        .mode = static_cast<OpMode>(given["op"].word()),
        .center = given["center"].triple(),
        .yaw = Yaw::from_degrees(given["yaw_deg"].number())};
  if (op.mode != OpMode::cut) op.material = given["material"].material();
  if (op.mode == OpMode::add) op.blend = given["blend"].number();
  // In voxel2's format, all that is not a cylinder is a box.
  if (op.shape == OpShape::sphere && given["half"].given() && !given["radius"].given()) {
    given["shape"].warn(R"(a sphere with "half" and no "radius" is taken for a box)");
    op.shape = OpShape::box;
  }
  if (op.shape == OpShape::box || op.shape == OpShape::gable) {
    op.half = given["half"].triple();
    if (given["min"].given() || given["max"].given()) read_corners(given, op);
    op.thickness = given["thickness"].number();
    return op;
  }
  const bool is_sphere = op.shape == OpShape::sphere;
  op.radius = given["radius"].number();
  if (!is_sphere) op.end_radius = given["end_radius"].given() ? given["end_radius"].number() : op.radius;
  if (op.shape == OpShape::capsule) {
    op.center = needed_point(given, "from");
    op.end = needed_point(given, "to");
  } else {
    op.half.y = given["half_height"].given() ? given["half_height"].number() : is_sphere ? op.radius : 0;
    op.grain = given["grain"].number();
  }
  return op;
}

std::vector<Op> read_part(const Value& given, const Model& model) {
  std::array<std::uint8_t, material_ids> replacement{};
  std::iota(replacement.begin(), replacement.end(), 0);
  for (const Value& pair : given["swap"].items()) replacement[pair.items()[0].material()] = pair.items()[1].material();
  const Transform transform = read_pose(given, given["center"].triple());
  std::vector<Op> ops = model.ops;
  for (Op& op : ops) {
    op = op.transformed(transform);
    op.material = replacement[op.material];
  }
  return ops;
}

}  // namespace talus::gen
