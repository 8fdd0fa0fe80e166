#include "talus/world/detail/components.hpp"

#include <algorithm>

#include "world/run_labelling.hpp"

namespace talus {
namespace {

using Label = ChunkComponents::Label;

// Rows have few runs, so this beats the library's table look-up on processors built for without a popcount.
int count_sparse(std::uint32_t bits) {
  int count = 0;
  for (; bits != 0; bits &= bits - 1) ++count;
  return count;
}

// Which run of a row holds bit x.
int run_at(std::uint32_t row, int x) { return count_sparse(run_starts(row) & row_bits(0, x + 1)) - 1; }

template <class T>
void sort_unique(std::vector<T>& values) {
  if (values.size() < 2) return;
  std::sort(values.begin(), values.end());
  values.erase(std::unique(values.begin(), values.end()), values.end());
}

}  // namespace

ChunkComponents::ChunkComponents(const Mask& mask) : mask_(mask) {
  if (&mask == &Mask::none()) return;
  if (&mask == &Mask::all()) {
    runs_.sizes = {chunk_volume};
  } else {
    label_runs(mask, runs_);
  }
}

std::uint32_t ChunkComponents::strips_in(int y) const { return runs_.new_strips[last_set(runs_.new_layers, y)]; }

const Label* ChunkComponents::labels_of(int row) const {
  const int y = last_set(runs_.new_layers, row / chunk_edge);
  return &runs_.labels[runs_.first_run[row_index(y, last_set(runs_.new_strips[y], row % chunk_edge))]];
}

Label ChunkComponents::label_at(int row, int x) const {
  return count() == 1 ? Label{0} : labels_of(row)[run_at(mask_.rows[row], x)];
}

Mask ChunkComponents::mask_of(const std::vector<bool>& chosen) const {
  if (count() <= 1) return count() == 1 && chosen[0] ? mask_ : Mask::none();
  Mask result;
  for (int row = 0; row < chunk_rows; ++row) {
    if (mask_.rows[row] == 0) continue;
    const Label* label = labels_of(row);
    for (std::uint32_t rest = mask_.rows[row]; rest != 0; ++label) {
      const std::uint32_t bits = lowest_run(rest);
      rest ^= bits;
      if (chosen[*label]) result.rows[row] |= bits;
    }
  }
  return result;
}

std::vector<Label> ChunkComponents::labels_in(const Mask& probe) const {
  std::vector<Label> labels;
  for (int row = 0; row < chunk_rows && count() > 0; ++row) {
    for (std::uint32_t hits = run_starts(mask_.rows[row] & probe.rows[row]); hits != 0; hits &= hits - 1) {
      const Label label = label_at(row, std::countr_zero(hits));
      if (count() == 1) return {label};
      if (labels.empty() || labels.back() != label) labels.push_back(label);
    }
  }
  sort_unique(labels);
  return labels;
}

std::vector<std::pair<Label, Label>> ChunkComponents::links_to(const ChunkComponents& next, int axis) const {
  std::vector<std::pair<Label, Label>> links;
  if (count() == 0 || next.count() == 0) return links;
  const bool one_link_at_most = count() == 1 && next.count() == 1;
  // Only a layer or a strip that is new on one side can bring a new link.
  constexpr int last = chunk_edge - 1;
  const std::uint32_t layers = axis == 1 ? 1 : runs_.new_layers | next.runs_.new_layers;
  for (std::uint32_t ys = layers; ys != 0; ys &= ys - 1) {
    const int next_y = std::countr_zero(ys);
    const int y = axis == 1 ? last : next_y;
    for (std::uint32_t zs = axis == 2 ? 1 : strips_in(y) | next.strips_in(next_y); zs != 0; zs &= zs - 1) {
      const int next_row = row_index(next_y, std::countr_zero(zs));
      const int row = row_index(y, axis == 2 ? last : std::countr_zero(zs));
      const int shift = axis == 0 ? last : 0;
      for (std::uint32_t hits = run_starts((mask_.rows[row] >> shift) & next.mask_.rows[next_row]); hits != 0;
           hits &= hits - 1) {
        if (one_link_at_most) return {{0, 0}};
        const int x = std::countr_zero(hits);
        const std::pair labels(label_at(row, x + shift), next.label_at(next_row, x));
        if (links.empty() || links.back() != labels) links.push_back(labels);
      }
    }
  }
  sort_unique(links);
  return links;
}

}  // namespace talus
