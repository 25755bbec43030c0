// Devices, which get timestamp queries without the program's knowing, and the callbacks that a replay could
// set off.
#include <algorithm>
#include <atomic>

#include "interposer/hooks/hooks.h"
#include "interposer/watch.h"

namespace druse::interposer {
namespace {

/// For a function whose type differs between releases. Compilers let any pass through `void (*)()`.
template <typename Pointer, typename Function>
Pointer as_function(Function* function) {
  return reinterpret_cast<Pointer>(reinterpret_cast<void (*)()>(function));
}

std::string name_of(WGPUAdapter adapter) {
  // Later releases have more members.
  struct Info {
    WGPUAdapterInfo known = {};
    std::uint32_t subgroup_min_size = 0;
    std::uint32_t subgroup_max_size = 0;
  } info;
  if (wgpu.AdapterGetInfo(adapter, &info.known) != WGPUStatus_Success) return {};
  std::string name(text_of(info.known.device));
  as_function<void (*)(Info)>(wgpu.AdapterInfoFreeMembers)(info);
  return name;
}

struct DeviceRequest {
  WGPURequestDeviceCallbackInfo callback;
  std::shared_ptr<Device> device;
};

void on_device(WGPURequestDeviceStatus status, WGPUDevice handle, WGPUStringView message, void* data, void*) {
  const std::unique_ptr<DeviceRequest> request(static_cast<DeviceRequest*>(data));
  if (handle != nullptr) {
    const Tracker::Lock tracker;
    request->device->handle = handle;
    tracker->add(handle, request->device);
    std::erase_if(tracker->devices, [](const std::weak_ptr<Device>& device) { return device.expired(); });
    tracker->devices.push_back(request->device);
  }
  request->callback.callback(status, handle, message, request->callback.userdata1,
                             request->callback.userdata2);
}

// It is no Call, since a program may do all its drawing inside the callback.
WGPUFuture request_device(WGPUAdapter adapter, const WGPUDeviceDescriptor* asked,
                          WGPURequestDeviceCallbackInfo callback) {
  if (callback.callback == nullptr) return wgpu.AdapterRequestDevice(adapter, asked, callback);
  WGPUDeviceDescriptor descriptor = asked != nullptr ? *asked : WGPUDeviceDescriptor();
  std::vector features(descriptor.requiredFeatures,
                       descriptor.requiredFeatures + descriptor.requiredFeatureCount);
  auto device = std::make_shared<Device>();
  device->adapter = name_of(adapter);
  device->history.emplace();
  device->has_timestamps = wgpu.AdapterHasFeature(adapter, abi.timestamp_query) != 0;
  device->hides_timestamps = device->has_timestamps && !std::ranges::contains(features, abi.timestamp_query);
  if (device->hides_timestamps) {
    features.push_back(abi.timestamp_query);
    descriptor.requiredFeatures = features.data();
    descriptor.requiredFeatureCount = features.size();
    asked = &descriptor;
  }
  callback.userdata1 = new DeviceRequest{callback, std::move(device)};
  callback.callback = on_device;
  return wgpu.AdapterRequestDevice(adapter, asked, callback);
}

bool hides_timestamps(WGPUDevice handle) {
  const auto device = Tracker::Lock()->find<Device>(handle);
  return device && device->hides_timestamps;
}

void get_features(WGPUDevice device, WGPUSupportedFeatures* supported) {
  wgpu.DeviceGetFeatures(device, supported);
  if (!hides_timestamps(device)) return;
  const std::span features(const_cast<WGPUFeatureName*>(supported->features), supported->featureCount);
  supported->featureCount -= std::ranges::remove(features, abi.timestamp_query).size();
}

template <typename Info>
Info take_callback(void* data) {
  return *std::unique_ptr<Info>(static_cast<Info*>(data));
}

/// Gives a callback a copy of its message, which may have to outlive the call that brought it.
template <typename Info, typename Status>
void deliver_with_message(Status status, WGPUStringView message, void* data, void*) {
  Pause::deliver([status, info = take_callback<Info>(data), text = std::string(text_of(message))] {
    const auto callback = as_function<void (*)(Status, WGPUStringView, void*, void*)>(info.callback);
    callback(status, {text.c_str(), text.size()}, info.userdata1, info.userdata2);
  });
}

void deliver_work_done(WGPUQueueWorkDoneStatus status, void* data, void*) {
  Pause::deliver([status, info = take_callback<WGPUQueueWorkDoneCallbackInfo>(data)] {
    info.callback(status, info.userdata1, info.userdata2);
  });
}

template <typename Info, typename Deliver>
Info through(Info info, Deliver* deliver) {
  if (info.callback == nullptr) return info;
  info.userdata1 = new Info(info);
  info.callback = as_function<decltype(info.callback)>(deliver);
  return info;
}

void hook_callbacks(Functions& hooks) {
  hooks.BufferMapAsync = [](WGPUBuffer buffer, WGPUMapMode mode, std::size_t offset, std::size_t size,
                            WGPUBufferMapCallbackInfo info) {
    const Call call(Call::Kind::kEndsFrame);
    return wgpu.BufferMapAsync(buffer, mode, offset, size,
                               through(info, deliver_with_message<decltype(info), WGPUMapAsyncStatus>));
  };
  hooks.QueueOnSubmittedWorkDone = [](WGPUQueue queue, WGPUQueueWorkDoneCallbackInfo info) {
    const Call call(Call::Kind::kEndsFrame);
    return wgpu.QueueOnSubmittedWorkDone(
        queue, abi.work_done_has_message
                   ? through(info, deliver_with_message<decltype(info), WGPUQueueWorkDoneStatus>)
                   : through(info, deliver_work_done));
  };
  hooks.SetLogCallback = [](WGPULogCallback callback, void* data) {
    static constinit std::atomic<WGPULogCallback> log;
    if (callback == nullptr) return wgpu.SetLogCallback(nullptr, data);
    log = callback;
    const auto unless_replaying = [](WGPULogLevel level, WGPUStringView message, void* own_data) {
      if (!Pause::is_on_this_thread()) log.load()(level, message, own_data);
    };
    wgpu.SetLogCallback(unless_replaying, data);
  };
}

void hook_waits(Functions& hooks) {
  hooks.DevicePoll = [](WGPUDevice device, WGPUBool wait, const WGPUSubmissionIndex* submission) {
    Call::note_wait();
    const WGPUBool is_idle = wgpu.DevicePoll(device, wait, submission);
    Call::note_wait();
    return is_idle;
  };
  hooks.InstanceProcessEvents = [](WGPUInstance instance) {
    Call::note_wait();
    wgpu.InstanceProcessEvents(instance);
    Call::note_wait();
  };
}

}  // namespace

void hook_devices(Functions& hooks) {
  hook_callbacks(hooks);
  hook_waits(hooks);
  hooks.AdapterRequestDevice = request_device;
  hooks.DeviceGetFeatures = get_features;
  hooks.DeviceHasFeature = [](WGPUDevice device, WGPUFeatureName feature) -> WGPUBool {
    return feature == abi.timestamp_query && hides_timestamps(device)
               ? 0
               : wgpu.DeviceHasFeature(device, feature);
  };
  // A device has one stack of error scopes, on which a replay has its own.
  hooks.DevicePushErrorScope = [](WGPUDevice device, WGPUErrorFilter filter) {
    const Call call;
    wgpu.DevicePushErrorScope(device, filter);
  };
  hooks.DevicePopErrorScope = [](WGPUDevice device, WGPUPopErrorScopeCallbackInfo info) {
    const Call call;
    return wgpu.DevicePopErrorScope(device, info);
  };

  hook_references<&Functions::DeviceAddRef, &Functions::DeviceRelease>(hooks);
  hooks.DeviceRelease = [](WGPUDevice device) {
    if (Tracker::Lock()->is_last_reference(device)) finish_watching(device);
    Tracker::Lock()->release(device);
    wgpu.DeviceRelease(device);
  };
  hooks.DeviceDestroy = [](WGPUDevice device) {
    finish_watching(device);
    wgpu.DeviceDestroy(device);
  };
}

}  // namespace druse::interposer
