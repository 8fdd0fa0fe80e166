#pragma once

#include "figure/vicinity.hpp"
#include "talus/figure/figure_mesh.hpp"

namespace talus {

/// Bakes ambient occlusion and bevels. It probes a face on a lattice, and joins the cells that light allows.
class FaceShader {
 public:
  /// `solids` must outlive it.
  explicit FaceShader(const BoxGrid& solids) : around_(solids), above_(solids) {}

  /// The faces that follow are within `box`.
  void work_on(const FigureBox& box);
  /// `visible` has a bit for each of the box's faces that is.
  void add(const FigureBox& box, int face, unsigned visible, std::vector<FigureQuad>& quads);

 private:
  static constexpr int most_cells = 12;  // Along a side.

  /// The lines of the lattice along one axis.
  struct Cuts {
    void divide(float from, float to);

    int cells = 0;
    std::array<float, most_cells + 1> at{};
  };

  /// `height` is above the face.
  bool is_solid(float u, float v, float height) const;
  std::uint8_t light_at(float u, float v) const;
  /// The most cells from there, along u and v, that one quad can light in the same way.
  IVec2 reach_from(const IVec2& cell) const;
  std::uint16_t bevels_of(const IVec2& first, const IVec2& end) const;

  Vicinity around_;
  Vicinity above_;  // Of the face in hand, at the height of the probes.
  // Of the face in hand.
  FigureQuad quad_;
  unsigned visible_ = 0;
  Vec3 origin_{0};
  Mat3 axes_{1};  // u, v and outwards.
  std::array<Cuts, 2> cuts_;
  std::array<std::array<std::uint8_t, most_cells + 1>, most_cells + 1> light_{};  // By v, then u.
  std::array<std::uint32_t, most_cells> done_{};                                  // By v, bit u.
};

}  // namespace talus
