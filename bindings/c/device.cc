#include "druse/runtime_directory.h"
#include "objects.h"
#include "values.h"

using namespace druse;
using namespace druse::c;

druse_bool druse_may_have_gpu() { return may_have_gpu(); }

druse_status druse_device_create(const druse_device_options* options, druse_device* device) {
  return guarded(__func__, [&] {
    druse_device& result = output(device, "device");
    const druse_device_options given = read(options, "options");
    DeviceOptions chosen = {.adapter = to_text(given.adapter)};
    assign(chosen.max_memory_bytes, given.max_memory_bytes);
    result = kDevices.add(take(Device::create(chosen)));
  });
}

druse_status druse_device_adopt(WGPUDevice host_device, WGPUAdapter host_adapter, druse_device* device) {
  return guarded(__func__, [&] {
    druse_device& result = output(device, "device");
    result = kDevices.add(take(Device::adopt(required(host_device, "host_device"), host_adapter)));
  });
}

void druse_device_release(druse_device device) { kDevices.release(device); }

druse_status druse_with_runtime_directory(void (*find_adapter)(void*), void* user_data) {
  return guarded(__func__, [&] {
    const ScopedRuntimeDirectory runtime_directory;
    required(find_adapter, "find_adapter")(user_data);
  });
}

druse_status druse_device_get_info(druse_device device, druse_device_info* info) {
  return guarded(__func__, [&] {
    const auto open = kDevices.get(device);
    const AdapterInfo& adapter = open->adapter();
    write({.adapter = adapter.name.c_str(),
           .driver = adapter.driver.c_str(),
           .api = adapter.api.c_str(),
           .device = open->handle(),
           .queue = open->queue(),
           .is_software = adapter.kind == AdapterKind::kSoftware,
           .has_timestamps = adapter.has_timestamps},
          info, "info");
  });
}

druse_counters c::from_counters(const Counters& counters) {
  return {.submits = counters.submits,
          .creates = counters.creates(),
          .path_encodes = counters.path_encodes,
          .buffer_writes = counters.buffer_writes,
          .buffer_write_bytes = counters.buffer_write_bytes,
          .texture_write_bytes = counters.texture_write_bytes,
          .draw_calls = counters.draw_calls,
          .dispatches = counters.dispatches,
          .pool_overflows = counters.pool_overflows,
          .incomplete_frames = counters.incomplete_frames};
}

Counters c::to_counters(const druse_counters& counters) {
  return {.submits = counters.submits,
          .other_creates = counters.creates,
          .path_encodes = counters.path_encodes,
          .buffer_writes = counters.buffer_writes,
          .buffer_write_bytes = counters.buffer_write_bytes,
          .texture_write_bytes = counters.texture_write_bytes,
          .draw_calls = counters.draw_calls,
          .dispatches = counters.dispatches,
          .pool_overflows = counters.pool_overflows,
          .incomplete_frames = counters.incomplete_frames};
}

druse_status druse_device_get_counters(druse_device device, druse_counters* counters) {
  return guarded(__func__,
                 [&] { write(from_counters(kDevices.get(device)->counters()), counters, "counters"); });
}
