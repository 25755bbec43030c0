#pragma once

#include <webgpu.h>

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/memory_budget.h"
#include "druse/counters.h"
#include "druse/device.h"
#include "druse/result.h"
#include "gpu/binding.h"
#include "gpu/error_log.h"
#include "gpu/handle.h"
#include "gpu/host.h"

namespace druse::gpu {

class Encoder;
class PacedSubmission;

struct ViewSpec {
  /// Left undefined, it is 2D for a texture of one layer and 2DArray for more.
  WGPUTextureViewDimension dimension = WGPUTextureViewDimension_Undefined;
  std::uint32_t first_layer = 0;
  std::uint32_t layers = WGPU_ARRAY_LAYER_COUNT_UNDEFINED;
  std::uint32_t first_mip_level = 0;
  std::uint32_t mip_levels = WGPU_MIP_LEVEL_COUNT_UNDEFINED;
};

struct ComputePipelineSpec {
  std::string_view entry_point = "main";
  /// One for each group. With none, the layout is derived from what the entry point uses.
  std::initializer_list<WGPUBindGroupLayout> layouts = {};
  std::span<const WGPUConstantEntry> constants = {};  ///< Values for the shader's `override`s.
  LateErrorHandler on_late_error = {};
};

/// A pipeline without vertex buffers, and with one colour target. It writes no depth.
struct RenderPipelineSpec {
  std::string_view vertex_entry_point = "vertex_main";
  std::string_view fragment_entry_point = "fragment_main";
  /// One for each group. With none, the layout is derived from what the entry points use.
  std::initializer_list<WGPUBindGroupLayout> layouts = {};
  WGPUTextureFormat format = WGPUTextureFormat_RGBA8Unorm;
  bool blend = false;  ///< Premultiplied source-over, in place of replacing the target's pixels.
  WGPUPrimitiveTopology topology = WGPUPrimitiveTopology_TriangleList;
  const WGPUBlendState* other_blend = nullptr;  ///< In place of source-over, where `blend` is set.
  WGPUTextureFormat depth_format = WGPUTextureFormat_Undefined;
  WGPUCompareFunction depth_compare = WGPUCompareFunction_Always;
  std::uint32_t sample_count = 1;
  LateErrorHandler on_late_error = {};
};

/// A device, and the one place where its objects are made and its work is counted.
///
/// As in WebGPU itself, a failed create or write does not stop the caller: it gets an invalid object, and
/// the next submit() or take_error() returns the first such error. Shaders and pipelines fail at once.
/// Where WebGPU reports errors late, as in a browser, a call after their arrival returns them: see ErrorLog.
/// Those of a pipeline then go to its `on_late_error`, if it has one.
///
/// Shaders, layouts and pipelines may be made on any thread; all else belongs to one thread at a time.
class Context : public std::enable_shared_from_this<Context> {
 public:
  /// What a device of our own was opened from. Both are empty for a host's device.
  struct Origin {
    Instance instance;
    Adapter adapter;
  };
  using OpenHandler = std::function<void(Result<std::shared_ptr<Context>>)>;

  /// Calls `opened` once, now or later.
  static void open(Origin origin, AdapterInfo info, const OpenHandler& opened);
  static std::shared_ptr<Context> adopt(WGPUDevice device, AdapterInfo info);
  ~Context();
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;

  WGPUDevice device() const { return device_; }
  WGPUQueue queue() const { return queue_; }
  const AdapterInfo& adapter() const { return adapter_; }
  const Origin& origin() const { return origin_; }
  const WGPULimits& limits() const { return limits_; }
  ErrorLog& errors() { return errors_; }
  bool lost() const { return errors_.is_device_lost(); }
  /// The same, but asks WebGPU, which may tell of a loss only when it is next called. It creates nothing.
  bool probe_lost();
  MemoryBudget& memory() { return memory_; }
  /// Nanoseconds for each tick of a timestamp query.
  double timestamp_period_ns() const { return host::timestamp_period_ns(queue_); }

  /// Running totals. Higher layers add their own work to them.
  Counters& counters() {
    counters_.pipeline_creates = pipeline_creates_.load(std::memory_order_relaxed);
    return counters_;
  }
  /// Handles, encoders and Devices that keep this context alive. A leak shows as a rise.
  std::int64_t live_handles() const { return weak_from_this().use_count(); }

  /// The device's one `T`, such as a set of compiled pipelines. It is made from this context when nobody
  /// holds it.
  template <typename T>
  std::shared_ptr<T> shared() {
    static constexpr char kKey = 0;
    auto entry = std::ranges::find(shared_, &kKey, &SharedObject::key);
    if (entry == shared_.end()) entry = shared_.insert(entry, {&kKey, {}});
    if (auto held = entry->object.lock()) return std::static_pointer_cast<T>(held);
    const auto index = static_cast<std::size_t>(entry - shared_.begin());
    auto made = std::make_shared<T>(*this);
    shared_[index].object = made;
    return made;
  }

