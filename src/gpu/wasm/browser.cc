#include "druse/browser.h"

#include <tuple>
#include <utility>

#include "gpu/wasm/names.h"
#include "gpu/wasm/objects.h"

namespace druse::browser {
namespace {

using emscripten::val;

template <typename Object>
std::shared_ptr<Object> share(const Device& device, const val& object) {
  std::shared_ptr<Object> shared(new Object(device.handle(), object), [](Object* last) { last->release(); });
  shared->is_the_pages = true;
  return shared;
}

}  // namespace

Result<Device> adopt_device(const val& gpu_device) {
  const gpu::Handle<WGPUDevice, wgpuDeviceRelease> device(new WGPUDeviceImpl(gpu_device));
  const gpu::Adapter adapter(new WGPUAdapterImpl(gpu_device));
  return Device::adopt(device.get(), adapter.get());
}

void note_loss(const Device& device) {
  device.handle()->is_lost = true;
  // Asking is what makes the device's users see it.
  std::ignore = device.is_lost();
}

std::shared_ptr<WGPUTextureImpl> share_texture(const Device& device, const val& gpu_texture) {
  return share<WGPUTextureImpl>(device, gpu_texture);
}

std::shared_ptr<WGPUCommandEncoderImpl> share_encoder(const Device& device, const val& encoder) {
  return share<WGPUCommandEncoderImpl>(device, encoder);
}

std::shared_ptr<WGPURenderPassEncoderImpl> share_pass(const Device& device, const val& pass) {
  return share<WGPURenderPassEncoderImpl>(device, pass);
}

val to_gpu_texture(WGPUTexture texture) { return texture != nullptr ? texture->js : val::null(); }

WGPUTextureFormat texture_format(std::string_view name) { return gpu::js::kTextureFormatNames.find(name); }

WGPUCompareFunction compare_function(std::string_view name) {
  return gpu::js::kCompareFunctionNames.find(name);
}

void when_compiled(const Device& device, val callback) {
  if (device.handle()->compiling_pipelines == 0) {
    std::ignore = gpu::js::try_call(callback, "call");
  } else {
    device.handle()->compile_listeners.push_back(std::move(callback));
  }
}

RefusedStalls::RefusedStalls(const Device& device) : device_(device.handle()) {
  device_->refuses_stalls = true;
}
RefusedStalls::~RefusedStalls() { device_->refuses_stalls = device_->has_refused = false; }
bool RefusedStalls::has_refused() const { return device_->has_refused; }

SubmitTrailer::SubmitTrailer(const Device& device, val record) : device_(device.handle()) {
  device_->record_trailer = std::move(record);
}
SubmitTrailer::~SubmitTrailer() { device_->record_trailer = val::undefined(); }

}  // namespace druse::browser
