#include "editor/shape_geometry.hpp"

#include <algorithm>
#include <cmath>

namespace talus::editor {
namespace {

using gen::Op;
using gen::OpShape;

constexpr double drag_step = 0.05;  // Metres.

DVec3 unit_axis(int axis) {
  DVec3 unit(0);
  unit[axis] = 1;
  return unit;
}

// The box in which an op has its handles.
Op frame_of(const Op& op) {
  if (op.shape == OpShape::capsule) return {.center = op.bounds().centre(), .half = op.bounds().size() / 2.0};
  const double radius = std::max(op.radius, op.end_radius);
  const bool is_round = op.shape == OpShape::sphere || op.shape == OpShape::cylinder;
  return {.center = op.center, .half = is_round ? DVec3(radius, op.half.y, radius) : op.half, .yaw = op.yaw};
}

void add_ring(const DVec3& centre, const DVec3& one, const DVec3& other, std::vector<Line>& lines) {
  constexpr int pieces = 20;
  const auto point = [&](int piece) {
    const gen::Yaw turn = gen::Yaw::from_degrees(360.0 * piece / pieces);
    return centre + one * turn.cos + other * turn.sin;
  };
  for (int piece = 0; piece < pieces; ++piece) lines.emplace_back(point(piece), point(piece + 1));
}

void add_ball(const DVec3& centre, const DVec3& radii, std::vector<Line>& lines) {
  for (int axis = 0; axis < 3; ++axis)
    add_ring(centre, radii * unit_axis(axis), radii * unit_axis((axis + 1) % 3), lines);
}

void add_edges(const Op& op, std::vector<Line>& lines) {
  const auto corner = [&](int bits) {
    DVec3 local = DVec3(IVec3(bits & 1, bits >> 1 & 1, bits >> 2) * 2 - 1) * op.half;
    if (op.shape == OpShape::gable && local.y > 0) local.z = 0;
    return op.center + op.yaw.turn(local);
  };
  for (int bits = 0; bits < 8; ++bits) {
    for (const int bit : {1, 2, 4}) {
      if ((bits & bit) == 0) lines.emplace_back(corner(bits), corner(bits | bit));
    }
  }
}

// Metres along the ray to where it enters a solid, by stepping as far as the distance allows within the solid's box.
std::optional<double> entry_into(const Op& op, const Ray& ray) {
  constexpr double skin = 0.03;  // Metres, so that a thin shape can be hit.
  const DBox box = op.bounds().grown(skin);
  double near = 0;
  double far = std::numeric_limits<double>::infinity();
  for (int axis = 0; axis < 3; ++axis) {
    const double rate = 1 / (ray.direction[axis] != 0 ? ray.direction[axis] : 1e-12);
    const double low = (box.min[axis] - ray.from[axis]) * rate;
    const double high = (box.max[axis] - ray.from[axis]) * rate;
    near = std::max(near, std::min(low, high));
    far = std::min(far, std::max(low, high));
  }
  if (op.distance(ray.from) < skin) return std::nullopt;
  for (int step = 0; step < 256 && near <= far; ++step) {
    const double away = op.distance(ray.from + ray.direction * near);
    if (away <= skin) return near;
    near += 0.9 * away;
  }
  return std::nullopt;
}

// Writes numbers of a shape, each as its old value plus something.
struct ShapeWriter {
  double old(const char* key, double otherwise) const {
    return json.find(key) != nullptr ? json.find(key)->number : otherwise;
  }
  void set(const char* key, double value) const { edits.set(pointer + '/' + key, number_json(value)); }

  void shift(const char* key, const DVec3& by) const {
    const gen::Json* triple = json.find(key);
    if (triple == nullptr)
      return edits.set(pointer + '/' + key,
                       format_text("[{}, {}, {}]", number_json(by.x), number_json(by.y), number_json(by.z)));
    for (int axis = 0; axis < 3; ++axis) {
      const std::string place = format_text("{}/{}/{}", pointer, key, axis);
      const double value = triple->items.at(axis).number + std::round(by[axis] * 1000) / 1000;
      const gen::Json* now = edits.find(place);
      if (now != nullptr && now->number != value) edits.set(place, number_json(value));
    }
  }

