/// WebGPU objects of a web page, as Druse's handles. It is empty unless Emscripten compiles it.
///
/// In a browser nothing can wait, so use only the calls of docs/embedding.md, "Without waiting". Pipelines
/// compile in the background. One that is used before it is ready is compiled on the spot, which stalls the
/// browser's GPU process, unless a RefusedStalls lives.
#pragma once

#ifdef __EMSCRIPTEN__

#include <emscripten/val.h>
#include <webgpu.h>

#include <memory>
#include <string_view>

#include "druse/device.h"
#include "druse/result.h"

namespace druse::browser {

/// Shares a GPUDevice, which Druse never destroys.
[[nodiscard]] Result<Device> adopt_device(const emscripten::val& gpu_device);
/// Call it when the GPUDevice's `lost` promise resolves.
void note_loss(const Device& device);

/// Handles of the page's objects, which Druse never destroys. What is recorded through a handle keeps
/// Druse's buffers and textures until the handle has gone and the running script has ended, so hold it until
/// the page submits.
std::shared_ptr<WGPUTextureImpl> share_texture(const Device& device, const emscripten::val& gpu_texture);
std::shared_ptr<WGPUCommandEncoderImpl> share_encoder(const Device& device, const emscripten::val& encoder);
std::shared_ptr<WGPURenderPassEncoderImpl> share_pass(const Device& device, const emscripten::val& pass);

/// The GPUTexture. If Druse made it, it is destroyed when Druse lets go of it.
emscripten::val to_gpu_texture(WGPUTexture texture);

/// The values of WebGPU's names, such as "rgba8unorm" and "less-equal". Undefined for any other name, and for
/// a compressed format.
WGPUTextureFormat texture_format(std::string_view name);
WGPUCompareFunction compare_function(std::string_view name);

/// Calls a JavaScript function as soon as none of the device's pipelines is compiling, which may be at once.
void when_compiled(const Device& device, emscripten::val callback);

/// While it lives, a frame that needs a pipeline that is still compiling fails, and submits nothing. By then
/// all of its pipelines are on their way: see when_compiled(). A page's encoder must then be dropped.
class RefusedStalls {
 public:
  explicit RefusedStalls(const Device& device);
  ~RefusedStalls();
  RefusedStalls(const RefusedStalls&) = delete;
  RefusedStalls& operator=(const RefusedStalls&) = delete;

  /// Whether a pipeline was not ready.
  bool has_refused() const;

 private:
  WGPUDevice device_;
};

/// While it lives, each of Druse's submits ends with the GPUCommandBuffer that a JavaScript function returns.
/// So a frame reaches a canvas in its own submit, and one that draws nothing leaves the canvas alone.
class SubmitTrailer {
 public:
  SubmitTrailer(const Device& device, emscripten::val record);
  ~SubmitTrailer();
  SubmitTrailer(const SubmitTrailer&) = delete;
  SubmitTrailer& operator=(const SubmitTrailer&) = delete;

 private:
  WGPUDevice device_;
};

}  // namespace druse::browser

#endif
