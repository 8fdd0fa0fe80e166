#pragma once

#include <array>
#include <deque>

#include "render/far/pooled_mesh.hpp"

namespace talus {

/// Makes nets in batches. One submission samples and counts; when the counts have come back and the pool has given
/// room, a later one writes the vertices and quads from the samples, which stayed on the GPU.
class NetBuilder {
 public:
  /// All must outlive it.
  NetBuilder(gpu::Device& device, LevelField& field, FarPool& pool);

  void add(std::weak_ptr<PooledMesh> mesh, std::shared_ptr<const NetPlan> plan, bool urgent);
  void work();
  bool wait();
  /// Frees the batches, if none is in use.
  void rest();
  std::uint64_t sampled() const { return sampled_; }

 private:
  struct Order {
    std::weak_ptr<PooledMesh> mesh;
    std::shared_ptr<const NetPlan> plan;
  };

  struct Batch {
    Batch(gpu::Device& device, std::size_t slots);

    std::vector<Order> orders;  // Empty while it is free.
    gpu::Buffer samples;
    gpu::Buffer totals;
    gpu::Readback counts;
    gpu::Buffer jobs;
    std::vector<gpu::Buffer> page_jobs;
    LevelField::Buffers inputs;
  };

  std::size_t batch_slots() const;
  void compile();
  bool is_idle() const;
  bool has_orders() const { return !waiting_[0].empty() || !waiting_[1].empty(); }
  bool start(gpu::Commands& commands, Batch& batch);
  void finish(gpu::Commands& commands, Batch& batch);

  gpu::Device& device_;
  LevelField& field_;
  FarPool& pool_;
  gpu::ComputePipeline count_;
  gpu::ComputePipeline emit_;
  std::array<std::deque<Order>, 2> waiting_;  // The urgent ones first.
  std::deque<Batch> batches_;
  std::uint64_t sampled_ = 0;
};

}  // namespace talus