  /// Zero-filled. The size is rounded up to a multiple of 4.
  Buffer create_buffer(std::string_view label, std::uint64_t size, WGPUBufferUsage usage);
  /// Zero-filled.
  Texture create_texture(std::string_view label, const TextureSpec& spec);
  /// Takes a reference to a host's texture, and creates nothing.
  Texture share_texture(WGPUTexture texture);
  TextureView create_view(const Texture& texture, const ViewSpec& spec = {});
  /// The filter applies between mip levels too.
  Sampler create_sampler(WGPUFilterMode filter, WGPUAddressMode address = WGPUAddressMode_ClampToEdge);
  QuerySet create_timestamp_queries(std::string_view label, std::uint32_t count);

  BindGroupLayout create_bind_group_layout(std::string_view label, std::span<const slot::Entry> entries,
                                           WGPUShaderStage visibility = WGPUShaderStage_Compute);
  BindGroupLayout create_bind_group_layout(std::string_view label, std::initializer_list<slot::Entry> entries,
                                           WGPUShaderStage visibility = WGPUShaderStage_Compute) {
    return create_bind_group_layout(label, std::span(entries), visibility);
  }
  /// The layout of one group of a pipeline that derived its own.
  BindGroupLayout layout_of(const ComputePipeline& pipeline, std::uint32_t group = 0);
  BindGroupLayout layout_of(const RenderPipeline& pipeline, std::uint32_t group = 0);
  BindGroup create_bind_group(std::string_view label, const BindGroupLayout& layout,
                              std::span<const Binding> bindings);
  BindGroup create_bind_group(std::string_view label, const BindGroupLayout& layout,
                              std::initializer_list<Binding> bindings) {
    return create_bind_group(label, layout, std::span(bindings));
  }

  /// The error is kParse, with the compiler's message, and its line and column under the file name `label`.
  [[nodiscard]] Result<Shader> create_shader(std::string_view label, std::string_view wgsl,
                                             const LateErrorHandler& on_late_error = {});
  [[nodiscard]] Result<ComputePipeline> create_compute_pipeline(std::string_view label, const Shader& shader,
                                                                const ComputePipelineSpec& spec = {});
  [[nodiscard]] Result<ComputePipeline> create_compute_pipeline(std::string_view label, std::string_view wgsl,
                                                                const ComputePipelineSpec& spec = {});
  [[nodiscard]] Result<RenderPipeline> create_render_pipeline(std::string_view label, std::string_view wgsl,
                                                              const RenderPipelineSpec& spec = {});

  /// Writes take effect before all of the next submit. Offset and size are multiples of 4.
  void write_buffer(const Buffer& buffer, std::uint64_t offset, std::span<const std::byte> bytes);
  /// `bytes_per_row` needs no alignment; 0 means that rows are not padded.
  void write_texture(const Texture& texture, const TextureRegion& region, std::span<const std::byte> bytes,
                     std::uint32_t bytes_per_row = 0);

  /// Finishes the encoder, whose passes must have ended, and submits all its pieces unless an error is
  /// pending.
  [[nodiscard]] Result<SubmissionIndex> submit(Encoder& encoder);
  /// Returns and forgets the first error since the last call or submit.
  [[nodiscard]] Status take_error() { return errors_.take(); }
  /// The same for a caller that drops what it has made if it fails, so that errors still to come are void.
  [[nodiscard]] Status take_creation_error() {
    Status status = errors_.take();
    if (!status) errors_.discard();
    return status;
  }

  /// Completes finished readbacks and frees dropped objects, without waiting.
  void poll();
  /// Waits for one submission, or for all when given 0. Only the calls that are documented to wait get here.
  void wait(SubmissionIndex submission = 0);

 private:
  friend class Encoder;
  friend class ErrorScope;
  friend class PacedSubmission;

  explicit Context(AdapterInfo info);
  void attach(WGPUDevice device);
  CommandEncoder create_encoder();
  SubmissionIndex submit_valid(const CommandBuffer& commands);
  /// Call it before anything else goes to the queue.
  void flush_paced();
  /// Empty if the memory is refused, and then the error is kept for the next submit.
  Charge charge(std::string_view label, std::uint64_t bytes);
  PipelineLayout create_pipeline_layout(std::initializer_list<WGPUBindGroupLayout> layouts);

  template <typename Owner, typename Raw>
  Owner own(Raw raw) {
    return Owner(raw, shared_from_this(), next_id_.fetch_add(1, std::memory_order_relaxed));
  }

  struct SharedObject {
    const char* key;
    std::weak_ptr<void> object;
  };

  std::vector<SharedObject> shared_;
  AdapterInfo adapter_;
  Origin origin_;
  WGPUDevice device_ = nullptr;
  WGPUQueue queue_ = nullptr;
  WGPULimits limits_ = {};
  LossProbe loss_probe_;
  PacedSubmission* paced_ = nullptr;  ///< It may have pieces left.

  MemoryBudget memory_;
  Counters counters_;
  std::atomic<std::uint64_t> pipeline_creates_ = 0;
  std::atomic<std::uint64_t> next_id_ = 1;

  ErrorLog errors_{memory_};
  bool errors_come_late_ = false;
  bool pushes_scopes_ = true;  ///< See ErrorScope.
  std::mutex scope_mutex_;     ///< A device has one stack of error scopes for all threads.
};

}  // namespace druse::gpu
