#include "gen/plan/layer_store.hpp"

#include <algorithm>

namespace talus::gen {
namespace {

constexpr double endless_column = 1e8;  // Metres up and down.

}  // namespace

IVec3 Grid::cell_of(const DVec3& point) const {
  return {glm::floor(point.x / cell), cell_y > 0 ? glm::floor(point.y / cell_y) : 0, glm::floor(point.z / cell)};
}

IBox Grid::cells_in(const DBox& box) const {
  const IVec3 first = cell_of(box.min);
  return {first, glm::max(-cell_of(-box.max), first + 1)};
}

DBox Grid::box(const IVec3& key) const {
  const DVec3 size(cell, cell_y, cell);
  const DVec3 endless(0, cell_y > 0 ? 0 : endless_column, 0);
  return {DVec3(key) * size - endless, DVec3(key + 1) * size + endless};
}

const Grid& AnyLayer::grid() const { return store_->spec.grid; }
double AnyLayer::reach() const { return store_->spec.reach; }
std::shared_ptr<const void> AnyLayer::fetch(const IVec3& key) const { return store_->fetch(key); }
std::vector<std::shared_ptr<const void>> AnyLayer::fetch_all(const IBox& keys) const { return store_->fetch_all(keys); }

PlanCell::PlanCell(LayerStore& layer, const IVec3& cell)
    : key(cell), box(layer.spec.grid.box(cell)), random(hash_cell(layer.spec.seed, cell)), layer_(layer) {}

bool PlanCell::owns(const DVec3& point) const { return layer_.spec.grid.cell_of(point) == key; }

void PlanCell::count_misses(const AnyLayer& layer, const IBox& cells) const {
  IBox declared;
  for (const Dependency& dependency : layer_.spec.dependencies) {
    if (dependency.layer.store() == layer.store())
      declared = declared.merged(layer.grid().cells_in(box.grown(dependency.padding)));
  }
  const auto count = [](const IBox& range) {
    return range.empty() ? 0 : std::int64_t{range.size().x} * range.size().y * range.size().z;
  };
  layer_.reads_missed += count(cells) - count(cells.intersection(declared));
}

std::shared_ptr<const void> LayerStore::fetch(const IVec3& key) { return std::move(fetch_all({key, key + 1})[0]); }

// One turn of the lock for them all: a cell in space may read a thousand, on every thread at once.
std::vector<std::shared_ptr<const void>> LayerStore::fetch_all(const IBox& keys) {
  std::vector<std::shared_ptr<Slot>> slots;
  slots.reserve(static_cast<std::size_t>(keys.size().x) * keys.size().y * keys.size().z);
  {
    const std::scoped_lock lock(mutex_);
    if (slots_.size() > sweep_at_) sweep();
    for_each_cell(keys, [&](const IVec3& key) {
      std::shared_ptr<Slot>& entry = slots_[key];
      if (!entry) {
        entry = std::make_shared<Slot>(key);
        ++made_;
      }
      entry->used = ++clock_;
      slots.push_back(entry);
    });
  }
  // First those that no other thread has begun, so that threads share the work and do not queue behind one.
  // A layer waits only for earlier layers, so this cannot deadlock.
  for (const std::shared_ptr<Slot>& slot : slots) {
    if (slot->begun || slot->begun.exchange(true)) continue;
    PlanCell cell(*this, slot->key);
    slot->data = make_(cell);
    slot->made = true;
    slot->made.notify_all();
  }
  std::vector<std::shared_ptr<const void>> found;
  found.reserve(slots.size());
  for (std::shared_ptr<Slot>& slot : slots) {
    if (!slot->made) slot->made.wait(false);
    const void* data = slot->data.get();
    found.emplace_back(std::move(slot), data);
  }
  return found;
}

bool LayerStore::holds(const IVec3& key) const {
  const std::scoped_lock lock(mutex_);
  return slots_.contains(key);
}

bool LayerStore::is_retained(const IVec3& key) const {
  return std::ranges::any_of(retained_, [&](const IBox& cells) { return cells.contains(key); });
}

void LayerStore::forget_unused_since(std::uint64_t time) {
  std::erase_if(slots_, [&](const auto& entry) { return entry.second->used <= time && !is_retained(entry.first); });
  sweep_at_ = slots_.size() + spec.spare / 2;
}

// Leaves the newest of the cells that are not retained.
void LayerStore::sweep() {
  std::vector<std::uint64_t> uses;
  for (const auto& [key, slot] : slots_) {
    if (!is_retained(key)) uses.push_back(slot->used);
  }
  const auto newest = static_cast<std::ptrdiff_t>(spec.spare / 2);
  if (std::ssize(uses) <= newest) return forget_unused_since(0);
  std::ranges::nth_element(uses, uses.begin() + newest, std::greater());
  forget_unused_since(uses[newest]);
}

void LayerStore::retain(std::vector<IBox> cells, bool release) {
  const std::scoped_lock lock(mutex_);
  retained_ = std::move(cells);
  if (release) forget_unused_since(std::exchange(released_at_, clock_));
}

Planner::LayerStatus LayerStore::status() const {
  const std::scoped_lock lock(mutex_);
  return {spec.name, spec.grid, slots_.size(), made_};
}

}  // namespace talus::gen
