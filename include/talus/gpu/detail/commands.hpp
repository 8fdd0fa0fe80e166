#pragma once

#include <initializer_list>
#include <string_view>
#include <vector>

#include "talus/gpu/detail/pipelines.hpp"

namespace talus::gpu {

/// Something that a shader reads or writes. In a list, each has the binding number of its place.
struct Binding {
  Binding(const Buffer& resource) : buffer(&resource) {}
  Binding(const Texture& resource) : texture(&resource) {}
  Binding(const Sampler& resource) : sampler(&resource) {}

  const Buffer* buffer = nullptr;
  const Texture* texture = nullptr;
  const Sampler* sampler = nullptr;
};

using Bindings = std::initializer_list<Binding>;

struct PassTime {
  std::string_view name;
  double ms = 0;
};

/// Times the passes of one submission, and tells when it has finished.
class Timer {
 public:
  static constexpr int max_passes = 256;

  explicit Timer(Device& device);

  bool waiting() const { return result_.waiting(); }
  /// The time from the start of the first pass to the end of the last, once the submission has finished; 0 on a device
  /// without timestamps. Passes of one name are added together. The timer can then be used again.
  std::optional<double> take(std::vector<PassTime>& passes);

 private:
  friend class Commands;

  double period_;
  Handle<WGPUQuerySetImpl> queries_;
  Buffer resolved_;
  Readback result_;
  std::vector<std::string_view> names_;
};

struct Attachments {
  const Texture* color = nullptr;
  const Texture* depth = nullptr;
  int depth_layer = 0;
  bool clear_color = false;  ///< To zero.
  bool clear_depth = false;  ///< To zero, which is infinitely far.
};

/// Ends when it is destroyed, which must come before anything else is recorded.
class RasterPass {
 public:
  ~RasterPass();
  RasterPass(const RasterPass&) = delete;
  RasterPass& operator=(const RasterPass&) = delete;

  void use(const RasterPipeline& pipeline, Bindings bindings);
  void vertices(const Buffer& buffer);
  /// Of 32 bits each.
  void indices(const Buffer& buffer);
  void scissor(IVec2 origin, IVec2 size);

  void draw(std::uint32_t vertex_count, std::uint32_t instance_count = 1);
  void draw_indexed(std::uint32_t first_index, std::uint32_t index_count, std::uint32_t first_vertex);
  void draw_indexed_indirect(const Buffer& arguments);

 private:
  friend class Commands;
  RasterPass(Device& device, WGPURenderPassEncoderImpl* pass) : device_(device), pass_(pass) {}

  Device& device_;
  Handle<WGPURenderPassEncoderImpl> pass_;
};

/// Records passes and copies for one submission. The names of passes must be literals.
class Commands {
 public:
  explicit Commands(Device& device, Timer* timer = nullptr);

  /// Runs `groups` workgroups. Bindings that the shader does not use are left out. Those of one name in a row share a
  /// pass, as each pass costs the driver a command buffer.
  void compute(std::string_view name, const ComputePipeline& pipeline, Bindings bindings, IVec2 groups);
  RasterPass raster(std::string_view name, const Attachments& attachments);

  /// The whole buffer, or its first `bytes`.
  void zero(const Buffer& buffer, std::optional<std::size_t> bytes = {});
  /// The first `bytes` of `from`, to `offset` in `to`.
  void copy(const Buffer& from, std::size_t bytes, const Readback& to, std::size_t offset = 0);
  /// Whole rows, each starting `row_bytes` (a multiple of 256) after the last.
  void copy_rows(const Texture& from, int first_row, int rows, const Readback& to, std::size_t row_bytes);

  /// Submits nothing if the device has reported an error.
  Result<> submit();

 private:
  /// The number of the first of a pass's two queries, if it is timed.
  std::optional<std::uint32_t> time(std::string_view name);
  /// Ends any compute pass first.
  WGPUCommandEncoderImpl* encoder();

  Device& device_;
  Timer* timer_;
  Handle<WGPUCommandEncoderImpl> encoder_;
  Handle<WGPUComputePassEncoderImpl> compute_pass_;
  std::string_view compute_name_;
};

}  // namespace talus::gpu
