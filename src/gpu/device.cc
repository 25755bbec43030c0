#include "druse/device.h"

#include <wgpu.h>

#include <algorithm>
#include <utility>

#include "base/try.h"
#include "druse/runtime_directory.h"
#include "gpu/adapters.h"
#include "gpu/context.h"

namespace druse {
namespace {

AdapterKind kind_of(WGPUAdapterType type) {
  switch (type) {
    case WGPUAdapterType_DiscreteGPU: return AdapterKind::kDiscrete;
    case WGPUAdapterType_IntegratedGPU: return AdapterKind::kIntegrated;
    case WGPUAdapterType_CPU: return AdapterKind::kSoftware;
    default: return AdapterKind::kUnknown;
  }
}

const char* name_of(WGPUBackendType backend) {
  switch (backend) {
    case WGPUBackendType_Vulkan: return "Vulkan";
    case WGPUBackendType_Metal: return "Metal";
    case WGPUBackendType_D3D12: return "D3D12";
    default: return "other";
  }
}

AdapterInfo describe(WGPUAdapter adapter) {
  WGPUAdapterInfo raw = {};
  wgpuAdapterGetInfo(adapter, &raw);
  // wgpu reports the driver's name as the vendor, and its version as the description.
  AdapterInfo info = {
      .name = std::string(gpu::from_wgpu(raw.device)),
      .driver = std::string(gpu::from_wgpu(raw.vendor)).append(" ").append(gpu::from_wgpu(raw.description)),
      .api = name_of(raw.backendType),
      .kind = kind_of(raw.adapterType),
      .has_timestamps = wgpuAdapterHasFeature(adapter, WGPUFeatureName_TimestampQuery) != 0};
  wgpuAdapterInfoFreeMembers(raw);
  info.problem = gpu::known_problem(info);
  return info;
}

/// The machine's adapters. A device keeps what it needs of its adapter and instance alive.
class Adapters {
 public:
  Adapters() {
    const ScopedRuntimeDirectory runtime_directory;
    // Any flag replaces wgpu's defaults, which turn on debugging aids and a validating dispatch before
    // each indirect one.
    const WGPUInstanceExtras extras = {.chain = {.sType = static_cast<WGPUSType>(WGPUSType_InstanceExtras)},
                                       .backends = WGPUInstanceBackend_Primary,
                                       .flags = WGPUInstanceFlag_DiscardHalLabels};
    const WGPUInstanceDescriptor descriptor = {.nextInChain = &extras.chain};
    instance_ = wgpuCreateInstance(&descriptor);
    handles_.resize(wgpuInstanceEnumerateAdapters(instance_, nullptr, nullptr));
    if (!handles_.empty()) wgpuInstanceEnumerateAdapters(instance_, nullptr, handles_.data());
    for (WGPUAdapter handle : handles_) infos_.push_back(describe(handle));
  }
  ~Adapters() {
    for (WGPUAdapter handle : handles_) wgpuAdapterRelease(handle);
    wgpuInstanceRelease(instance_);
  }
  Adapters(const Adapters&) = delete;
  Adapters& operator=(const Adapters&) = delete;

  const std::vector<AdapterInfo>& infos() const { return infos_; }
  WGPUInstance instance() const { return instance_; }
  WGPUAdapter handle(std::size_t index) const { return handles_[index]; }

 private:
  WGPUInstance instance_ = nullptr;
  std::vector<WGPUAdapter> handles_;
  std::vector<AdapterInfo> infos_;
};

}  // namespace

std::string_view to_string(AdapterKind kind) {
  switch (kind) {
    case AdapterKind::kDiscrete: return "discrete";
    case AdapterKind::kIntegrated: return "integrated";
    case AdapterKind::kUnknown: return "unknown";
    case AdapterKind::kSoftware: return "software";
  }
  std::unreachable();
}

std::vector<AdapterInfo> list_adapters() {
  std::vector<AdapterInfo> infos = Adapters().infos();
  std::ranges::stable_sort(infos, gpu::is_preferred);
  return infos;
}

Device::Device(std::shared_ptr<gpu::Context> context) : context_(std::move(context)) {}

Result<Device> Device::create(const DeviceOptions& options) {
  const Adapters adapters;
  auto chosen = gpu::choose_adapter(adapters.infos(), options.adapter);
  DRUSE_TRY(chosen);
  auto context = gpu::Context::open(adapters.instance(), adapters.handle(*chosen), adapters.infos()[*chosen]);
  DRUSE_TRY(context);
  (*context)->memory().set_limit(options.max_memory_bytes);
  return Device(std::move(*context));
}

Result<Device> Device::adopt(WGPUDevice device, WGPUAdapter adapter) {
  if (device == nullptr) return fail(ErrorCode::kInvalidArgument, "the device to adopt is null");
  AdapterInfo info = adapter != nullptr ? describe(adapter) : AdapterInfo{.name = "host device"};
  return Device(gpu::Context::adopt(device, std::move(info)));
}

const AdapterInfo& Device::adapter() const { return context_->adapter(); }
Counters Device::counters() const { return context_->counters(); }
bool Device::is_lost() const { return context_->probe_lost(); }
WGPUDevice Device::handle() const { return context_->device(); }
WGPUQueue Device::queue() const { return context_->queue(); }

}  // namespace druse
