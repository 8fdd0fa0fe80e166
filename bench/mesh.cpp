// From a dense array of voxels to quads with ambient occlusion. Each input is a cube of 2³ chunks inside a larger
// field, so its outer faces are hidden or shaded as they would be in a world.
#include <array>
#include <cmath>

#include "peers/stb_mesher.hpp"
#include "suites.hpp"
#include "talus/mesh/mesher.hpp"

namespace talus::bench {
namespace {

constexpr int edge = 2 * chunk_edge;
constexpr int input_count = 4;
constexpr IBox timed_chunks{IVec3(0), IVec3(2)};
constexpr IBox all_chunks{IVec3(-1), IVec3(3)};
constexpr IBox bordered_voxels{IVec3(-1), IVec3(edge + 1)};
constexpr std::array<Voxel, 4> materials{air, 1, 2, 3};

using Field = std::uint8_t (*)(std::uint64_t seed, const IVec3& voxel);

// Smooth noise from -1 to 1.
float value_noise(std::uint64_t seed, const Vec3& point) {
  const Vec3 cell = glm::floor(point);
  const Vec3 blend = glm::smoothstep(0.0F, 1.0F, point - cell);
  float sum = 0;
  for_each_cell({IVec3(0), IVec3(2)}, [&](const IVec3& corner) {
    const Vec3 weight = glm::mix(1.0F - blend, blend, Vec3(corner));
    sum += weight.x * weight.y * weight.z * unit_float(hash_cell(seed, IVec3(cell) + corner));
  });
  return 2 * sum - 1;
}

float fbm(std::uint64_t seed, const Vec3& point, int octaves) {
  float sum = 0;
  float total = 0;
  for (int octave = 0; octave < octaves; ++octave) {
    const float frequency = std::ldexp(1.0F, octave);
    sum += value_noise(mix_bits(seed + octave), point * frequency) / frequency;
    total += 1 / frequency;
  }
  return sum / total;
}

std::uint8_t terrain(std::uint64_t seed, const IVec3& voxel) {
  const float depth = 32 + 24 * fbm(seed, Vec3(voxel.x, 0, voxel.z) / 64.0F, 4) - static_cast<float>(voxel.y);
  return depth <= 0 ? 0 : depth <= 1 ? 3 : depth <= 4 ? 2 : 1;
}

std::uint8_t caves(std::uint64_t seed, const IVec3& voxel) {
  const float density = fbm(seed, Vec3(voxel) / 32.0F, 3);
  return density <= 0 ? 0 : density <= 0.02F ? 3 : density <= 0.2F ? 2 : 1;
}

std::uint8_t sphere(std::uint64_t seed, const IVec3& voxel) {
  Random random(seed);
  const Vec3 centre{random.between(31, 32), random.between(31, 32), random.between(31, 32)};
  return glm::distance(Vec3(voxel), centre) <= 30 ? 1 : 0;
}

std::uint8_t coin_flips(std::uint64_t seed, const IVec3& voxel) { return hash_cell(seed, voxel) & 1; }

// One volume, in the layout that each side takes.
class Input {
 public:
  Input(Field field, std::uint64_t seed) : indices_(chunks_.size()) {
    for_each_cell(bordered_voxels, [&](const IVec3& voxel) {
      const std::uint8_t block = field(seed, voxel);
      blocks_.push_back(block);
      light_.push_back(block == 0 ? 255 : 0);
      indices_[slot(chunk_of(voxel))].values[voxel_index(within_chunk(voxel))] = block;
    });
    for_each_cell(all_chunks, [&](const IVec3& chunk) { build(chunk); });
  }

  /// Builds the masks of the cube's chunks, as a world does once for each chunk, and meshes them.
  void mesh(std::span<ChunkMesh> meshes) {
    for_each_cell(timed_chunks, [&](const IVec3& chunk) { build(chunk); });
    auto next = meshes.begin();
    for_each_cell(timed_chunks, [&](const IVec3& chunk) {
      Neighbourhood around;
      for_each_cell({IVec3(-1), IVec3(2)},
                    [&](const IVec3& step) { around[step] = chunks_[slot(chunk + step)].get(); });
      mesh_chunk(around, *next++);
    });
  }

  const std::uint8_t* blocks() const { return blocks_.data(); }
  const std::uint8_t* light() const { return light_.data(); }

 private:
  struct alignas(64) Indices {
    std::array<std::uint8_t, chunk_volume> values{};
  };

  static int slot(const IVec3& chunk) { return ((chunk.y + 1) * 4 + chunk.z + 1) * 4 + chunk.x + 1; }
  void build(const IVec3& chunk) {
    chunks_[slot(chunk)] = Chunk::from_indices(indices_[slot(chunk)].values, materials);
  }

  std::array<ChunkRef, 64> chunks_;
  std::vector<Indices> indices_;
  std::vector<std::uint8_t> blocks_;
  std::vector<std::uint8_t> light_;
};

Result<Measurement> measure(Field field) {
  std::vector<Input> inputs;
  inputs.reserve(input_count);
  for (int i = 0; i < input_count; ++i) inputs.emplace_back(field, mix_bits(i + 1));
  std::array<ChunkMesh, 8> meshes;
  std::int64_t quads = 0;
  std::int64_t area = 0;
  for (Input& input : inputs) {
    input.mesh(meshes);
    for (const ChunkMesh& mesh : meshes) {
      quads += std::ssize(mesh.quads);
      for (const Quad& quad : mesh.quads) area += quad.width() * quad.height();
    }
  }
  const auto ours = [&] {
    for (Input& input : inputs) input.mesh(meshes);
  };
  std::function<void()> peer;
#ifdef TALUS_HAS_STB
  std::vector<std::uint8_t> vertices((area + 64) * stb_bytes_per_face);
  std::int64_t peer_area = 0;
  peer = [&] {
    peer_area = 0;
    for (const Input& input : inputs) peer_area += stb_mesh(input.blocks(), input.light(), edge, vertices);
  };
  peer();
  if (peer_area != area) return fail("our quads cover {} faces and the peer's {}", area, peer_area);
#endif
  Measurement result = compare(ours, peer);
  result.detail =
      format_text("{:.3f} ns a voxel; {} faces in {} quads, over {} cubes of {}³",
                  result.ours_ms * 1e6 / (input_count * edge * edge * edge), area, quads, input_count, edge);
  return result;
}

}  // namespace

void add_mesh_benchmarks(std::vector<Benchmark>& benchmarks) {
  const auto add = [&](const char* name, Field field) {
    benchmarks.push_back({name, "stb_voxel_render", [field] { return measure(field); }});
  };
  add("mesh/terrain", terrain);
  add("mesh/caves", caves);
  add("mesh/sphere", sphere);
  add("mesh/random", coin_flips);
}

}  // namespace talus::bench
