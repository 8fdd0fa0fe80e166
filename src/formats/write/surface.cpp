#include "formats/write/surface.hpp"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

namespace talus::formats {
namespace {

constexpr std::size_t max_rectangles = 4'000'000;

struct FaceRectangle {
  IVec3 corner;
  IVec3 along;  // Its two sides, in anticlockwise order.
  IVec3 across;
  std::size_t swatch;
};

// Cells sort by y, z and x, so other orders are had by storing them with their axes in turn.
IVec3 turned_axes(const IVec3& place, int first) {
  return {place[first], place[(first + 1) % 3], place[(first + 2) % 3]};
}

// The cells that are open on one side, stored with the normal's axis as y. `rows` has it as x.
std::vector<ModelCell> open_faces(const std::vector<ModelCell>& rows, int side) {
  std::vector<ModelCell> faces;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const std::size_t next = i + side;
    if (next >= rows.size() || rows[next].place() != rows[i].place() + IVec3(side, 0, 0))
      faces.push_back(ModelCell::of(turned_axes(rows[i].place(), 2), rows[i].swatch()));
  }
  sort_cells(faces);
  return faces;
}

// Each run of faces extends the rectangle that the same run ended in the row before.
void merge_faces(const std::vector<ModelCell>& faces, int axis, int side, std::vector<FaceRectangle>& rectangles) {
  const int back = (4 - axis) % 3;              // Undoes both turns of the axes.
  std::unordered_map<int, std::size_t> latest;  // By the start of the run.
  for (std::size_t first = 0, end = 1; first < faces.size(); first = end++) {
    const IVec3 start = faces[first].place();
    const auto continues = [&](std::size_t i) {
      return faces[i].swatch() == faces[first].swatch() && faces[i].place() == start + IVec3(i - first, 0, 0);
    };
    while (end < faces.size() && continues(end)) ++end;
    const FaceRectangle run{turned_axes(start + IVec3(0, side > 0 ? 1 : 0, 0), back), turned_axes({0, 0, 1}, back),
                            turned_axes(IVec3(end - first, 0, 0), back), faces[first].swatch()};
    FaceRectangle* before = latest.contains(start.x) ? &rectangles[latest[start.x]] : nullptr;
    if (before != nullptr && before->corner + before->along == run.corner && before->across == run.across &&
        before->swatch == run.swatch) {
      before->along += run.along;
    } else {
      latest[start.x] = rectangles.size();
      rectangles.push_back(run);
    }
  }
}

void add_triangles(const FaceRectangle& rectangle, const std::unordered_set<IVec3, CellHash>& corners,
                   Surface& surface) {
  const auto first = static_cast<std::uint32_t>(surface.positions.size());
  IVec3 point = rectangle.corner;
  for (const IVec3& edge : {rectangle.along, rectangle.across, -rectangle.along, -rectangle.across}) {
    for (const IVec3 end = point + edge; point != end; point += glm::sign(edge)) {
      if (corners.contains(point)) surface.positions.emplace_back(point);
    }
  }
  const auto count = static_cast<std::uint32_t>(surface.positions.size()) - first;
  if (count == 4) {
    surface.indices.insert(surface.indices.end(), {first, first + 1, first + 2, first, first + 2, first + 3});
  } else {
    surface.positions.push_back(Vec3(rectangle.corner) + Vec3(rectangle.along + rectangle.across) / 2.0F);
    for (std::uint32_t i = 0; i < count; ++i)
      surface.indices.insert(surface.indices.end(), {first + count, first + i, first + (i + 1) % count});
  }
  surface.normals.resize(surface.positions.size(),
                         glm::sign(glm::cross(Vec3(rectangle.along), Vec3(rectangle.across))));
}

}  // namespace

Result<std::map<std::size_t, Surface>> build_surfaces(const Writing& writing) {
  std::vector<FaceRectangle> rectangles;
  for (int axis = 0; axis < 3; ++axis) {
    writing.report(axis, 4);
    std::vector<ModelCell> rows = writing.cells();
    for (ModelCell& cell : rows) cell = ModelCell::of(turned_axes(cell.place(), axis), cell.swatch());
    sort_cells(rows);
    for (const int side : {-1, 1}) {
      const std::size_t first = rectangles.size();
      merge_faces(open_faces(rows, side), axis, side, rectangles);
      if (rectangles.size() > max_rectangles)
        return fail("its mesh has more than the limit of {} rectangles", max_rectangles);
      for (std::size_t i = first; side < 0 && i < rectangles.size(); ++i)
        std::swap(rectangles[i].along, rectangles[i].across);
    }
  }
  writing.report(3, 4);
  std::unordered_set<IVec3, CellHash> corners;
  for (const auto& [corner, along, across, swatch] : rectangles)
    corners.insert({corner, corner + along, corner + across, corner + along + across});
  std::map<std::size_t, Surface> surfaces;
  for (const FaceRectangle& rectangle : rectangles) add_triangles(rectangle, corners, surfaces[rectangle.swatch]);
  return surfaces;
}

}  // namespace talus::formats
