/// Devices. Use a device, all that was made from it and the documents that it draws on one thread at a time.
#pragma once

#include "druse/c/base.h"
#include "druse/detail/webgpu_types.h"

/// A WebGPU device and its queue. What is made from it keeps it alive.
typedef struct druse_device {
  uint64_t id;
} druse_device;

/// The zero handle. A renderer, a target or a profile that is given it uses the CPU.
static const druse_device DRUSE_NO_DEVICE = {0};

typedef struct druse_device_options {
  size_t struct_size;
  /// Part of an adapter's name, in any case. The default is the best real GPU, or else the software driver.
  const char* adapter;
  uint64_t max_memory_bytes;  ///< For all of Druse's buffers and textures. There is no limit by default.
} druse_device_options;

/// Whether a real GPU may be there. It loads no library. If not, a device is at best a software driver, which
/// is much slower than DRUSE_BACKEND_CPU.
DRUSE_API druse_bool druse_may_have_gpu(void);

DRUSE_API druse_status druse_device_create(const druse_device_options* options, druse_device* device);
/// Shares a host's device, and takes a reference to it. With `host_adapter` it is also described and checked:
/// on a driver that Druse refuses, timers still work, and drawing fails with DRUSE_ERROR_NO_ADAPTER.
DRUSE_API druse_status druse_device_adopt(WGPUDevice host_device, WGPUAdapter host_adapter,
                                          druse_device* device);
DRUSE_API void druse_device_release(druse_device device);

/// Calls `find_adapter(user_data)` while XDG_RUNTIME_DIR names a usable folder, without which Mesa can crash
/// or print errors. A host that makes its own device creates its instance and requests its adapter in there.
/// druse_device_create() needs no such help.
DRUSE_API druse_status druse_with_runtime_directory(void (*find_adapter)(void* user_data), void* user_data);

/// Its strings and WebGPU handles are valid until the device is released.
typedef struct druse_device_info {
  size_t struct_size;
  const char* adapter;
  const char* driver;
  const char* api;  ///< "Vulkan", "Metal" or "D3D12".
  WGPUDevice device;
  WGPUQueue queue;
  druse_bool is_software;
  druse_bool has_timestamps;
} druse_device_info;

DRUSE_API druse_status druse_device_get_info(druse_device device, druse_device_info* info);

/// Work done, counted where it happens. Unlike times, counts are the same on every run.
typedef struct druse_counters {
  size_t struct_size;
  uint64_t submits;
  uint64_t creates;  ///< GPU objects of every kind.
  uint64_t path_encodes;
  uint64_t buffer_writes;
  uint64_t buffer_write_bytes;
  uint64_t texture_write_bytes;
  uint64_t draw_calls;
  uint64_t dispatches;
  uint64_t pool_overflows;     ///< Allocations for one use, made because a pool was at its cap.
  uint64_t incomplete_frames;  ///< Frames now known to have kept their old pixels.
} druse_counters;

/// Totals since the device was created or adopted. Subtract two readings for the work between.
DRUSE_API druse_status druse_device_get_counters(druse_device device, druse_counters* counters);