  Transaction& edits;
  const std::string& pointer;
  const gen::Json& json;
};

void grow(const ShapeWriter& writer, const gen::AuthoredShape& shape, int axis, double by) {
  const Op& op = shape.local;
  const double half = frame_of(op).half[axis];
  by = std::max(by, std::min(drag_step - half, 0.0));
  if (shape.is_group)
    return writer.set(
        "scale",
        std::max(0.01, std::round(writer.old("scale", 1) * (half + by) / std::max(half, drag_step) * 100) / 100));
  if (op.shape == OpShape::box || op.shape == OpShape::gable) {
    if (writer.json.find("min") == nullptr) return writer.shift("half", unit_axis(axis) * by);
    writer.shift("min", unit_axis(axis) * -by);
    return writer.shift("max", unit_axis(axis) * by);
  }
  if (axis == 1 && op.shape != OpShape::capsule) return writer.set("half_height", op.half.y + by);
  writer.set("radius", std::max(0.0, op.radius + by));
  if (writer.json.find("end_radius") != nullptr) writer.set("end_radius", std::max(0.0, op.end_radius + by));
}

}  // namespace

std::vector<Line> wireframe(const Op& op) {
  std::vector<Line> lines;
  if (op.shape == OpShape::sphere) {
    add_ball(op.center, {op.radius, op.half.y, op.radius}, lines);
  } else if (op.shape == OpShape::capsule) {
    lines.emplace_back(op.center, op.end);
    if (op.radius > 0) add_ball(op.center, DVec3(op.radius), lines);
    if (op.end_radius > 0) add_ball(op.end, DVec3(op.end_radius), lines);
  } else if (op.shape == OpShape::cylinder) {
    const DVec3 rise(0, op.half.y, 0);
    add_ring(op.center - rise, {op.radius, 0, 0}, {0, 0, op.radius}, lines);
    add_ring(op.center + rise, {op.end_radius, 0, 0}, {0, 0, op.end_radius}, lines);
    for (const DVec3 side : {DVec3(1, 0, 0), {-1, 0, 0}, {0, 0, 1}, {0, 0, -1}})
      lines.emplace_back(op.center - rise + side * op.radius, op.center + rise + side * op.end_radius);
  } else {
    add_edges(op, lines);
  }
  return lines;
}

std::vector<std::size_t> shapes_along(std::span<const gen::AuthoredShape> shapes, const Ray& ray) {
  std::vector<std::pair<double, std::size_t>> hits;
  for (std::size_t index = 0; index < shapes.size(); ++index) {
    // A placement comes just before its own shapes. One with none, such as a tree, is picked whole.
    const bool has_shapes = shapes[index].pointer == shapes[index].placement && index + 1 < shapes.size() &&
                            shapes[index + 1].placement == shapes[index].pointer;
    if (const auto entry = has_shapes ? std::nullopt : entry_into(shapes[index].placed(), ray))
      hits.emplace_back(*entry, index);
  }
  std::ranges::sort(hits);
  std::vector<std::size_t> order(hits.size());
  std::ranges::transform(hits, order.begin(), [](const auto& hit) { return hit.second; });
  return order;
}

std::array<Handle, 6> handles_of(const gen::AuthoredShape& shape, double arrow_length) {
  const Op frame = frame_of(shape.local).transformed(shape.transform);
  std::array<Handle, 6> handles;
  for (int axis = 0; axis < 3; ++axis) {
    const DVec3 way = frame.yaw.turn(unit_axis(axis));
    handles[axis] = {false, axis, frame.center, way, frame.center + way * arrow_length};
    handles[axis + 3] = {true, axis, frame.center, -way,
                         frame.center - way * std::max(frame.half[axis], 0.35 * arrow_length)};
  }
  return handles;
}

std::optional<double> distance_along(const Handle& handle, const Ray& ray) {
  const double cosine = glm::dot(handle.direction, ray.direction);
  if (1 - cosine * cosine < 1e-3) return std::nullopt;
  const DVec3 offset = ray.from - handle.origin;
  return (glm::dot(offset, handle.direction) - cosine * glm::dot(offset, ray.direction)) / (1 - cosine * cosine);
}

void drag(Transaction& edits, const gen::AuthoredShape& shape, const gen::Json& json, const Handle& handle,
          double metres) {
  const ShapeWriter writer{edits, shape.pointer, json};
  const double local = std::round(metres / shape.transform.scale / drag_step) * drag_step;
  if (handle.grows) return grow(writer, shape, handle.axis, local);
  const DVec3 by = frame_of(shape.local).yaw.turn(unit_axis(handle.axis)) * local;
  const std::vector<const char*> keys = shape.pointer == shape.placement                 ? std::vector{"position"}
                                        : shape.local.shape == OpShape::capsule          ? std::vector{"from", "to"}
                                        : json.find("min") != nullptr && !shape.is_group ? std::vector{"min", "max"}
                                                                                         : std::vector{"center"};
  for (const char* key : keys) writer.shift(key, by);
}

void give_size(Transaction& edits, const std::string& op) {
  const auto has = [&](const char* key) { return edits.find(op + '/' + key) != nullptr; };
  const auto supply = [&](const char* key, const std::string& json) {
    has(key) ? void() : edits.set(op + '/' + key, json);
  };
  const std::string shape = has("shape") ? edits.find(op + "/shape")->text : "";
  if ((shape == "box" || shape == "gable") && !has("min")) supply("half", "[2, 2, 2]");
  if (shape == "cylinder") supply("half_height", "2");
  if (shape == "cylinder" || shape == "sphere") supply("radius", "2");
  if (shape != "capsule" || has("from")) return;
  supply("from", "[0, 0, 0]");
  supply("to", "[0, 4, 0]");
  supply("radius", "0.5");
}

}  // namespace talus::editor
