#pragma once

#include <vector>

#include "render/scene.hpp"
#include "talus/gpu/detail/commands.hpp"

namespace talus {

/// Runs a shader that has one workgroup for each mesh, once for each page of quads.
class MeshJobs {
 public:
  MeshJobs(gpu::Device& device, const Scene& scene) : device_(device), scene_(scene) {}

  /// At most once a frame. The bindings are the MeshJob, the meshes, the grids, the page, the palette, and those given.
  void run(gpu::Commands& commands, std::string_view name, const gpu::ComputePipeline& pipeline,
           const gpu::Buffer& shading, const gpu::Buffer& first_output, const gpu::Buffer& second_output) {
    for (std::uint32_t page = 0; page < scene_.pages().size(); ++page) {
      if (scene_.pages()[page].clusters == 0) continue;
      while (jobs_.size() <= page) jobs_.emplace_back(device_, sizeof(layout::MeshJob), gpu::Buffer::uniform);
      jobs_[page].set(layout::MeshJob{page, static_cast<std::uint32_t>(scene_.mesh_slots())});
      commands.compute(name, pipeline,
                       {jobs_[page], scene_.mesh_table(), scene_.grid_table(), scene_.pages()[page].quads,
                        scene_.looks().palette(), shading, first_output, second_output},
                       scene_.mesh_groups());
    }
  }

 private:
  gpu::Device& device_;
  const Scene& scene_;
  std::vector<gpu::Buffer> jobs_;
};

}  // namespace talus
