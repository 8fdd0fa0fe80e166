#include "elements/powders.hpp"

#include <cmath>
#include <numbers>
#include <unordered_map>

#include "elements/batch.hpp"
#include "elements/undermining.hpp"

namespace talus {
namespace {

constexpr int block_shift = 2;
constexpr int blocks_per_edge = chunk_edge >> block_shift;
constexpr double grain_fall_speed = 4.5;  // m/s under the Earth's gravity, as are the next two.
constexpr double grain_sink_speed = 1.2;
constexpr double grain_slide_speed = 2;
// Cells of drop that are forgiven: the steepest of sixteen rays over rough ground is steeper than the ground is.
constexpr float roughness = 0.7F;

// A grain looks for a way down along sixteen rays of about one length, a block's edge, so that piles come out round.
struct Ray {
  IVec3 stride;
  int strides;
  float length;  // Of a stride.
};

constexpr std::array<Ray, 16> make_rays() {
  constexpr float root_5 = 2.236068F;
  std::array<Ray, 16> made{{{{1, 0, 0}, 4, 1},
                            {{2, 0, 1}, 2, root_5},
                            {{1, 0, 1}, 3, std::numbers::sqrt2_v<float>},
                            {{1, 0, 2}, 2, root_5}}};
  for (std::size_t i = 4; i < made.size(); ++i) {
    const Ray& turned = made[i - 4];
    made[i] = {{-turned.stride.z, 0, turned.stride.x}, turned.strides, turned.length};
  }
  return made;
}

constexpr std::array<Ray, 16> rays = make_rays();

// A library's tangent would differ between platforms.
float slope_of(float degrees) {
  const float x = degrees * (std::numbers::pi_v<float> / 180);
  return x * (15 - x * x) / (15 - 6 * x * x);
}

Mask powder_voxels(const Chunk& chunk, const Palette& palette) {
  return voxels_passing(chunk,
                        [&](Voxel voxel) { return palette.material(voxel).powder && !palette.material(voxel).fluid; });
}

void add_block(Powders::Blocks& blocks, const IVec3& local) {
  const IVec3 block = local >> block_shift;
  blocks[block.y] |= std::uint64_t{1} << (block.z * blocks_per_edge + block.x);
}

template <class Visit>
void for_each_block(const Powders::Blocks& blocks, const Visit& visit) {
  for (int y = 0; y < blocks_per_edge; ++y) {
    for (std::uint64_t bits = blocks[y]; bits != 0; bits &= bits - 1) {
      const int bit = std::countr_zero(bits);
      visit(IBox{IVec3(0), IVec3(1 << block_shift)}.moved(IVec3(bit % blocks_per_edge, y, bit / blocks_per_edge)
                                                          << block_shift));
    }
  }
}

Mask voxels_of_blocks(const Powders::Blocks& blocks) {
  Mask voxels;
  for_each_block(blocks, [&](const IBox& box) {
    for (int y = box.min.y; y < box.max.y; ++y) {
      for (int z = box.min.z; z < box.max.z; ++z) voxels.rows[row_index(y, z)] |= row_bits(box.min.x, box.max.x);
    }
  });
  return voxels;
}

void add_blocks_of(Powders::Blocks& blocks, const Mask& voxels) {
  for (int row = 0; row < chunk_rows; ++row) {
    for (std::uint32_t bits = voxels.rows[row]; bits != 0;) {
      const int x = std::countr_zero(bits);
      add_block(blocks, {x, row >> chunk_shift, row & (chunk_edge - 1)});
      bits &= ~(0xfU << (x & ~3));
    }
  }
}

// One turn of every grain, on a copy of what blocks the way.
class Avalanche {
 public:
  explicit Avalanche(ElementContext& context) : context_(context), world_(context.world) {
    const double per_turn = std::sqrt(context.gravity / 9.81) * turn_seconds / world_.voxel_size();
    // All grains fall in the same turns, so a falling heap keeps its shape.
    const auto cells_now = [&](double speed) {
      const auto turn = static_cast<double>(context.turn());
      return static_cast<int>(std::floor((turn + 1) * speed * per_turn) - std::floor(turn * speed * per_turn));
    };
    fall_ = cells_now(grain_fall_speed);
    const double turns_apart = std::max(1.0, 1 / (grain_fall_speed * per_turn));
    sink_chance_ = static_cast<float>(grain_sink_speed * per_turn * turns_apart);
    slide_chance_ = static_cast<float>(grain_slide_speed * per_turn * turns_apart);
  }

  bool moves_now() const { return fall_ > 0; }

