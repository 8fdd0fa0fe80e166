#include "elements/water/water.hpp"

#include "elements/water/falls.hpp"
#include "elements/water/films.hpp"
#include "elements/water/flow_kernels.hpp"
#include "elements/water/painter.hpp"
#include "elements/water/silt.hpp"
#include "elements/water/turn_kernels.hpp"
#include "talus/core/jobs.hpp"

namespace talus {
namespace {

constexpr std::uint64_t turns_per_rest_check = 10;
constexpr std::uint64_t turns_per_calming = 2;
constexpr std::uint64_t turns_per_opening = 4;
constexpr int checks_for_rest = 3;
constexpr float resting_speed = 0.03F;              // m/s.
constexpr float resting_change = 0.3F * one_level;  // Between checks.
// Rounding to levels can keep a pool trembling, which counts as rest once it has gone on for long enough.
constexpr float trembling_change = 2.5F * one_level;
constexpr int checks_of_trembling = 20;
constexpr float rushing_speed = 1;       // m/s.
constexpr float reported_speed = 0.25F;  // m/s.
constexpr std::size_t sheets_per_job = 12;

bool still_moves(const FlowLaw& law, Sheet& sheet) {
  Sheet::Pools& pools = sheet.pools;
  const float slow = resting_speed / law.metres_per_second;
  const float fast = rushing_speed / law.metres_per_second;
  int moving = 0;
  int stirring = 0;
  int rushing = 0;
  for (int i = 0; i < Sheet::slots; ++i) {
    // Pressure alone may tremble, since nothing shows it.
    const float depth = lesser(pools.depth[i], pools.room[i]);
    const float speed =
        depth > law.shallow() ? greater(std::abs(pools.velocity[0][i]), std::abs(pools.velocity[1][i])) : 0;
    const float change = std::abs(depth - pools.reference[i]);
    moving |= int{change > resting_change} | int{speed > slow};
    stirring |= int{change > trembling_change} | int{speed > 2 * slow};
    rushing |= int{speed > fast};
    pools.reference[i] = depth;
  }
  sheet.rushing = rushing != 0;
  sheet.trembling = stirring != 0 ? 0 : std::min(sheet.trembling + 1, checks_of_trembling);
  return moving != 0 && sheet.trembling < checks_of_trembling;
}

bool is_open_water(const Sheet& sheet) {
  const Sheet::Pools& pools = sheet.pools;
  if (sheet.cover != ActiveArea::Cover::whole || std::ranges::count(pools.used, ~0U) != chunk_edge) return false;
  for (int i = 0; i < Sheet::slots; ++i) {
    const float east = i % chunk_edge == chunk_edge - 1 ? pools.room[i] : pools.pipes[0].opening[i];
    const float south = i / chunk_edge == chunk_edge - 1 ? pools.room[i] : pools.pipes[1].opening[i];
    if (std::min({east, south, pools.link_above[i], -pools.link_below[i]}) < Sheet::sky_high || pools.freedom[i] == 0)
      return false;
  }
  return true;
}

void flow_together(const FlowLaw& law, std::span<Sheet* const> sheets, JobSystem& jobs) {
  for (int substep = 0; substep < law.substeps; ++substep) {
    for (Sheet* sheet : sheets) flow_over_bridges(law, *sheet);
    jobs.parallel_for(sheets.size(), sheets_per_job, [&](std::size_t begin, std::size_t end) {
      for (std::size_t i = begin; i < end; ++i) flow_within(law, *sheets[i]);
    });
  }
}

// The same result, for one thread. Bridges lead within a tile or to one that is later in the order of origins. So each
// substep can follow a row of tiles behind the last, and find them still in the cache.
void flow_in_a_front(const FlowLaw& law, std::span<Sheet* const> sheets) {
  std::vector<std::size_t> done(law.substeps);
  while (done.back() < sheets.size()) {
    for (int substep = 0; substep < law.substeps; ++substep) {
      const std::size_t first = done[substep];
      if (first == sheets.size()) continue;
      const IVec3 tile = sheets[first]->origin;
      if (substep > 0 && done[substep - 1] < sheets.size() &&
          !CellOrder()(tile + IVec3(0, 0, chunk_edge), sheets[done[substep - 1]]->origin))
        break;
      std::size_t& last = done[substep];
      while (last < sheets.size() && sheets[last]->origin == tile) flow_over_bridges(law, *sheets[last++]);
      for (std::size_t i = first; i < last; ++i) flow_within(law, *sheets[i]);
    }
  }
}

}  // namespace

std::vector<Sheet*> Water::running_sheets() const {
  std::vector<Sheet*> running;
  std::ranges::copy_if(network_.sheets(), std::back_inserter(running), &Sheet::running);
  return running;
}

void Water::flow() {
  if (network_.sheets().empty()) return;
  const std::vector<Sheet*> running = running_sheets();
  const FlowLaw& law = network_.law();
  std::vector<Sheet*> ordered = running;
  std::ranges::stable_sort(ordered, CellOrder(), &Sheet::origin);
  if (context_.jobs.threads() > 1 && ordered.size() > sheets_per_job) {
    flow_together(law, ordered, context_.jobs);
  } else {
    flow_in_a_front(law, ordered);
  }
  Survey survey(context_);
  for (Sheet* sheet : running)
    for_each_pool(*sheet, find_pools(law, *sheet, PoolTest::outgrew_links),
                  [&](Pool pool) { network_.link(pool, survey); });
}

std::vector<Change> Water::take_turn() {
  if (network_.sheets().empty() && stirred_.empty()) return {};
  Survey survey(context_);
  wake_stirred(survey);
  if (context_.turn() % turns_per_rest_check == 1 && context_.gravity > 0)
    find_ways_down(context_, network_, running_sheets(), survey);
  prepare_falls(context_, network_, running_sheets(), survey);

  const std::vector<Sheet*> running = running_sheets();
  for (Sheet* sheet : running) drain_films(context_, network_, *sheet);
  const std::vector<Spill> spills = settle_levels(network_, running);
  carry_silt(context_, network_, running);
  launch_falls(context_, network_, spills);
  advance_falls(context_, network_, running);
  Painter painter(context_.world, network_);
  for (Sheet* sheet : running) painter.paint(*sheet);
  std::vector<Change> written = painter.commit();

  restate_depths(network_.law(), running);
  if (context_.turn() % turns_per_calming == 0) {
    for (Sheet* sheet : running) calm_swell(network_.law(), *sheet);
  }
  apply_area();
  if (context_.turn() % turns_per_opening == 0) {
    for (Sheet* sheet : running) sheet->open_water = sheet->open_water || is_open_water(*sheet);
  }
  if (context_.turn() % turns_per_rest_check == 0) put_to_rest(running);
  return written;
}

void Water::wake_stirred(Survey& survey) {
  for (const auto& [position, due] : context_.area.take(stirred_)) {
    std::array<int, Sheet::slots> done_below{};
    due.for_each([&](const IVec3& local) {
      const IVec3 cell = chunk_origin(position) + local;
      int& done = done_below[slot_of(local)];
      if (local.y < done || survey.reader().fluid(cell) == air) return;
      const Pool pool = network_.load(cell, survey);
      network_.link(pool, survey);
      pool.sheet->quiet = pool.sheet->trembling = 0;
      done = pool.detail().ceiling - chunk_origin(position).y;
    });
  }
}

// A pipe is open while the higher of its two surfaces is in the area.
void Water::apply_area() {
  using Cover = ActiveArea::Cover;
  for (Sheet* sheet : network_.sheets()) {
    sheet->cover = context_.area.cover(sheet->bounds);
    sheet->open_water = sheet->open_water && sheet->cover == Cover::whole;
    sheet->held_back = sheet->cover != Cover::whole && !sheet->drops.empty();
  }
  const auto opening_of = [&](Pool a, Pool b, float gap) {
    if (a.sheet->cover == Cover::whole && b.sheet->cover == Cover::whole) return gap;
    const int y = std::max(a.top_cell().y, b.top_cell().y);
    if (a.sheet->running() && b.sheet->running() && context_.area.holds(a.cell(y)) && context_.area.holds(b.cell(y)))
      return gap;
    if (a.level() + b.level() > 0) a.sheet->held_back = b.sheet->held_back = true;
    return 0.0F;
  };
  for (Sheet* sheet : network_.sheets()) {
    for (Bridge& bridge : sheet->bridges) {
      const bool runs = sheet->running() || bridge.to->running();
      bridge.opening = runs ? opening_of({sheet, bridge.a}, {bridge.to, bridge.b}, bridge.gap) : 0;
    }
    if (!sheet->running() || (sheet->all_open && sheet->cover == Cover::whole)) continue;
    sheet->all_open = sheet->cover == Cover::whole;
    for (int axis = 0; axis < 2; ++axis) {
      Sheet::Pipes& pipes = sheet->pools.pipes[axis];
      pipes.opening = pipes.gap;
      for (int slot = 0; slot < Sheet::slots && sheet->cover == Cover::part; ++slot) {
        if (pipes.gap[slot] > 0)
          pipes.opening[slot] = opening_of({sheet, slot}, {sheet, slot + Sheet::strides[axis]}, pipes.gap[slot]);
      }
    }
  }
}

// A sheet goes once it and all that it is joined to are quiet.
void Water::put_to_rest(std::span<Sheet* const> running) {
  for (Sheet* sheet : running) {
    const bool clearing = sheet->cloudy != air && context_.settings.weathering;
    sheet->quiet = still_moves(network_.law(), *sheet) || clearing ? 0 : std::min(sheet->quiet + 1, checks_for_rest);
    sheet->needed = false;
  }
  const auto is_lively = [](const Sheet& sheet) { return sheet.running() && sheet.quiet < checks_for_rest; };
  for (Sheet* sheet : running) {
    for (const Bridge& bridge : sheet->bridges) {
      sheet->needed = sheet->needed || is_lively(*bridge.to);
      bridge.to->needed = bridge.to->needed || is_lively(*sheet);
    }
  }
  for (Sheet* sheet : running) {
    const bool paused = sheet->held_back || !sheet->running() || network_.law().gravity == 0;
    if (!is_lively(*sheet) && !sheet->needed && !paused && sheet->drops.empty()) network_.remove(*sheet);
  }
}

void Water::notice(const Change& change, const Mask& changed) {
  const Palette& palette = context_.world.palette();
  // A solid that only changed its material or its condition is the same to a fluid.
  Mask relevant = changed;
  relevant.remove(Mask(change.before->solid()) &= change.after->solid());
  if (!relevant.any()) return;
  network_.forget(change.chunk, relevant, orphaned_);
  for_each_touched(change.chunk, relevant, [&](const IVec3& position, const Mask& touched) {
    const ChunkRef chunk = context_.world.chunk(terrain_id, position);
    if (!chunk->may_hold_passable()) return;
    Mask wet = fluid_voxels(*chunk, palette);
    wet &= touched;
    if (wet.any()) stirred_[position] |= wet;
  });
}

void Water::catch_up() {
  if (orphaned_.empty()) return;
  Survey survey(context_);
  network_.restore(orphaned_, survey);
  orphaned_.clear();
}

void Water::visit(StateVisitor& visitor) {
  visit_voxel_set(visitor, stirred_);
  // The voxels hold all the fluid, so without the network only its motion is lost.
  std::vector<IBox> moving;
  for (const Sheet* sheet : network_.sheets()) moving.push_back(sheet->bounds);
  visitor.list(moving);
  network_.visit(visitor.cache());
  if (!visitor.cache().blank()) return;
  const World& world = context_.world;
  for (const IBox& box : moving) {
    const glm::i64vec3 size = glm::i64vec3(box.max) - glm::i64vec3(box.min);
    const bool fits_a_sheet = size.x <= chunk_edge && size.z <= chunk_edge && size.y <= 1 << 20;
    if (!visitor.expect(fits_a_sheet && (box.empty() || world.limits().contains(box)), "where fluid moves")) return;
    for_each_cell(chunks_of(box), [&](const IVec3& position) {
      if (const Mask wet = fluid_voxels(*world.chunk(terrain_id, position), world.palette()); wet.any())
        stirred_[position] |= wet;
    });
  }
}

Vec2 Water::velocity_at(const IVec3& cell) const {
  const Pool pool = network_.find(cell);
  return pool && pool.sheet->running() ? pool.velocity() * network_.law().metres_per_second : Vec2(0);
}

void Water::report(Activity& activity) const {
  activity.active_cells += context_.area.count(stirred_);
  for (Sheet* sheet : network_.sheets()) {
    if (!sheet->running() || sheet->quiet >= checks_for_rest) continue;
    int cells = 0;
    for (const std::int32_t level : sheet->pools.level) cells += (level + full_fill - 1) / full_fill;
    for (const Drop& drop : sheet->drops) cells += (drop.levels + full_fill - 1) / full_fill;
    activity.active_cells += cells;
    for (int z = Current::spacing / 2; z < chunk_edge; z += Current::spacing) {
      for (int x = Current::spacing / 2; x < chunk_edge; x += Current::spacing) {
        const Pool pool{sheet, row_index(z, x)};
        const Vec2 velocity = pool.velocity() * network_.law().metres_per_second;
        if (pool.level() == 0 || glm::dot(velocity, velocity) < reported_speed * reported_speed) continue;
        const DVec3 at(pool.cell(0).x + 0.5, pool.surface(), pool.cell(0).z + 0.5);
        activity.currents.push_back({at * context_.world.voxel_size(), velocity});
      }
    }
  }
}

}  // namespace talus
