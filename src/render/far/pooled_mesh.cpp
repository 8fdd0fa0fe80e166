#include "render/far/pooled_mesh.hpp"

namespace talus {

PooledMesh::~PooledMesh() {
  hide();
  if (range.words > 0) pool_.release(range);
}

void PooledMesh::show(const Seams& around) {
  TALUS_ASSERT(state_ != State::making);
  seams = around;
  if (!has_surface() && (counts.caps == 0 || seams.capped_sides == 0)) return hide();
  if (shown_at_) return;
  shown_at_ = stage_.shown.size();
  stage_.shown.push_back(this);
  if (has_surface()) stage_.changed.push_back(box);
}

void PooledMesh::hide() {
  if (!shown_at_) return;
  stage_.shown[*shown_at_] = stage_.shown.back();
  stage_.shown.back()->shown_at_ = shown_at_;
  stage_.shown.pop_back();
  shown_at_.reset();
  if (!is_net() || counts.quads > 0) stage_.changed.push_back(box);
}

bool PooledMesh::hold(std::uint32_t words) {
  const std::optional<FarPool::Range> found = words > 0 ? pool_.allocate(words) : FarPool::Range();
  state_ = found ? State::ready : State::no_room;
  range = found.value_or(FarPool::Range());
  return range.words > 0;
}

bool PooledMesh::hold_net(const layout::NetCounts& counted) {
  // Only noise has so many vertices. A chunk that is solid throughout has none, and a cap on each side.
  if (counted.vertices > layout::net_max_vertices ||
      (counted.vertices == 0 && counted.caps > 0 && counted.fluid_quads == 0)) {
    become_box();
    return false;
  }
  const bool has_solid = counted.quads + counted.caps > 0;
  if (!has_solid && counted.fluid_quads == 0) return hold(0);
  const bool held = hold(3 * (counted.vertices + counted.parents) + 2 * (counted.quads + counted.caps) +
                         layout::net_fluid_words * counted.fluid_quads);
  if (held) counts = counted;
  return held;
}

void PooledMesh::become_box() {
  counts = {.caps = FarPool::box_words / 2};
  state_ = State::ready;
}

layout::NetJob PooledMesh::parts() const {
  layout::NetJob job{.first_vertex = range.first};
  job.first_parent = job.first_vertex + 3 * counts.vertices;
  job.first_quad = job.first_parent + 3 * counts.parents;
  job.first_cap = job.first_quad + 2 * counts.quads;
  job.first_fluid = job.first_cap + 2 * counts.caps;
  return job;
}

}  // namespace talus