  void move_grains(const IVec3& position, const Mask& grains) {
    const Patch& home = patch(position);
    for (int row = 0; row < chunk_rows; ++row) {
      std::uint32_t bits = grains.rows[row];
      if (bits == 0) continue;
      const IVec3 first(0, row >> chunk_shift, row & (chunk_edge - 1));
      if (first.y > 0 && first.z > 0 && first.z < chunk_edge - 1) {
        const auto& blocked = home.blocked.rows;
        bits &=
            ~(blocked[row - chunk_edge] & blocked[row - 1] & blocked[row + 1] & blocked[row] << 1 & blocked[row] >> 1);
      }
      for (; bits != 0; bits &= bits - 1) {
        const IVec3 local = first + IVec3(std::countr_zero(bits), 0, 0);
        move_grain(chunk_origin(position) + local, home.chunk->at(local));
      }
    }
  }

  // Writes the grains, and adds the blocks that are to be looked at next.
  void finish(Powders::BlockSet& restless) {
    for (const auto& [position, done] : patches_) {
      for_each_block(done.waiting, [&](const IBox& box) { add_block(restless[position], box.min); });
      // Grains up to a ray away, and higher, may have lost their footing.
      for_each_block(done.vacated, [&](const IBox& box) {
        for_each_cell({{-1, 0, -1}, {2, 2, 2}}, [&](const IVec3& step) {
          const IVec3 cell = chunk_origin(position) + box.min + step * (1 << block_shift);
          add_block(restless[chunk_of(cell)], within_chunk(cell));
        });
      });
    }
    batch_.commit(world_);
    undermining_.settle(context_);
  }

 private:
  struct Patch {
    ChunkRef chunk;
    Mask blocked;
    Mask wet;
    Mask trodden;  // Blocked at any time in this turn.
    Powders::Blocks vacated{};
    Powders::Blocks waiting{};
  };

  Patch& patch(const IVec3& position) {
    auto& [key, recent] = recent_[(position.x & 1) | (position.y & 1) << 1 | (position.z & 1) << 2];
    if (recent != nullptr && key == position) return *recent;
    const auto [entry, is_new] = patches_.try_emplace(position);
    Patch& found = entry->second;
    if (is_new) {
      found.chunk = world_.chunk(terrain_id, position);
      found.wet = fluid_voxels(*found.chunk, world_.palette());
      found.blocked = Mask(found.chunk->filled()).remove(found.wet);
      if (!world_.limits().contains(voxels_of(position)))
        found.blocked |= Mask(Mask::all()).remove(Mask::of_box(world_.limits().moved(-chunk_origin(position))));
      found.trodden = found.blocked;
    }
    key = position;
    return *(recent = &found);
  }

  bool is_open(const IVec3& cell) { return !patch(chunk_of(cell)).blocked.test(within_chunk(cell)); }
  // Grains that slid into what others had just left would all lean the way that they are looked at.
  bool is_clear(const IVec3& cell) { return !patch(chunk_of(cell)).trodden.test(within_chunk(cell)); }
  bool is_wet(const IVec3& cell) { return patch(chunk_of(cell)).wet.test(within_chunk(cell)); }

  void move_grain(const IVec3& cell, Voxel grain) {
    IVec3 to = cell - one_up;
    float chance = 1;
    if (!is_open(to)) {
      const std::optional<IVec3> slid = way_down(cell, slope_of(context_.rules_of(grain).repose));
      if (!slid) return;
      to = *slid;
      chance = slide_chance_;
    } else if (!is_wet(to)) {
      for (int i = 1; i < fall_ && is_open(to - one_up) && !is_wet(to - one_up); ++i) --to.y;
    }
    if (is_wet(to)) chance = std::min(chance, sink_chance_);
    if (chance < 1 && context_.random_at(cell, 1).unit() >= chance) to = cell;
    add_block(patch(chunk_of(to)).waiting, within_chunk(to));
    if (to != cell) swap(cell, to, grain);
  }

  std::optional<IVec3> way_down(const IVec3& cell, float slope) {
    const std::array<bool, 4> open{is_clear(cell + IVec3(1, 0, 0)), is_clear(cell + IVec3(0, 0, 1)),
                                   is_clear(cell - IVec3(1, 0, 0)), is_clear(cell - IVec3(0, 0, 1))};
    if (!(open[0] || open[1] || open[2] || open[3])) return std::nullopt;
    const float grip = context_.grain_at({cell.x, 0, cell.z});
    const auto first = static_cast<std::size_t>(context_.random_at(cell).below(rays.size()));
    for (std::size_t i = 0; i < rays.size(); ++i) {
      const std::size_t index = (first + i) % rays.size();
      // It leaves by the side that the ray is nearest to; on a diagonal, by either.
      if (!open[(index + 1) / 4 % 4] && !open[(index + 2) / 4 % 4]) continue;
      if (const std::optional<IVec3> found = roll(cell, rays[index], slope, grip)) return found;
    }
    return std::nullopt;
  }

