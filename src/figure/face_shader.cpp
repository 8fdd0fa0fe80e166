#include "figure/face_shader.hpp"

#include <algorithm>

namespace talus {
namespace {

constexpr float contact_band = 1;   // Units, as are the next three.
constexpr float probe_lift = 0.3F;  // Above paint, which is up to 0.25 deep.
constexpr float probe_reach = 0.3F;
constexpr float edge_probe = 0.02F;
constexpr std::array<std::uint8_t, 5> light_by_probes_buried{255, 185, 125, 95, 80};

}  // namespace

// A band at each end, and cells of about that width between, unless they would be too many.
void FaceShader::Cuts::divide(float from, float to) {
  const float length = to - from;
  cells = static_cast<int>(std::clamp(length / contact_band + 0.74F, 1.0F, float{most_cells}));
  const float band = std::min(contact_band, length / static_cast<float>(cells));
  for (int i = 1; i < cells; ++i)
    at[i] = glm::mix(from + band, to - band, static_cast<float>(i - 1) / static_cast<float>(std::max(cells - 2, 1)));
  at[0] = from;
  at[cells] = to;
}

bool FaceShader::is_solid(float u, float v, float height) const {
  return around_.is_inside(origin_ + axes_ * Vec3(u, v, height));
}

std::uint8_t FaceShader::light_at(float u, float v) const {
  const Vec3 above = origin_ + axes_ * Vec3(u, v, probe_lift);
  const Vec3 one_way = (axes_[0] + axes_[1]) * probe_reach;
  const Vec3 other_way = (axes_[0] - axes_[1]) * probe_reach;
  return light_by_probes_buried[above_.count_inside(
      {above + one_way, above - one_way, above + other_way, above - other_way})];
}

IVec2 FaceShader::reach_from(const IVec2& cell) const {
  const auto is_even_along_u = [&](int u) {
    return light_[cell.y][u] == light_[cell.y][u + 1] && light_[cell.y + 1][u] == light_[cell.y + 1][u + 1];
  };
  IVec2 end = cell + 1;
  while (end.x < cuts_[0].cells && (done_[cell.y] >> end.x & 1) == 0 && is_even_along_u(cell.x) &&
         is_even_along_u(end.x))
    ++end.x;
  const auto is_even_along_v = [&](int v) {
    return std::equal(&light_[v][cell.x], &light_[v][end.x] + 1, &light_[v + 1][cell.x]);
  };
  const std::uint32_t row = (1U << end.x) - (1U << cell.x);
  while (end.y < cuts_[1].cells && (done_[end.y] & row) == 0 && is_even_along_v(cell.y) && is_even_along_v(end.y))
    ++end.y;
  return end;
}

std::uint16_t FaceShader::bevels_of(const IVec2& first, const IVec2& end) const {
  const Vec2 middle(cuts_[0].at[first.x] + cuts_[0].at[end.x], cuts_[1].at[first.y] + cuts_[1].at[end.y]);
  std::uint16_t bevels = 0;
  for (int edge = 0; edge < 4; ++edge) {
    const Cuts& cuts = cuts_[edge / 2];
    if (edge % 2 == 0 ? first[edge / 2] > 0 : end[edge / 2] < cuts.cells) continue;
    // What hides the side round this edge carries the surface on.
    if ((visible_ >> (2 * (edge < 2 ? quad_.u() : quad_.v()) + edge % 2) & 1) == 0) continue;
    Vec2 beyond = middle / 2.0F;
    beyond[edge / 2] = edge % 2 == 0 ? cuts.at[0] - edge_probe : cuts.at[cuts.cells] + edge_probe;
    if (!is_solid(beyond.x, beyond.y, -edge_probe) && !is_solid(beyond.x, beyond.y, edge_probe)) bevels |= 1U << edge;
  }
  return bevels;
}

void FaceShader::work_on(const FigureBox& box) {
  around_.move_to(Bounds<float>{box.min, box.max}.grown(std::max(probe_lift, probe_reach) + 2 * edge_probe));
}

void FaceShader::add(const FigureBox& box, int face, unsigned visible, std::vector<FigureQuad>& quads) {
  visible_ = visible;
  quad_ = {.color = box.color, .face = static_cast<std::uint16_t>(face)};
  const Mat3 unit(1);
  const bool positive = (face & 1) != 0;
  origin_ = unit[quad_.axis()] * (positive ? box.max : box.min);
  axes_ = {unit[quad_.u()], unit[quad_.v()], positive ? unit[quad_.axis()] : -unit[quad_.axis()]};
  cuts_[0].divide(box.min[quad_.u()], box.max[quad_.u()]);
  cuts_[1].divide(box.min[quad_.v()], box.max[quad_.v()]);
  Bounds<float> probed = Bounds<float>{box.min, box.max}.grown(probe_reach + edge_probe);
  probed.min[quad_.axis()] = probed.max[quad_.axis()] = (origin_ + axes_[2] * probe_lift)[quad_.axis()];
  above_.narrow(around_, probed);
  for (int v = 0; v <= cuts_[1].cells; ++v) {
    for (int u = 0; u <= cuts_[0].cells; ++u)
      light_[v][u] = above_.is_clear() ? light_by_probes_buried[0] : light_at(cuts_[0].at[u], cuts_[1].at[v]);
  }
  done_ = {};
  for (IVec2 cell(0); cell.y < cuts_[1].cells; ++cell.y) {
    for (cell.x = 0; cell.x < cuts_[0].cells; ++cell.x) {
      if ((done_[cell.y] >> cell.x & 1) != 0) continue;
      const IVec2 end = reach_from(cell);
      for (int v = cell.y; v < end.y; ++v) done_[v] |= (1U << end.x) - (1U << cell.x);
      const Vec2 least(cuts_[0].at[cell.x], cuts_[1].at[cell.y]);
      quad_.corner = origin_ + axes_ * Vec3(least, 0);
      quad_.size = Vec2(cuts_[0].at[end.x], cuts_[1].at[end.y]) - least;
      quad_.bevels = bevels_of(cell, end);
      quad_.light = {light_[cell.y][cell.x], light_[cell.y][end.x], light_[end.y][cell.x], light_[end.y][end.x]};
      quads.push_back(quad_);
    }
  }
}

}  // namespace talus
