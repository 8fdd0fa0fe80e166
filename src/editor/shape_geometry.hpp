#pragma once

#include <span>

#include "editor/lens.hpp"
#include "editor/transaction.hpp"
#include "talus/gen/features.hpp"

// Picking and dragging the shapes of a level, as plain arithmetic.
namespace talus::editor {

using Line = std::pair<DVec3, DVec3>;

/// An op's wireframe.
std::vector<Line> wireframe(const gen::Op& op);

/// The shapes that a ray meets, nearest first. It passes out of those that it starts in, and through whole placements.
std::vector<std::size_t> shapes_along(std::span<const gen::AuthoredShape> shapes, const Ray& ray);

struct Handle {
  bool grows = false;  ///< Otherwise it moves.
  int axis = 0;        ///< Of the shape's own.
  DVec3 origin{0};     ///< In the world, as are the next two.
  DVec3 direction{0};
  DVec3 at{0};
};

/// Three arrows of a length from the shape's middle, and a knob beyond the opposite face on each axis.
std::array<Handle, 6> handles_of(const gen::AuthoredShape& shape, double arrow_length);

/// The metres along a handle's axis at which a ray passes nearest. Nothing if they are nearly parallel.
std::optional<double> distance_along(const Handle& handle, const Ray& ray);

/// Writes the shape's local values, for a handle that is dragged so many metres of the world. `shape` and `json` are as
/// they were when the drag began. Lengths move in steps of 5 cm.
void drag(Transaction& edits, const gen::AuthoredShape& shape, const gen::Json& json, const Handle& handle,
          double metres);

/// Gives an op the sizes that its shape needs and lacks, so that it does not vanish when its shape is changed.
void give_size(Transaction& edits, const std::string& op);

}  // namespace talus::editor
