#pragma once

#include <functional>
#include <span>

#include "druse/result.h"
#include "interposer/objects.h"

namespace druse::interposer {

/// The program's device, with error scopes that keep a replay's errors from the program.
class Gpu {
 public:
  using CommandBuffer = std::shared_ptr<WGPUCommandBufferImpl>;
  using Record = std::function<void(WGPUCommandEncoder)>;

  explicit Gpu(WGPUDevice device);
  ~Gpu();
  Gpu(const Gpu&) = delete;
  Gpu& operator=(const Gpu&) = delete;

  WGPUDevice device() const { return device_; }
  WGPUQueue queue() const { return queue_.get(); }

  /// The first error so far. Submitting commands that had one would abort the process.
  Status check();
  /// Returns whether there was one.
  bool discard_error();
  void wait() const { wgpu.DevicePoll(device_, 1, nullptr); }

  std::shared_ptr<WGPUBufferImpl> create_buffer(WGPUBufferUsage usage, std::uint64_t size) const;
  CommandBuffer encode(const Record& record) const;
  /// Encodes, checks and submits.
  Status run(const Record& record);
  /// Returns what `copy` puts in a buffer of that size.
  Result<Bytes> read(std::uint64_t size, const std::function<void(WGPUCommandEncoder, WGPUBuffer)>& copy);

 private:
  void push_scopes() const;
  void pop_scopes();

  WGPUDevice device_;
  std::shared_ptr<WGPUQueueImpl> queue_;
  std::optional<std::string> error_;
};

}  // namespace druse::interposer
