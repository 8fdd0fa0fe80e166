#include <algorithm>
#include <cmath>
#include <tuple>

#include "talus/figure/figure_mesh.hpp"

namespace talus {
namespace {

// `way` is 0 to join along u, and 1 along v.
void merge_along(std::vector<FigureQuad>& quads, int way) {
  const int ends = 3 << (2 * way);
  const auto row_of = [&](const FigureQuad& quad) {
    return std::tuple(quad.face, quad.corner[quad.axis()], quad.color, quad.light, quad.bevels & ~ends,
                      quad.corner[way == 0 ? quad.v() : quad.u()], quad.size[1 - way]);
  };
  const auto start_of = [&](const FigureQuad& quad) { return quad.corner[way == 0 ? quad.u() : quad.v()]; };
  std::ranges::stable_sort(quads, {}, [&](const FigureQuad& quad) { return std::pair(row_of(quad), start_of(quad)); });
  std::vector<FigureQuad> merged;
  for (const FigureQuad& quad : quads) {
    FigureQuad* last = merged.empty() ? nullptr : &merged.back();
    const bool joins = last != nullptr && row_of(*last) == row_of(quad) &&
                       std::ranges::count(quad.light, quad.light[0]) == 4 &&
                       std::abs(start_of(*last) + last->size[way] - start_of(quad)) <= 1e-4F * quad.size[way];
    if (!joins) {
      merged.push_back(quad);
      continue;
    }
    const int far_end = 2 << (2 * way);
    last->size[way] = start_of(quad) + quad.size[way] - start_of(*last);
    last->bevels = (last->bevels & ~far_end) | (quad.bevels & far_end);
  }
  quads = std::move(merged);
}

}  // namespace

void merge_quads(FigureMesh& mesh) {
  for (std::vector<FigureQuad>& quads : mesh.parts) {
    merge_along(quads, 0);
    merge_along(quads, 1);
  }
}

}  // namespace talus
