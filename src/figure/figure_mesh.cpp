#include "talus/figure/figure_mesh.hpp"

#include <algorithm>
#include <optional>

#include "figure/box_grid.hpp"
#include "figure/face_shader.hpp"

namespace talus {
namespace {

BoxGrid grid_of(const BoxModel& model) { return {model, 2 * tolerance_of(model)}; }

// Whatever hides a face holds its middle, so only the boxes there need be tried. Models that a program wrote repeat
// themselves, so first come the boxes that are as far on in the list as the last two that hid such a face were.
template <int Face>
bool is_hidden(const BoxGrid& grid, std::size_t index, float tolerance, std::array<std::size_t, 2>& offsets) {
  const std::span<const BoxGrid::Entry> boxes = grid.boxes();
  const auto& [box, part] = boxes[index];
  const auto is_hiding = [&](const BoxGrid::Entry& other) {
    if (!hides(other.box, box, Face, tolerance) || other.part != part) return false;
    if (const std::size_t offset = &other - &boxes[index]; offset != offsets[0]) offsets = {offset, offsets[0]};
    return true;
  };
  for (const std::size_t offset : {offsets[0], offsets[1]}) {
    if (index + offset < boxes.size() && is_hiding(boxes[index + offset])) return true;
  }
  const Vec3 middle = (box.min + box.max) / 2.0F;
  Vec3 low = middle - 2 * tolerance;
  Vec3 high = middle + 2 * tolerance;
  low[Face / 2] = high[Face / 2] = Face % 2 != 0 ? box.max[Face / 2] + tolerance : box.min[Face / 2] - tolerance;
  return grid.any_at((low + high) / 2.0F,
                     [&](const BoxGrid::Entry& other) { return meets(other.box, low, high) && is_hiding(other); });
}

std::vector<BoxFace> visible_faces(const BoxGrid& grid, float tolerance) {
  std::vector<BoxFace> faces;
  std::array<std::array<std::size_t, 2>, 6> offsets{};
  faces.reserve(2 * grid.boxes().size());
  for (std::uint32_t index = 0; index < grid.boxes().size(); ++index) {
    [&]<std::uint32_t... Face>(std::integer_sequence<std::uint32_t, Face...>) {
      ((is_hidden<Face>(grid, index, tolerance, offsets[Face]) ? void() : faces.push_back({index, Face})), ...);
    }(std::make_integer_sequence<std::uint32_t, 6>());
  }
  return faces;
}

// The same space in fewer boxes. Those that follow each other and make one box together become that.
// `ends` gets, for each, how many boxes it and those before it stand for.
BoxModel coalesced(std::span<const BoxGrid::Entry> entries, std::vector<std::uint32_t>& ends) {
  const auto are_one = [](const FigureBox& a, const FigureBox& b) {
    int alike = 0;
    int abutting = 0;
    for (int axis = 0; axis < 3; ++axis) {
      alike += a.min[axis] == b.min[axis] && a.max[axis] == b.max[axis] ? 1 : 0;
      abutting += a.max[axis] == b.min[axis] || b.max[axis] == a.min[axis] ? 1 : 0;
    }
    return alike == 3 || (alike == 2 && abutting == 1);
  };
  BoxModel model{{{}}};
  std::vector<FigureBox>& boxes = model.parts[0].boxes;
  for (const BoxGrid::Entry& entry : entries) {
    FigureBox box = entry.box;
    for (; !boxes.empty() && are_one(boxes.back(), box); boxes.pop_back())
      box = {glm::min(box.min, boxes.back().min), glm::max(box.max, boxes.back().max)};
    ends.resize(boxes.size());
    ends.push_back(&entry - entries.data() + 1);
    boxes.push_back(box);
  }
  return model;
}

FigureMesh shaded(const BoxModel& model, const BoxGrid& grid, std::span<const BoxFace> faces) {
  std::vector<std::uint8_t> visible(grid.boxes().size());
  for (const auto& [index, face] : faces) visible[index] |= 1U << face;
  FigureMesh mesh;
  mesh.parts.resize(model.parts.size());
  if (mesh.parts.size() == 1) mesh.parts[0].reserve(faces.size() + faces.size() / 4);
  std::vector<std::uint32_t> ends;
  const BoxModel space = coalesced(grid.boxes(), ends);
  const std::optional<BoxGrid> coarser =
      2 * space.box_count() < grid.boxes().size() ? std::optional(grid_of(space)) : std::nullopt;
  FaceShader shader(coarser ? *coarser : grid);
  std::uint32_t end = 0;
  for (const auto& [index, face] : faces) {
    if (index >= end) {
      const auto whole = std::ranges::upper_bound(ends, index);
      shader.work_on(space.parts[0].boxes[whole - ends.begin()]);
      end = *whole;
    }
    const BoxGrid::Entry& entry = grid.boxes()[index];
    shader.add(entry.box, static_cast<int>(face), visible[index], mesh.parts[entry.part]);
  }
  return mesh;
}

}  // namespace

std::size_t FigureMesh::quad_count() const {
  std::size_t count = 0;
  for (const std::vector<FigureQuad>& quads : parts) count += quads.size();
  return count;
}

double FigureMesh::area() const {
  double sum = 0;
  for (const std::vector<FigureQuad>& quads : parts) {
    for (const FigureQuad& quad : quads) sum += static_cast<double>(quad.size.x) * quad.size.y;
  }
  return sum;
}

// A few steps of a float, at the model's farthest coordinate.
float tolerance_of(const BoxModel& model) {
  const Bounds<float> bounds = model.bounds();
  return glm::max(max_component(glm::max(-bounds.min, bounds.max)) * 3e-7F, 1e-30F);
}

std::vector<BoxFace> find_visible_faces(const BoxModel& model) {
  return visible_faces(grid_of(model), tolerance_of(model));
}

FigureMesh shade_faces(const BoxModel& model, std::span<const BoxFace> faces) {
  return shaded(model, grid_of(model), faces);
}

FigureMesh mesh_figure(const BoxModel& model) {
  const BoxGrid grid = grid_of(model);
  return shaded(model, grid, visible_faces(grid, tolerance_of(model)));
}

}  // namespace talus
