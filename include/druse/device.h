#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "druse/counters.h"
#include "druse/detail/webgpu_types.h"
#include "druse/pending.h"
#include "druse/result.h"

namespace druse {

namespace gpu {
class Context;
}

/// In order of preference.
enum class AdapterKind : std::uint8_t { kDiscrete, kIntegrated, kUnknown, kSoftware };

/// "discrete", "integrated", "unknown" or "software".
std::string_view to_string(AdapterKind kind);

/// A GPU, or a driver that runs shaders on the CPU.
struct AdapterInfo {
  std::string name;
  std::string driver;  ///< Its name and version.
  std::string api;     ///< "Vulkan", "Metal" or "D3D12".
  AdapterKind kind = AdapterKind::kUnknown;
  bool has_timestamps = false;
  std::string problem;  ///< Why Druse refuses to run shaders on this adapter; empty if it is usable.
};

/// Every adapter, with the one that Device::create() would choose first.
std::vector<AdapterInfo> list_adapters();

struct DeviceOptions {
  /// Part of an adapter's name, in any case. Empty means the best real GPU, else the software driver.
  std::string adapter;
  /// For all of Druse's buffers and textures on the device, and a snapshot's band of rows. Drawing goes in
  /// strips and smaller parts to keep within it, and fails with ErrorCode::kLimit where that is not enough.
  std::uint64_t max_memory_bytes = std::numeric_limits<std::uint64_t>::max();
};

/// A WebGPU device and its queue. Copies are cheap and share one device, which lives until they and
/// everything made from them are gone. Use a device and what was made from it on one thread at a time.
class Device {
 public:
  /// Opens a device with WebGPU's default limits, and timestamp queries if the adapter has them.
  [[nodiscard]] static Result<Device> create(const DeviceOptions& options = {});
  /// The same without waiting.
  [[nodiscard]] static Pending<Device> request(const DeviceOptions& options = {});
  /// Shares a host's device and takes a reference to it. Errors in Druse's own calls are caught in error
  /// scopes, and never reach the host's callback. Pass `adapter` to have it described and checked: if it has
  /// a `problem`, the profiler still works, and all that needs Druse's shaders fails with
  /// ErrorCode::kNoAdapter.
  [[nodiscard]] static Result<Device> adopt(WGPUDevice device, WGPUAdapter adapter = nullptr);

  const AdapterInfo& adapter() const;
  /// Running totals since the device was created or adopted. Subtract two readings for the work between.
  Counters counters() const;
  /// Once a device is lost, all that uses it fails with ErrorCode::kDeviceLost. Scenes and documents belong
  /// to no device, and draw again with a new Device, Renderer and Target.
  bool is_lost() const;

  /// Both stay valid as long as this device does.
  WGPUDevice handle() const;
  WGPUQueue queue() const;

  /// For Druse's own layers.
  gpu::Context& context() const { return *context_; }

 private:
  class Request;

  explicit Device(std::shared_ptr<gpu::Context> context);

  std::shared_ptr<gpu::Context> context_;
};

}  // namespace druse
