#include "render/far/net_builder.hpp"

#include <algorithm>

#include "render/shaders.hpp"

namespace talus {
namespace {

// Of either the inputs or the ops of a batch; a storage binding holds several times as much.
constexpr std::size_t most_input_bytes = std::size_t{16} << 20;
constexpr int emit_invocations = 33 * 33 + 17 * 17 + 7 * 32;

}  // namespace

NetBuilder::Batch::Batch(gpu::Device& device, std::size_t slots)
    : samples(device, slots * layout::net_slot_words * sizeof(std::uint32_t), gpu::Buffer::storage),
      totals(device, slots * sizeof(layout::NetCounts), gpu::Buffer::storage),
      counts(device, totals.size()) {}

// A software adapter compiles so slowly that it waits to see whether there will be any nets.
NetBuilder::NetBuilder(gpu::Device& device, LevelField& field, FarPool& pool)
    : device_(device), field_(field), pool_(pool) {
  if (!device.software()) compile();
}

void NetBuilder::compile() {
  count_ = {device_, load_shader(device_, {"far_grid.wgsl", "far_faces.wgsl", "far_count.wgsl"})};
  emit_ = {device_, load_shader(device_, {"far_grid.wgsl", "far_vertex.wgsl", "far_faces.wgsl", "far_emit.wgsl"})};
}

// On a software adapter a frame waits behind a batch, so there it is short.
std::size_t NetBuilder::batch_slots() const { return device_.software() ? 48 : 192; }

void NetBuilder::add(std::weak_ptr<PooledMesh> mesh, std::shared_ptr<const NetPlan> plan, bool urgent) {
  waiting_[urgent ? 0 : 1].push_back({std::move(mesh), std::move(plan)});
}

bool NetBuilder::start(gpu::Commands& commands, Batch& batch) {
  FieldInputs inputs;
  std::vector<layout::NetJob> jobs;
  for (std::deque<Order>& line : waiting_) {
    for (; !line.empty() && jobs.size() < batch_slots(); line.pop_front()) {
      if (std::max(std::span(inputs.words).size_bytes(), std::span(inputs.ops).size_bytes()) > most_input_bytes) break;
      if (line.front().mesh.expired()) continue;
      inputs.append(line.front().plan->field, jobs.size() * layout::net_slot_words);
      jobs.push_back({.span = line.front().plan->span});
      batch.orders.push_back(std::move(line.front()));
    }
  }
  if (jobs.empty()) return false;
  if (!count_) compile();
  sampled_ += jobs.size();
  upload_all(device_, batch.jobs, jobs);
  field_.run(commands, inputs, batch.inputs, batch.samples);
  commands.compute("far count", count_, {batch.jobs, batch.samples, batch.totals}, {jobs.size(), 1});
  commands.copy(batch.totals, batch.totals.size(), batch.counts);
  return true;
}

void NetBuilder::finish(gpu::Commands& commands, Batch& batch) {
  // If nothing came back the device has failed, which the next frame reports.
  std::vector<layout::NetCounts> counts(batch.orders.size());
  batch.counts.take(std::as_writable_bytes(std::span(counts)));
  std::vector<std::vector<layout::NetJob>> by_page;
  for (std::uint32_t slot = 0; slot < counts.size(); ++slot) {
    const std::shared_ptr<PooledMesh> mesh = batch.orders[slot].mesh.lock();
    if (!mesh || !mesh->hold_net(counts[slot])) continue;
    layout::NetJob job = mesh->parts();
    job.span = batch.orders[slot].plan->span;
    job.slot = slot;
    by_page.resize(pool_.page_count());
    by_page[mesh->range.page].push_back(job);
  }
  batch.orders.clear();
  batch.page_jobs.resize(pool_.page_count());
  for (std::size_t page = 0; page < by_page.size(); ++page) {
    if (by_page[page].empty()) continue;
    upload_all(device_, batch.page_jobs[page], by_page[page]);
    commands.compute("far emit", emit_, {batch.page_jobs[page], batch.samples, field_.entries(), pool_.page(page)},
                     {emit_invocations / layout::net_emit_group + 1, by_page[page].size()});
  }
}

void NetBuilder::work() {
  const auto is_busy = [](const Batch& batch) { return batch.counts.waiting(); };
  if (std::ranges::any_of(batches_, is_busy)) device_.poll();
  const std::size_t most_batches = device_.software() ? 1 : 3;
  if (has_orders() && batches_.size() < most_batches && std::ranges::all_of(batches_, is_busy))
    batches_.emplace_back(device_, batch_slots());

  std::optional<gpu::Commands> commands;
  std::vector<Batch*> started;
  for (Batch& batch : batches_) {
    if (is_busy(batch) || (batch.orders.empty() && !has_orders())) continue;
    if (!commands) commands.emplace(device_);
    if (!batch.orders.empty()) finish(*commands, batch);
    if (start(*commands, batch)) started.push_back(&batch);
  }
  if (!commands || !commands->submit()) return;
  for (Batch* batch : started) batch->counts.request();
}

bool NetBuilder::is_idle() const {
  return std::ranges::all_of(batches_, [](const Batch& batch) { return batch.orders.empty(); });
}

void NetBuilder::rest() {
  if (is_idle()) batches_.clear();
}

bool NetBuilder::wait() {
  if (is_idle()) return false;
  device_.wait();
  return device_.check().has_value();
}

}  // namespace talus
