#include "elements/weathering.hpp"

#include "elements/undermining.hpp"
#include "elements/water/silt.hpp"

namespace talus {
namespace {

// Each chunk has its turn once in a round.
constexpr std::uint64_t turns_per_round = 10;
constexpr auto round_seconds = static_cast<float>(turns_per_round * turn_seconds);
constexpr std::size_t max_patients = 8192;  // In a chunk; the others wait.
constexpr float eroding_speed = 0.2F;       // m/s.
constexpr float harmless_scour = 5;         // Metres of flow: one slosh wears nothing.
constexpr double shore_width = 3;           // Metres.
constexpr double shore_height = 0.5;

bool can_weather(const MaterialRules& rules) { return rules.soaks.into || rules.dissolves.into || rules.dries.into; }

// Whether a fluid was generated near enough for its waves to reach a cell.
bool is_on_shore(const World& world, const IVec3& cell) {
  const int width = static_cast<int>(std::ceil(shore_width / world.voxel_size()));
  const int height = static_cast<int>(std::ceil(shore_height / world.voxel_size()));
  const IBox reach{cell - IVec3(width, height, width), cell + IVec3(width, 0, width) + 1};
  bool found = false;
  for_each_cell(chunks_of(reach), [&](const IVec3& position) {
    if (found) return;
    const ChunkRef chunk = world.generated()->chunk(position);
    found = chunk->may_hold_passable() &&
            (fluid_voxels(*chunk, world.palette()) &= Mask::of_box(reach.moved(-chunk_origin(position)))).any();
  });
  return found;
}

// Untouched ground that was generated buried, under a fluid or on its shore is taken to have settled long ago.
// Otherwise one ripple would start a pond eating through its banks, and each voxel that went would make another ripple.
bool is_seasoned(const World& world, const IVec3& cell, Voxel voxel) {
  // Blasts and impacts crack much ground that they leave in place, which is an edit but does not make it new.
  if (world.palette().sound(voxel) != world.generated()->chunk(chunk_of(cell))->at(within_chunk(cell))) return false;
  bool was_open = false;
  for (const IVec3& step : face_steps) {
    const Voxel beside = world.generated()->chunk(chunk_of(cell + step))->at(within_chunk(cell + step));
    if (world.palette().material(beside).fluid) return true;
    was_open = was_open || beside == air;
  }
  return !was_open || (world.generated()->generator().has_fluid() && is_on_shore(world, cell));
}

bool has_turn(const ElementContext& context, const IVec3& place) {
  return (context.turn() + hash_cell(0, place)) % turns_per_round == 0;
}

}  // namespace

struct Weathering::Round {
  Survey survey;
  Batch batch;
  Undermining undermining;
};

void Weathering::notice(const IVec3& chunk, const Mask& changed) {
  if (!context_.settings.weathering) return;
  const World& world = context_.world;
  for_each_touched(chunk, changed, [&](const IVec3& position, const Mask& touched) {
    const ChunkRef holder = world.chunk(terrain_id, position);
    if (std::ranges::none_of(holder->entries(), [&](Voxel voxel) { return can_weather(context_.rules_of(voxel)); }))
      return;
    Mask wettable = voxels_passing(*holder, [&](Voxel voxel) {
      return context_.rules_of(voxel).soaks.into || context_.rules_of(voxel).dissolves.into;
    });
    Mask found = voxels_passing(*holder, [&](Voxel voxel) { return bool{context_.rules_of(voxel).dries.into}; });
    found &= touched;
    wettable &= touched;
    // Most edits are far from any fluid, and end here.
    for_each_touched(position, wettable, [&](const IVec3& beside, const Mask& around) {
      const ChunkRef source = world.chunk(terrain_id, beside);
      if (!source->may_hold_passable()) return;
      for_each_touched(beside, fluid_voxels(*source, world.palette()) &= around, [&](const IVec3& at, const Mask& wet) {
        if (at == position) found |= Mask(wet) &= wettable;
      });
    });
    if (!found.any()) return;
    Ward& ward = wards_[position];
    ward.waiting |= found.remove(ward.admitted);
    ward.admitted |= found;
  });
}

void Weathering::notice_flow(const Change& change) {
  Mask changed;
  for (int row = 0; row < chunk_rows; ++row)
    changed.rows[row] = change.before->filled().rows[row] ^ change.after->filled().rows[row];
  notice(change.chunk, changed);
}

void Weathering::take_turn() {
  Network& network = water_.network();
  if (!context_.settings.weathering || (wards_.empty() && network.sheets().empty())) return;
  Round round{Survey(context_)};
  for (auto next = wards_.begin(); next != wards_.end();) {
    const auto entry = next++;
    if (!has_turn(context_, entry->first) || context_.area.cover(voxels_of(entry->first)) == ActiveArea::Cover::none)
      continue;
    treat(entry->first, entry->second, round);
    if (!entry->second.admitted.any()) wards_.erase(entry);
  }
  for (Sheet* sheet : network.sheets()) {
    if (!sheet->running() || !has_turn(context_, sheet->origin)) continue;
    erode(*sheet, round);
    settle_silt(context_, network, *sheet, round_seconds, round.batch);
  }
  round.batch.commit(context_.world);
  round.undermining.settle(context_);
}

void Weathering::treat(const IVec3& chunk, Ward& ward, Round& round) {
  const auto flip = [](Mask& mask, int index) { mask.rows[index / chunk_edge] ^= 1U << index % chunk_edge; };
  Mask(ward.waiting).for_each([&](const IVec3& local) {
    if (ward.patients.size() >= max_patients) return;
    ward.patients.push_back({static_cast<std::uint16_t>(voxel_index(local))});
    flip(ward.waiting, voxel_index(local));
  });
  std::size_t kept = 0;
  for (Patient patient : ward.patients) {
    const int row = patient.index / chunk_edge;
    const IVec3 cell = chunk_origin(chunk) + IVec3(patient.index % chunk_edge, row / chunk_edge, row % chunk_edge);
    if (!context_.area.holds(cell) || treat(cell, patient, round)) {
      ward.patients[kept++] = patient;
    } else {
      flip(ward.admitted, patient.index);
    }
  }
  ward.patients.resize(kept);
}

bool Weathering::treat(const IVec3& cell, Patient& patient, Round& round) {
  Reader& reader = round.survey.reader();
  const PaletteEntry& entry = context_.world.palette()[reader.at(cell)];
  const MaterialRules& rules = context_.world.palette().materials()[entry.material].rules;
  // A film wets, but carries nothing away. Nor does fluid that only laps at a voxel's side: a pond would eat its way
  // through a level meadow for ever.
  const auto film = static_cast<int>(2 * water_.network().law().film * full_fill);
  int wettest = 0;
  bool deep = false;
  IVec3 wet_cell(0);
  for (const IVec3& step : face_steps) {
    const int fill = reader.fill(cell + step);
    wettest = std::max(wettest, fill);
    if (deep || fill < (step == one_up ? film + 1 : full_fill)) continue;
    deep = true;
    wet_cell = cell + step;
  }
  const auto [process, rule] = wettest == 0                   ? std::pair(Process::drying, &rules.dries)
                               : deep && rules.dissolves.into ? std::pair(Process::dissolving, &rules.dissolves)
                                                              : std::pair(Process::soaking, &rules.soaks);
  if (!rule->into || (wettest > 0 && patient.seconds == 0 && is_seasoned(context_.world, cell, reader.at(cell))))
    return false;
  if (patient.material != entry.material || patient.process != process)
    patient = {patient.index, entry.material, process};
  patient.seconds += round_seconds;
  if (patient.seconds < rule->seconds * (0.75F + 0.5F * context_.grain_at(cell))) return true;
  if (process != Process::dissolving) {
    round.batch.set(cell, context_.plain(rule->into));
    return false;
  }
  patient.seconds = 0;
  if (!take_up_silt(water_.network(), water_.network().load(wet_cell, round.survey), context_.plain(rule->into)))
    return true;
  round.batch.set(cell, air);
  round.undermining.add(context_.world.palette(), cell, reader.at(cell + one_up));
  return false;
}

// A floor goes when the flow has worn a depth that averages one voxel, whatever their size.
void Weathering::erode(Sheet& sheet, Round& round) {
  const FlowLaw& law = water_.network().law();
  const auto size = static_cast<float>(context_.world.voxel_size());
  for_each_pool(sheet, sheet.pools.used, [&](Pool pool) {
    if (pool.level() == 0) return;
    float& scour = pool.detail().scour;
    const float speed = glm::length(pool.velocity()) * law.metres_per_second;
    if (speed > eroding_speed) scour += speed * round_seconds;
    if (scour <= harmless_scour) return;
    const IVec3 floor = pool.cell(pool.detail().floor - 1);
    const MaterialRules& rules = context_.rules_of(round.survey.reader().at(floor));
    if (!rules.erodes_to || (scour - harmless_scour) * rules.erosion_speed <= 2 * size * context_.grain_at(floor))
      return;
    round.batch.set(floor, context_.plain(rules.erodes_to));
    scour = 0;
  });
}

void Weathering::visit(StateVisitor& visitor) {
  visit_map(visitor, wards_, [&](Ward& ward) {
    visitor(ward.admitted.rows, ward.waiting.rows);
    visitor.list(ward.patients);
    if (!visitor.loading()) return;
    const auto is_in_chunk = [](const Patient& patient) { return patient.index < chunk_volume; };
    visitor.expect(std::ranges::all_of(ward.patients, is_in_chunk), "a weathering voxel");
  });
}

}  // namespace talus
