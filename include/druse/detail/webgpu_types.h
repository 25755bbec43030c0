/// webgpu.h, for C and C++. A program that draws only on the CPU need not have it, and then gets just the
/// opaque types that Druse's declarations name.
#pragma once

#if !defined(DRUSE_NO_WEBGPU) && __has_include(<webgpu.h>)
#include <webgpu.h>
#endif

#ifndef WEBGPU_H_
#include <stdint.h>

typedef struct WGPUAdapterImpl* WGPUAdapter;
typedef struct WGPUCommandEncoderImpl* WGPUCommandEncoder;
typedef struct WGPUDeviceImpl* WGPUDevice;
typedef struct WGPUQuerySetImpl* WGPUQuerySet;
typedef struct WGPUQueueImpl* WGPUQueue;
typedef struct WGPUTextureImpl* WGPUTexture;
typedef struct WGPUTextureViewImpl* WGPUTextureView;
typedef uint32_t WGPUTextureFormat;
#endif