  // The first step down along a ray, if the ground there falls more steeply than `slope`. Heights are whole, so the
  // last drop is rounded by the column's `grip`, which leaves the mean slope the same in every direction.
  std::optional<IVec3> roll(const IVec3& cell, const Ray& ray, float slope, float grip) {
    std::optional<IVec3> first_step;
    IVec3 at = cell;
    for (int stride = 1; stride <= ray.strides; ++stride) {
      if (ray.length > 2 && !is_clear(at + glm::sign(ray.stride))) break;
      at += ray.stride;
      if (!is_clear(at)) break;
      while (cell.y - at.y <= 2 * ray.strides && is_clear(at - one_up)) {
        --at.y;
        if (!first_step) first_step = at;
      }
      const float allowed = slope * ray.length * static_cast<float>(stride);
      // Near by, only a drop that is plainly too deep counts; on a diagonal that takes more, as one step is too little.
      const float most = stride < ray.strides ? std::ceil(allowed + (ray.length > 1 ? 0.5F : 0))
                                              : std::max(std::floor(allowed + grip + roughness), 1.0F);
      if (static_cast<float>(cell.y - at.y + 1) > most) return first_step;
    }
    return std::nullopt;
  }

  void swap(const IVec3& from, const IVec3& to, Voxel grain) {
    const auto flip = [](Mask& mask, const IVec3& cell) {
      mask.rows[voxel_index(within_chunk(cell)) / chunk_edge] ^= 1U << within_chunk(cell).x;
    };
    Patch& target = patch(chunk_of(to));
    Patch& source = patch(chunk_of(from));
    Voxel displaced = air;
    if (is_wet(to)) {
      const auto raised = raised_.find(to);
      displaced = raised != raised_.end() ? raised->second : target.chunk->at(within_chunk(to));
      raised_[from] = displaced;
      flip(target.wet, to);
      flip(source.wet, from);
    }
    target.trodden.set(within_chunk(to));
    flip(target.blocked, to);
    flip(source.blocked, from);
    add_block(source.vacated, within_chunk(from));
    batch_.set(from, displaced);
    batch_.set(to, grain);

    if (is_open(from + one_up) || !is_solid(grain)) return;
    undermining_.add(world_.palette(), from, patch(chunk_of(from + one_up)).chunk->at(within_chunk(from + one_up)));
  }

  ElementContext& context_;
  World& world_;
  int fall_;  // Cells.
  float sink_chance_;
  float slide_chance_;
  std::map<IVec3, Patch, CellOrder> patches_;
  std::array<std::pair<IVec3, Patch*>, 8> recent_{};
  std::unordered_map<IVec3, Voxel, CellHash> raised_;  // Fluid that grains have changed places with.
  Undermining undermining_;
  Batch batch_;
};

}  // namespace

void Powders::take_turn() {
  if (restless_.empty() || context_.gravity == 0) return;
  Avalanche avalanche(context_);
  if (!avalanche.moves_now()) return;
  BlockSet next;
  for (const auto& [position, blocks] : restless_) {
    const ActiveArea::Cover cover = context_.area.cover(voxels_of(position));
    if (cover == ActiveArea::Cover::none) {
      next.emplace_hint(next.end(), position, blocks);
      continue;
    }
    Mask grains = powder_voxels(*context_.world.chunk(terrain_id, position), context_.world.palette());
    if (!grains.any()) continue;
    grains &= voxels_of_blocks(blocks);
    if (cover == ActiveArea::Cover::part) {
      Mask paused = grains;
      context_.area.clip(position, grains);
      if (paused.remove(grains).any()) add_blocks_of(next[position], paused);
    }
    avalanche.move_grains(position, grains);
  }
  avalanche.finish(next);
  restless_ = std::move(next);
}

void Powders::notice(const Change& change, const Mask& changed) {
  for_each_touched(change.chunk, changed, [&](const IVec3& position, const Mask& touched) {
    Mask grains = powder_voxels(*context_.world.chunk(terrain_id, position), context_.world.palette());
    grains &= touched;
    if (grains.any()) add_blocks_of(restless_[position], grains);
  });
}

void Powders::visit(StateVisitor& visitor) {
  visit_map(visitor, restless_, [&](Blocks& blocks) { visitor(blocks); });
}

std::int64_t Powders::active_cells() const {
  std::int64_t cells = 0;
  for (const auto& [position, blocks] : restless_) {
    if (context_.area.cover(voxels_of(position)) == ActiveArea::Cover::none) continue;
    Mask grains = powder_voxels(*context_.world.chunk(terrain_id, position), context_.world.palette());
    grains &= voxels_of_blocks(blocks);
    if (context_.area.clip(position, grains)) cells += grains.count();
  }
  return cells;
}

}  // namespace talus
