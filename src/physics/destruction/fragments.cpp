#include "physics/destruction/fragments.hpp"

#include <algorithm>

#include "physics/destruction/piece_finder.hpp"
#include "talus/physics/physics.hpp"
#include "talus/world/detail/region.hpp"

namespace talus {
namespace {

constexpr std::size_t max_boxes = 100'000;

IBox bounds_of(const ChunkMap& chunks) {
  IBox bounds;
  chunks.for_each([&](const IVec3& position, const ChunkRef& chunk) {
    bounds = bounds.merged(chunk->filled().bounds().moved(chunk_origin(position)));
  });
  return bounds;
}

// The voxels, moved by -`corner`, which puts them all in the chunk at the origin.
ChunkRef repack(const ChunkMap& chunks, const IVec3& corner) {
  ChunkRef packed = Chunk::uniform(air);
  chunks.for_each([&](const IVec3& position, const ChunkRef& chunk) {
    for (std::size_t entry = 0; entry < chunk->entries().size(); ++entry) {
      Mask moved;
      chunk->mask_of_entry(entry).for_each(
          [&](const IVec3& local) { moved.set(chunk_origin(position) + local - corner); });
      if (moved.any()) packed = packed->painted(moved, chunk->entries()[entry]);
    }
  });
  return packed;
}

// A box for each row along x of the voxels whose centres it holds. `sphere` is in voxels.
void add_rows(const Sphere& sphere, std::vector<IBox>& rows) {
  const DVec3 centre = sphere.centre - 0.5;
  const IVec3 first(glm::ceil(centre - sphere.radius));
  const IVec3 last(glm::floor(centre + sphere.radius));
  for_each_cell({{0, first.y, first.z}, {1, last.y + 1, last.z + 1}}, [&](const IVec3& row) {
    const DVec2 aside(row.y - centre.y, row.z - centre.z);
    const double squared = sphere.radius * sphere.radius - glm::dot(aside, aside);
    if (squared < 0) return;
    const double half = std::sqrt(squared);
    rows.push_back(
        {IVec3(std::ceil(centre.x - half), row.y, row.z), IVec3(std::floor(centre.x + half), row.y, row.z) + 1});
  });
}

}  // namespace

Body& add_fragment(const World& world, BodySet& bodies, const ChunkMap& chunks, const Body* parent,
                   std::uint64_t cause) {
  const IBox bounds = bounds_of(chunks);
  const bool small = chunks.size() > 1 && max_component(bounds.size()) <= chunk_edge;
  const IVec3 corner = small ? bounds.min : chunk_origin(chunk_of(bounds.min));
  auto moved = std::make_shared<ChunkMap>();
  if (small) {
    moved->set(IVec3(0), repack(chunks, corner));
  } else {
    chunks.for_each(
        [&](const IVec3& position, const ChunkRef& chunk) { moved->set(position - chunk_of(corner), chunk); });
  }

  const auto at_corner = [&](const Pose& pose) {
    return Pose{pose.to_world(DVec3(corner) * world.voxel_size()), pose.rotation};
  };
  const Volume terrain{.cause = cause};
  const Volume& source = parent != nullptr ? *parent->volume : terrain;
  Body& body = bodies.add({.pose = at_corner(source.pose),
                           .chunks = std::move(moved),
                           .pattern_origin = source.pattern_origin + corner,
                           .cause = source.cause},
                          Vec3(0), Vec3(0));
  if (parent != nullptr) {
    body.traits = parent->traits;
    body.traits.kinematic = false;
    body.previous = at_corner(parent->previous);
    bodies.set_motion(body, parent->frame.velocity_at(body.frame.centre), parent->frame.spin);
  }
  return body;
}

Result<std::vector<ChunkMap>> split_into_bodies(const ChunkMap& voxels) {
  constexpr std::size_t max_pieces = 20'000;
  PieceFinder finder(voxels);
  voxels.for_each([&](const IVec3& position, const ChunkRef&) { finder.search_chunk(position); });
  if (finder.piece_count() > max_pieces)
    return fail("it would be {} bodies, and the limit is {}", finder.piece_count(), max_pieces);
  std::vector<ChunkMap> pieces;
  for (std::size_t piece = 0; piece < finder.piece_count(); ++piece) {
    if (finder.voxels_in(piece) > max_body_voxels)
      return fail("a body would have {} voxels, and the limit is {}", finder.voxels_in(piece), max_body_voxels);
    pieces.push_back(finder.extract(piece).chunks);
  }
  return pieces;
}

Result<Volume> build_volume(const World& world, const BodyOptions& options) {
  if (!is_solid(options.voxel)) {
    return fail("a body must be solid, and \"{}\" is not", world.palette().material(options.voxel).name);
  }
  if (options.boxes.size() > max_boxes)
    return fail("a body has at most {} boxes, not {}", max_boxes, options.boxes.size());
  std::vector<IBox> boxes;
  boxes.reserve(options.boxes.size());
  for (const DBox& box : options.boxes) boxes.push_back(Region(box, world.voxel_size()).bounds());
  for (const Sphere& sphere : options.spheres) {
    add_rows({sphere.centre / world.voxel_size(), sphere.radius / world.voxel_size()}, boxes);
    if (boxes.size() > max_boxes) return fail("the body's spheres have over {} rows of voxels", max_boxes);
  }
  IBox bounds;
  for (const IBox& box : boxes) bounds = bounds.merged(box);
  if (bounds.empty())
    return fail("the body is empty: its boxes hold no voxel centre at {} m a voxel", world.voxel_size());
  if (max_component(bounds.size()) > max_body_span) {
    return fail("the body is {} voxels long, and the limit is {}", max_component(bounds.size()), max_body_span);
  }

  auto chunks = std::make_shared<ChunkMap>();
  std::int64_t voxels = 0;
  for (const IBox& box : boxes) {
    const IVec3 size = box.size();
    if (box.empty()) continue;
    if (std::int64_t{size.x} * size.y * size.z > max_body_voxels) voxels = std::int64_t{size.x} * size.y * size.z;
    for_each_cell(voxels > max_body_voxels ? IBox() : chunks_of(box.moved(-bounds.min)), [&](const IVec3& position) {
      const ChunkRef* known = chunks->find(position);
      const ChunkRef before = known != nullptr ? *known : Chunk::uniform(air);
      ChunkRef after = before->painted(Mask::of_box(box.moved(-bounds.min - chunk_origin(position))), options.voxel);
      voxels += after->count() - before->count();
      chunks->set(position, std::move(after));
    });
    if (voxels > max_body_voxels)
      return fail("the body has {} voxels or more, and the limit is {}", voxels, max_body_voxels);
  }

  PieceFinder finder(*chunks);
  chunks->for_each([&](const IVec3& position, const ChunkRef&) { finder.search_chunk(position); });
  if (finder.piece_count() > 1) {
    return fail("the body is not connected: its boxes form {} pieces that share no face", finder.piece_count());
  }
  return Volume{.pose = {options.pose.to_world(DVec3(bounds.min) * world.voxel_size()), options.pose.rotation},
                .chunks = std::move(chunks)};
}

}  // namespace talus
