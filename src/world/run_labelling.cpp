#include "world/run_labelling.hpp"

#include <algorithm>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "world/run_labelling.cpp"
#include <hwy/foreach_target.h>
// Highway must come after foreach_target.h.
#include <hwy/highway.h>

#include "talus/core/detail/lane_bits-inl.hpp"

// All of it is built for each target, since the scalar part gains as much from counting bits in one instruction.
HWY_BEFORE_NAMESPACE();
namespace talus::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

// Bit z says whether `a[z]` and `b[z]` differ, for a layer's worth of rows.
HWY_INLINE std::uint32_t unequal_rows(const std::uint32_t* a, const std::uint32_t* b) {
  const hn::CappedTag<std::uint32_t, chunk_edge> d;
  std::uint64_t equal = 0;
  HWY_UNROLL(8)
  for (std::size_t z = 0; z < chunk_edge; z += hn::Lanes(d)) {
    equal |= bits_of(d, hn::Eq(hn::LoadU(d, a + z), hn::LoadU(d, b + z))) << z;
  }
  return ~static_cast<std::uint32_t>(equal);
}

// How far it is from bit `from` to the next set one, or to the end.
HWY_INLINE int stretch(std::uint32_t bits, int from) {
  return std::countr_zero((bits | std::uint64_t{1} << chunk_edge) >> (from + 1)) + 1;
}

// Union-find over runs, in which a parent is always lower than its child, so that labels come out in order. A strip
// that starts on a row equal to its own takes that row's runs, so the work follows what changes, not the volume.
class Labeller {
 public:
  HWY_INLINE void label(const Mask& mask, detail::LabelledRuns& runs) {
    std::array<std::uint32_t, chunk_edge> changes;
    changes[0] = ~0U;
    for (int y = 1; y < chunk_edge; ++y) {
      changes[y] = unequal_rows(&mask.rows[row_index(y, 0)], &mask.rows[row_index(y - 1, 0)]);
      runs.new_layers |= std::uint32_t{changes[y] != 0} << y;
    }
    Layer below{Mask::none().rows.data(), 0, first_run_.data()};
    const std::uint32_t* nothing = below.rows;
    for (std::uint32_t ys = runs.new_layers; ys != 0; ys &= ys - 1) {
      const int y = std::countr_zero(ys);
      const std::uint32_t* rows = &mask.rows[row_index(y, 0)];
      // Each comparison reads one row outside the layer, on the side where the mask has one.
      runs.new_strips[y] = 1 | (y == 0 ? unequal_rows(rows, rows + 1) << 1 : unequal_rows(rows, rows - 1));
      const Layer layer{rows, runs.new_strips[y], &first_run_[row_index(y, 0)]};
      add_layer(layer, below, unequal_rows(rows, nothing), changes[y], stretch(runs.new_layers, y));
      below = layer;
    }
    number_pieces(runs);
  }

 private:
  struct Layer {
    const std::uint32_t* rows;
    std::uint32_t strips;
    std::uint16_t* first_run;
  };

  HWY_INLINE void add_layer(const Layer& layer, const Layer& below, std::uint32_t filled, std::uint32_t changed,
                            int height) {
    int first = 0;
    for (std::uint32_t zs = (layer.strips | below.strips) & filled; zs != 0; zs &= zs - 1) {
      const int z = std::countr_zero(zs);
      const std::uint32_t row = layer.rows[z];
      const auto first_below = [&] { return below.first_run[last_set(below.strips, z)]; };
      const bool starts = ((layer.strips >> z) & 1) != 0;
      const bool shares = starts && ((changed >> z) & 1) == 0;
      if (starts) {
        const int before = std::exchange(first, shares ? first_below() : add_runs(row));
        layer.first_run[z] = static_cast<std::uint16_t>(first);
        copies_[first] += stretch(layer.strips, z) * height;
        // If neither row changed, the layer below has joined them.
        if (z > 0 && ((changed >> (z - 1)) & 3) != 0) join(row, first, layer.rows[z - 1], before);
      }
      if (!shares && (row & below.rows[z]) != 0) join(row, first, below.rows[z], first_below());
    }
  }

  HWY_INLINE int add_runs(std::uint32_t row) {
    const int first = run_count_;
    rows_[row_count_++] = row;
    copies_[first] = 0;
    for (std::uint32_t starts = run_starts(row); starts != 0; starts &= starts - 1, ++run_count_) {
      parents_[run_count_] = static_cast<std::uint16_t>(run_count_);
    }
    return first;
  }

  HWY_INLINE std::uint16_t root(int run) {
    std::uint16_t found = parents_[parents_[run]];
    while (parents_[found] != found) found = parents_[found] = parents_[parents_[found]];
    return parents_[run] = found;
  }

  HWY_INLINE void join(std::uint32_t row, int first, std::uint32_t other_row, int other_first) {
    for (std::uint32_t shared = run_starts(row & other_row); shared != 0; shared &= shared - 1) {
      const std::uint32_t so_far = shared ^ (shared - 1);
      const std::uint16_t a = root(first + std::popcount(run_starts(row) & so_far) - 1);
      const std::uint16_t b = root(other_first + std::popcount(run_starts(other_row) & so_far) - 1);
      parents_[std::max(a, b)] = std::min(a, b);
    }
  }

  // Turns each parent into a label.
  HWY_INLINE void number_pieces(detail::LabelledRuns& runs) {
    int pieces = 0;
    for (int run = 0; run < run_count_; ++run) {
      const bool is_root = parents_[run] == run;
      parents_[run] = is_root ? static_cast<std::uint16_t>(pieces) : parents_[parents_[run]];
      pieces += is_root ? 1 : 0;
    }
    runs.sizes.resize(pieces);
    for (int row = 0, run = 0; row < row_count_; ++row) {
      const int copies = copies_[run];
      if (pieces == 1) {
        runs.sizes[0] += std::popcount(rows_[row]) * copies;
        run += std::popcount(run_starts(rows_[row]));
        continue;
      }
      for (std::uint32_t rest = rows_[row]; rest != 0; rest ^= lowest_run(rest)) {
        runs.sizes[parents_[run++]] += std::popcount(lowest_run(rest)) * copies;
      }
    }
    if (pieces < 2) return;
    runs.first_run.assign(first_run_.begin(), first_run_.end());
    runs.labels.assign(parents_.begin(), parents_.begin() + run_count_);
  }

  std::array<std::uint16_t, chunk_rows> first_run_{};
  std::array<std::uint32_t, chunk_rows> rows_;  // Those that have runs of their own.
  std::array<std::uint16_t, chunk_volume / 2> parents_;
  std::array<std::uint16_t, chunk_volume / 2> copies_;  // By a row's first run: how many rows it stands for.
  int row_count_ = 0;
  int run_count_ = 0;
};

void label_runs(const Mask& mask, detail::LabelledRuns& runs) {
  Labeller labeller;
  labeller.label(mask, runs);
}

}  // namespace talus::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace talus {

HWY_EXPORT(label_runs);

void label_runs(const Mask& mask, detail::LabelledRuns& runs) { HWY_DYNAMIC_DISPATCH(label_runs)(mask, runs); }

}  // namespace talus
#endif
