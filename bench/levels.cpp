#include <cstdlib>

#include "gen/file/level_reader.hpp"
#include "gen/point/scalar_column.hpp"
#include "gen/point/tape_column.hpp"
#include "suites.hpp"

namespace talus::bench {
namespace {

// Milliseconds for each chunk that a renderer asks for around the start, with the work on its column and all planning.
Result<double> surface_chunk_ms(const std::string& name, int lod) {
  const int radius = name == "arcology" ? 4 : 12;  // Chunks.
  std::vector<double> times;
  for (int seed = 0; seed < 5; ++seed) {
    Palette palette(MaterialTable::built_in());
    const auto level = open_level(name, palette, 0.1, seed);
    TALUS_TRY(level);
    const IVec3 centre = chunk_of(voxel_at((*level)->start().position, 0.1 * (1 << lod)));
    int chunks = 0;
    const double total = time_ms([&] {
      for_each_cell({{-radius, 0, -radius}, {radius, 1, radius}}, [&](const IVec3& offset) {
        const IVec3 column = centre + offset;
        const HeightBounds bounds = (*level)->column({column.x, column.z}, lod);
        const bool is_endless = bounds.air_from == HeightBounds::endless;
        const int first = is_endless ? centre.y - 2 : (bounds.solid_below - 1) >> chunk_shift;
        const int last = is_endless ? centre.y + 1 : (bounds.air_from - 1) >> chunk_shift;
        for (int y = first; y <= last; ++y, ++chunks) (*level)->generate({column.x, y, column.z}, lod);
      });
    });
    times.push_back(total / chunks);
  }
  return median(times);
}

Result<Measurement> level_chunks(const std::string& name) {
  Measurement result{.detail = "a surface chunk of 0.1 m voxels; at detail levels 1 to 5:"};
  for (int lod = 0; lod <= 5; ++lod) {
    const auto time = surface_chunk_ms(name, lod);
    TALUS_TRY(time);
    if (lod == 0) result.ours_ms = *time;
    if (lod > 0) result.detail += format_text(" {:.3f}", *time);
  }
  return result;
}

// The point nodes of the chunks that hold the ground, each in a column of its own, at three voxel sizes.
Result<Measurement> planet_evaluators() {
  const char* data = std::getenv("TALUS_TEST_DATA");
  const std::string published = format_text("{}/levels/planet.json", data != nullptr ? data : "../shared/data");
  SourceFiles files;
  const std::string name = files.has(published) ? published : "continent";
  Palette palette(MaterialTable::built_in());
  const auto opened = gen::read_level(name, 0, palette, {.files = &files});
  TALUS_TRY(opened);
  const gen::LevelData& level = **opened;
  std::vector<std::pair<IVec3, double>> chunks;
  for (Random random(1); chunks.size() < 48;) {
    const double size = std::array{0.1, 0.4, 1.6}[chunks.size() % 3];
    const IVec3 column = chunk_of(voxel_at({random.between(-4e4, 4e4), 0, random.between(-4e4, 4e4)}, size));
    DVec3 middle = (DVec3(column) + 0.5) * (size * chunk_edge);
    middle.y = level.ground.height(middle);
    chunks.emplace_back(chunk_of(voxel_at(middle, size)), size);
  }
  std::vector<float> ours(chunks.size() * chunk_volume);
  std::vector<float> theirs = ours;
  const auto run_simd = [&] {
    float* out = ours.data();
    for (const auto& [chunk, size] : chunks) {
      gen::TapeColumn(level.voxels, {chunk.x, chunk.z}, size)
          .for_each_layer(gen::index_output, chunk.y, [&](int, const gen::Operand& layer) {
            out = layer.range.is_point() ? std::fill_n(out, chunk_rows, layer.range.low)
                                         : std::copy_n(layer.lanes, chunk_rows, out);
          });
    }
  };
  const auto run_scalar = [&] {
    for (std::size_t i = 0; const auto& [chunk, size] : chunks) {
      gen::ScalarColumn(level.voxels, {chunk.x, chunk.z}, size)
          .fill(gen::index_output, chunk.y, std::span(theirs).subspan(i++ * chunk_volume).first<chunk_volume>());
    }
  };
  Measurement result = compare(run_simd, run_scalar);
  if (ours != theirs) return fail("the evaluators differ");
  const Measurement columns = compare(
      [&] {
        for (const auto& [chunk, size] : chunks) gen::TapeColumn(level.voxels, {chunk.x, chunk.z}, size);
      },
      [&] {
        for (const auto& [chunk, size] : chunks) gen::ScalarColumn(level.voxels, {chunk.x, chunk.z}, size);
      });
  const auto count = static_cast<double>(chunks.size());
  result.ours_ms /= count;
  result.peer_ms = result.peer_ms.value_or(0) / count;
  result.detail = format_text("a surface chunk of {}, with equal results; the work of its columns alone is {:.1f}x",
                              name == published ? "planet.json" : "continent, for want of planet.json",
                              columns.peer_ms.value_or(0) / columns.ours_ms);
  return result;
}

}  // namespace

void add_level_benchmarks(std::vector<Benchmark>& benchmarks) {
  benchmarks.push_back({"gen/planet", "scalar", planet_evaluators});
  for (const std::string name : {"valley", "continent", "arcology"})
    benchmarks.push_back({"gen/" + name, "", [name] { return level_chunks(name); }});
}

}  // namespace talus::bench
