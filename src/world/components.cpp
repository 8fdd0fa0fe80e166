#include "talus/world/components.hpp"

#include <algorithm>
#include <numeric>

namespace talus {
namespace {

using Label = ChunkComponents::Label;

std::uint32_t run_starts(std::uint32_t row) { return row & ~(row << 1); }

// Rows have few runs, so this beats the library's table look-up on processors built for without a popcount.
int count_sparse(std::uint32_t bits) {
  int count = 0;
  for (; bits != 0; bits &= bits - 1) ++count;
  return count;
}

// Which run of a row holds bit x.
int run_at(std::uint32_t row, int x) { return count_sparse(run_starts(row) & row_bits(0, x + 1)) - 1; }

// Union-find in which the root is the lowest member, so that labels come out in order.
class RunSets {
 public:
  explicit RunSets(std::size_t count) : parents_(count) { std::iota(parents_.begin(), parents_.end(), Label{0}); }

  Label root(Label run) {
    while (parents_[run] != run) run = parents_[run] = parents_[parents_[run]];
    return run;
  }

  void join_rows(std::uint32_t row, int first, std::uint32_t other_row, int other_first) {
    for (std::uint32_t shared = run_starts(row & other_row); shared != 0; shared &= shared - 1) {
      const int x = std::countr_zero(shared);
      const Label a = root(static_cast<Label>(first + run_at(row, x)));
      const Label b = root(static_cast<Label>(other_first + run_at(other_row, x)));
      parents_[std::max(a, b)] = std::min(a, b);
    }
  }

 private:
  std::vector<Label> parents_;
};

template <class T>
void sort_unique(std::vector<T>& values) {
  std::sort(values.begin(), values.end());
  values.erase(std::unique(values.begin(), values.end()), values.end());
}

}  // namespace

ChunkComponents::ChunkComponents(const Mask& mask) : mask_(mask) {
  if (&mask == &Mask::none()) return;
  if (&mask == &Mask::all()) {
    sizes_ = {chunk_volume};
    return;
  }
  std::vector<std::uint16_t> first(chunk_rows + 1);
  for (int row = 0; row < chunk_rows; ++row) {
    first[row + 1] = static_cast<std::uint16_t>(first[row] + count_sparse(run_starts(mask.rows[row])));
  }
  RunSets sets(first.back());
  for (int row = 0; row < chunk_rows; ++row) {
    const std::uint32_t bits = mask.rows[row];
    if (bits == 0) continue;
    if (row % chunk_edge != 0) sets.join_rows(bits, first[row], mask.rows[row - 1], first[row - 1]);
    if (row >= chunk_edge) sets.join_rows(bits, first[row], mask.rows[row - chunk_edge], first[row - chunk_edge]);
  }
  std::vector<Label> labels(first.back());
  Label run = 0;
  for (const std::uint32_t row : mask.rows) {
    for (std::uint32_t rest = row; rest != 0; ++run) {
      const std::uint32_t bits = lowest_run(rest);
      rest ^= bits;
      const Label root = sets.root(run);
      labels[run] = root == run ? static_cast<Label>(sizes_.size()) : labels[root];
      if (root == run) sizes_.push_back(0);
      sizes_[labels[run]] += std::bit_width(bits) - std::countr_zero(bits);
    }
  }
  if (count() > 1) {
    first_run_of_row_ = std::move(first);
    label_of_run_ = std::move(labels);
  }
}

Label ChunkComponents::label_at(int row, int x) const {
  return count() == 1 ? Label{0} : label_of_run_[first_run_of_row_[row] + run_at(mask_.rows[row], x)];
}

Mask ChunkComponents::mask_of(const std::vector<bool>& chosen) const {
  if (count() <= 1) return count() == 1 && chosen[0] ? mask_ : Mask::none();
  Mask result;
  std::size_t run = 0;
  for (int row = 0; row < chunk_rows; ++row) {
    for (std::uint32_t rest = mask_.rows[row]; rest != 0; ++run) {
      const std::uint32_t bits = lowest_run(rest);
      rest ^= bits;
      if (chosen[label_of_run_[run]]) result.rows[row] |= bits;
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
  const auto link = [&](int row, int x, int next_row, int next_x) {
    const std::pair labels(label_at(row, x), next.label_at(next_row, next_x));
    if (links.empty() || links.back() != labels) links.push_back(labels);
  };
  constexpr int last = chunk_edge - 1;
  for (int i = 0; i < (axis == 0 ? chunk_rows : chunk_edge) && (!one_link_at_most || links.empty()); ++i) {
    if (axis == 0) {
      if (((mask_.rows[i] >> last) & next.mask_.rows[i]) != 0) link(i, last, i, 0);
      continue;
    }
    const int row = axis == 1 ? row_index(last, i) : row_index(i, last);
    const int next_row = axis == 1 ? row_index(0, i) : row_index(i, 0);
    for (std::uint32_t hits = run_starts(mask_.rows[row] & next.mask_.rows[next_row]); hits != 0; hits &= hits - 1) {
      link(row, std::countr_zero(hits), next_row, std::countr_zero(hits));
    }
  }
  sort_unique(links);
  return links;
}

}  // namespace talus
