// Compiled once for each SIMD target, hence Highway's kind of include guard.
#if defined(TALUS_MESH_QUAD_WRITER) == defined(HWY_TARGET_TOGGLE)
#ifdef TALUS_MESH_QUAD_WRITER
#undef TALUS_MESH_QUAD_WRITER
#else
#define TALUS_MESH_QUAD_WRITER
#endif

#include "mesh/bit_rows-inl.hpp"
#include "talus/mesh/mesher.hpp"

HWY_BEFORE_NAMESPACE();
namespace talus::HWY_NAMESPACE {

/// Collects drafts of quads from partly filled vectors and finishes them in full ones, face by face. A draft has a
/// Quad's layout, but holds the position of its highest voxel, occlusion for light, an entry's index for the voxel,
/// and neither face nor flip.
class QuadWriter {
 public:
  /// Has room for one quad at every voxel of a vector of rows.
  struct Cursor {
    std::uint32_t* shapes;
    std::uint32_t* looks;
    std::size_t count;

    HWY_INLINE void add(Rows shape, Rows look, Lanes wanted) {
      store(compressed(shape, wanted), shapes + count);
      store(compressed(look, wanted), looks + count);
      count += count_of(row_tag, wanted);
    }
  };

  QuadWriter(std::span<const Voxel> entries, ChunkMesh& mesh) : entries_(entries), mesh_(mesh) {
    for (std::uint32_t i = 0; i < lanes; ++i) first_entries_[i] = i < entries.size() ? entries[i] : air;
  }

  HWY_INLINE Cursor open() { return {shapes_.data(), looks_.data(), count_}; }

  HWY_INLINE void close(const Cursor& cursor) {
    count_ = cursor.count;
    if (count_ >= batch) flush();
  }

  void finish_face() {
    if (count_ > 0) flush();
    mesh_.face_begin[++face_] = mesh_.quads.size();
  }

 private:
  static constexpr std::size_t batch = 256;
  static constexpr std::size_t capacity = batch + lanes * (chunk_edge + 1);

  HWY_NOINLINE void flush() {
    const bool in_one_vector = entries_.size() <= lanes;
    const Rows table = load(first_entries_.data());
    const int u_shift = u_axis(face_) * chunk_shift;
    const int v_shift = v_axis(face_) * chunk_shift;
    const Rows face = splat(face_ << Quad::face_shift);
    store(hn::Zero(row_tag), &shapes_[count_]);
    store(hn::Zero(row_tag), &looks_[count_]);
    alignas(64) std::array<Quad, capacity> quads;
    for (std::size_t i = 0; i < count_; i += lanes) {
      Rows shape = load(&shapes_[i]);
      shape =
          shape - (((shape >> Quad::width_shift) & splat(31)) << u_shift) - ((shape >> Quad::height_shift) << v_shift);
      Rows look = load(&looks_[i]) ^ splat(0xffU << Quad::light_shift);
      const auto light = [&](int corner) HWY_ATTR { return (look >> (Quad::light_shift + 2 * corner)) & splat(3); };
      const Rows flip = (light(0) + light(3) - light(1) - light(2)) & splat(1U << Quad::flip_shift);  // If negative.
      if (in_one_vector) {
        const Rows voxel = hn::TableLookupLanes(table, hn::IndicesFromVec(row_tag, look & splat(lanes - 1)));
        look = hn::OrAnd(voxel, look, splat(0xffff0000));
      }
      hn::StoreInterleaved2(hn::Or3(shape, face, flip), look, row_tag, reinterpret_cast<std::uint32_t*>(&quads[i]));
    }
    const std::span<Quad> finished(quads.data(), count_);
    if (!in_one_vector) {
      for (Quad& quad : finished) quad.look = (quad.look & 0xffff0000) | entries_[quad.voxel()];
    }
    mesh_.quads.insert(mesh_.quads.end(), finished.begin(), finished.end());
    count_ = 0;
  }

  alignas(64) std::array<std::uint32_t, capacity> shapes_;
  alignas(64) std::array<std::uint32_t, capacity> looks_;
  std::array<std::uint32_t, lanes> first_entries_;
  std::span<const Voxel> entries_;
  ChunkMesh& mesh_;
  std::size_t count_ = 0;
  int face_ = 0;
};

}  // namespace talus::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
