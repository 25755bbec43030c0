#include "druse/device.h"

#include <algorithm>
#include <atomic>
#include <optional>
#include <utility>

#include "base/try.h"
#include "gpu/adapters.h"
#include "gpu/context.h"
#include "gpu/host.h"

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
  AdapterInfo info = {.name = std::string(gpu::from_wgpu(raw.device)),
                      .driver = gpu::host::driver_of(raw),
                      .api = name_of(raw.backendType),
                      .kind = kind_of(raw.adapterType),
                      .has_timestamps = wgpuAdapterHasFeature(adapter, WGPUFeatureName_TimestampQuery) != 0};
  wgpuAdapterInfoFreeMembers(raw);
  info.problem = gpu::known_problem(info);
  return info;
}

std::vector<AdapterInfo> describe(const std::vector<gpu::Adapter>& adapters) {
  std::vector<AdapterInfo> infos;
  infos.reserve(adapters.size());
  for (const gpu::Adapter& adapter : adapters) infos.push_back(describe(adapter.get()));
  return infos;
}

/// A value that a callback delivers once, on any thread, and whether or not anyone still wants it.
template <typename T>
class Reply {
 public:
  auto sender() const {
    return [state = state_](T value) {
      state->value = std::move(value);
      state->has_arrived = true;
    };
  }
  /// Null until it has arrived.
  T* get() const { return state_->has_arrived ? &*state_->value : nullptr; }

 private:
  struct State {
    std::optional<T> value;
    std::atomic<bool> has_arrived = false;
  };

  std::shared_ptr<State> state_ = std::make_shared<State>();
};

}  // namespace

/// Finds the adapters, and then opens the best.
class Device::Request final : public detail::Task<Device> {
 public:
  explicit Request(DeviceOptions options) : options_(std::move(options)) {
    if (instance_) gpu::host::find_adapters(instance_->get(), adapters_.sender());
  }

  Result<std::optional<Device>> advance() override {
    DRUSE_TRY(instance_);
    if (adapters_.get() == nullptr) return std::nullopt;
    if (!std::exchange(is_opening_, true)) DRUSE_TRY(open(*adapters_.get()));
    Result<std::shared_ptr<gpu::Context>>* context = context_.get();
    if (context == nullptr) return std::nullopt;
    DRUSE_TRY(*context);
    (**context)->memory().set_limit(options_.max_memory_bytes);
    return Device(std::move(**context));
  }

  void wait() override { gpu::host::wait_for_requests(instance_->get()); }

 private:
  Status open(std::vector<gpu::Adapter>& adapters) {
    const std::vector<AdapterInfo> infos = describe(adapters);
    const Result<std::size_t> chosen = gpu::choose_adapter(infos, options_.adapter);
    DRUSE_TRY(chosen);
    wgpuInstanceAddRef(instance_->get());
    gpu::Context::open({gpu::Instance(instance_->get()), std::move(adapters[*chosen])}, infos[*chosen],
                       context_.sender());
    return {};
  }

  DeviceOptions options_;
  Result<gpu::Instance> instance_ = gpu::host::create_instance();
  Reply<std::vector<gpu::Adapter>> adapters_;
  bool is_opening_ = false;
  Reply<Result<std::shared_ptr<gpu::Context>>> context_;
};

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
  const Result<gpu::Instance> instance = gpu::host::create_instance();
  if (!instance) return {};
  const Reply<std::vector<gpu::Adapter>> adapters;
  gpu::host::find_adapters(instance->get(), adapters.sender());
  while (adapters.get() == nullptr) gpu::host::wait_for_requests(instance->get());
  std::vector<AdapterInfo> infos = describe(*adapters.get());
  std::ranges::stable_sort(infos, gpu::is_preferred);
  return infos;
}

Device::Device(std::shared_ptr<gpu::Context> context) : context_(std::move(context)) {}

Pending<Device> Device::request(const DeviceOptions& options) {
  return Pending<Device>(std::make_unique<Request>(options));
}

Result<Device> Device::create(const DeviceOptions& options) { return request(options).get(); }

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
