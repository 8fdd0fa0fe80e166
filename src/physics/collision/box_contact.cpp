#include "physics/collision/box_contact.hpp"

#include <cmath>

namespace talus {
namespace {

// An axis must beat a simpler one by this many voxels, or resting faces would flip between near-equal normals.
constexpr float face_preference = 0.002F;
constexpr float edge_preference = 0.01F;
// Faces shrink by this many voxels, so a piece does not hang on voxels that it touches only diagonally.
constexpr float face_inset = 0.01F;

int largest_axis(const Vec3& v) { return v.x >= v.y && v.x >= v.z ? 0 : v.y >= v.z ? 1 : 2; }

BoxAxis best_face_axis(const Vec3& half_a, const Vec3& half_b, const Vec3& between, const RelativeRotation& rotation) {
  const Vec3 gaps_a = glm::abs(between) - half_a - rotation.absolute * half_b;
  const Vec3 gaps_b = glm::abs(between * rotation.basis) - half_b - half_a * rotation.absolute;
  const int a = largest_axis(gaps_a);
  const int b = largest_axis(gaps_b);
  if (gaps_b[b] > gaps_a[a] + face_preference) return {rotation.basis[b], gaps_b[b]};
  Vec3 direction(0);
  direction[a] = 1;
  return {direction, gaps_a[a]};
}

// Tries the cross products of A's axes with B's axis `Column`.
template <int Column>
void try_edge_axes(const Vec3& half_a, const Vec3& half_b, const Vec3& between, const RelativeRotation& rotation,
                   float& to_beat, BoxAxis& best) {
  constexpr int next = (Column + 1) % 3;
  constexpr int last = (Column + 2) % 3;
  const Vec3& edge = rotation.basis[Column];
  const Vec3& size = rotation.absolute[Column];
  const Vec3 reach_a(half_a.y * size.z + half_a.z * size.y, half_a.z * size.x + half_a.x * size.z,
                     half_a.x * size.y + half_a.y * size.x);
  const Vec3 reach_b = rotation.absolute[last] * half_b[next] + rotation.absolute[next] * half_b[last];
  const Vec3 gaps = glm::abs(glm::cross(edge, between)) - reach_a - reach_b;
  const Vec3 lengths_squared = 1.0F - edge * edge;
  for (int axis = 0; axis < 3; ++axis) {
    // Compares gap / length with `to_beat` through signed squares, which spares the root for axes that lose.
    const bool wins = gaps[axis] * std::abs(gaps[axis]) > to_beat * std::abs(to_beat) * lengths_squared[axis];
    if (!wins || lengths_squared[axis] < 1e-3F) continue;
    Vec3 unit(0);
    unit[axis] = 1;
    const Vec3 direction = glm::cross(unit, edge);
    const float length = glm::length(direction);
    to_beat = gaps[axis] / length;
    best = {direction / length, to_beat};
  }
}

// Corners are (u, v, separation) over the reference face.
struct Polygon {
  std::array<Vec3, 8> corners;
  int count = 0;
};

template <int Coordinate>
void clip(const Polygon& polygon, float sign, float limit, Polygon& result) {
  result.count = 0;
  for (int i = 0, before = polygon.count - 1; i < polygon.count; before = i++) {
    const Vec3& from = polygon.corners[before];
    const Vec3& to = polygon.corners[i];
    const float from_beyond = sign * from[Coordinate] - limit;
    const float to_beyond = sign * to[Coordinate] - limit;
    if ((from_beyond > 0) != (to_beyond > 0) && result.count < 8) {
      result.corners[result.count++] = from + (to - from) * (from_beyond / (from_beyond - to_beyond));
    }
    if (to_beyond <= 0 && result.count < 8) result.corners[result.count++] = to;
  }
}

// In the reference box's frame: slides the other box's nearest face along `normal` on to the reference face, and
// keeps the overlap. Sliding along the normal, not the face's own axis, makes this right for crossed edges too.
void clip_faces(const Vec3& half, const Vec3& other_half, const Vec3& other_centre, const Mat3& other_basis,
                const Vec3& normal, float margin, BoxContact& contact) {
  const int axis = largest_axis(glm::abs(normal));
  const int u = (axis + 1) % 3;
  const int v = (axis + 2) % 3;
  const float plane = std::copysign(half[axis], normal[axis]);
  const float per_height = 1 / normal[axis];
  const auto project = [&](const Vec3& offset) {
    const float separation = offset[axis] * per_height;
    return Vec3(offset[u] - separation * normal[u], offset[v] - separation * normal[v], separation);
  };

  const Vec3 other_normal = normal * other_basis;
  const int facing = largest_axis(glm::abs(other_normal));
  Vec3 face_centre = other_centre - other_basis[facing] * std::copysign(other_half[facing], other_normal[facing]);
  face_centre[axis] -= plane;
  const Vec3 middle = project(face_centre);
  const Vec3 first = project(other_basis[(facing + 1) % 3] * other_half[(facing + 1) % 3]);
  const Vec3 second = project(other_basis[(facing + 2) % 3] * other_half[(facing + 2) % 3]);

  Polygon polygon;
  polygon.count = 4;
  polygon.corners[0] = middle + first + second;
  polygon.corners[1] = middle - first + second;
  polygon.corners[2] = middle - first - second;
  polygon.corners[3] = middle + first - second;
  const Vec3 reach = glm::abs(middle) + glm::abs(first) + glm::abs(second);
  Polygon scratch;
  if (const float limit = half[u] - face_inset; reach.x > limit) {
    clip<0>(polygon, 1, limit, scratch);
    clip<0>(scratch, -1, limit, polygon);
  }
  if (const float limit = half[v] - face_inset; reach.y > limit) {
    clip<1>(polygon, 1, limit, scratch);
    clip<1>(scratch, -1, limit, polygon);
  }

  contact.count = 0;
  for (int i = 0; i < polygon.count; ++i) {
    const Vec3& corner = polygon.corners[i];
    if (corner.z > margin) continue;
    BoxContact::Point& point = contact.points[contact.count++];
    point.on_a[axis] = plane;
    point.on_a[u] = corner.x;
    point.on_a[v] = corner.y;
    point.separation = corner.z;
  }
}

}  // namespace

void find_contact_points(const Vec3& half_a, const Vec3& half_b, const Vec3& between, const RelativeRotation& rotation,
                         const BoxAxis& axis, float margin, BoxContact& contact) {
  contact.normal = axis.direction;
  contact.separation = axis.separation;
  const Vec3 normal_in_b = contact.normal * rotation.basis;
  if (max_component(glm::abs(contact.normal)) + 1e-4F >= max_component(glm::abs(normal_in_b))) {
    clip_faces(half_a, half_b, between, rotation.basis, contact.normal, margin, contact);
    return;
  }
  clip_faces(half_b, half_a, -(between * rotation.basis), glm::transpose(rotation.basis), -normal_in_b, margin,
             contact);
  for (int i = 0; i < contact.count; ++i) {
    BoxContact::Point& point = contact.points[i];
    point.on_a = between + rotation.basis * point.on_a - contact.normal * point.separation;
  }
}

BoxAxis find_separating_axis(const Vec3& half_a, const Vec3& half_b, const Vec3& between,
                             const RelativeRotation& rotation) {
  BoxAxis best = best_face_axis(half_a, half_b, between, rotation);
  float to_beat = best.separation + edge_preference;
  try_edge_axes<0>(half_a, half_b, between, rotation, to_beat, best);
  try_edge_axes<1>(half_a, half_b, between, rotation, to_beat, best);
  try_edge_axes<2>(half_a, half_b, between, rotation, to_beat, best);
  if (glm::dot(best.direction, between) < 0) best.direction = -best.direction;
  return best;
}

bool collide_boxes(const Vec3& half_a, const Vec3& half_b, const Vec3& between, const RelativeRotation& rotation,
                   float margin, BoxContact& contact) {
  const BoxAxis best = find_separating_axis(half_a, half_b, between, rotation);
  if (best.separation > margin) return false;

  find_contact_points(half_a, half_b, between, rotation, best, margin, contact);
  return true;
}

bool collide_on_face(const Vec3& half_a, const Vec3& half_b, const Vec3& between, const RelativeRotation& rotation,
                     int face, float max_depth, float margin, BoxContact& contact) {
  const Vec3 direction = face < 3 ? Mat3(1)[face] : rotation.basis[face - 3];
  const float separation = std::abs(glm::dot(between, direction)) - glm::dot(glm::abs(direction), half_a) -
                           glm::dot(glm::abs(direction * rotation.basis), half_b);
  if (separation < -max_depth) return false;
  find_contact_points(half_a, half_b, between, rotation,
                      {glm::dot(direction, between) < 0 ? -direction : direction, separation}, margin, contact);
  return contact.count > 0;
}

}  // namespace talus
