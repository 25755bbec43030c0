// The device's lifetime, its errors and its queue.
#include "gpu/context.h"

#include <wgpu.h>

#include <utility>

#include "base/try.h"
#include "gpu/encoder.h"
#include "gpu/error_scope.h"

namespace druse::gpu {

Context::Context(AdapterInfo info) : adapter_(std::move(info)) {}

Result<std::shared_ptr<Context>> Context::open(WGPUInstance instance, WGPUAdapter adapter, AdapterInfo info) {
  std::shared_ptr<Context> context(new Context(std::move(info)));
  wgpuInstanceAddRef(instance);
  wgpuAdapterAddRef(adapter);
  context->origin_ = {{instance, nullptr, 0}, {adapter, nullptr, 0}};
  const WGPUFeatureName timestamps = WGPUFeatureName_TimestampQuery;
  const WGPUDeviceDescriptor descriptor = {
      .label = to_wgpu("druse"),
      .requiredFeatureCount = context->adapter_.has_timestamps ? 1U : 0U,
      .requiredFeatures = &timestamps,
      .deviceLostCallbackInfo = {.mode = WGPUCallbackMode_AllowSpontaneous,
                                 .callback = [](const WGPUDevice*, WGPUDeviceLostReason, WGPUStringView,
                                                void* self,
                                                void*) { static_cast<Context*>(self)->lost_ = true; },
                                 .userdata1 = context.get()},
      .uncapturedErrorCallbackInfo = {
          .callback =
              [](const WGPUDevice*, WGPUErrorType type, WGPUStringView message, void* self, void*) {
                ErrorScope::report(*static_cast<Context*>(self), type, from_wgpu(message));
              },
          .userdata1 = context.get()}};
  // wgpu runs the callback before the call returns.
  const auto on_device = [](WGPURequestDeviceStatus status, WGPUDevice device, WGPUStringView message,
                            void* self, void*) {
    auto& opened = *static_cast<Context*>(self);
    if (status == WGPURequestDeviceStatus_Success) {
      opened.attach(device);
    } else {
      ErrorScope::report(opened, WGPUErrorType_Unknown, from_wgpu(message));
    }
  };
  wgpuAdapterRequestDevice(
      adapter, &descriptor,
      {.mode = WGPUCallbackMode_AllowSpontaneous, .callback = on_device, .userdata1 = context.get()});
  if (context->device_ == nullptr) {
    return fail(ErrorCode::kNoAdapter,
                "cannot open " + context->adapter_.name + ": " +
                    (context->first_error_ ? context->first_error_->message : "no reply"));
  }
  return context;
}

std::shared_ptr<Context> Context::adopt(WGPUDevice device, AdapterInfo info) {
  std::shared_ptr<Context> context(new Context(std::move(info)));
  wgpuDeviceAddRef(device);
  context->adopted_ = true;
  context->attach(device);
  return context;
}

void Context::attach(WGPUDevice device) {
  device_ = device;
  queue_ = wgpuDeviceGetQueue(device);
  wgpuDeviceGetLimits(device, &limits_);
  adapter_.has_timestamps = wgpuDeviceHasFeature(device, WGPUFeatureName_TimestampQuery) != 0;
}

Context::~Context() {
  if (device_ == nullptr) return;
  wgpuQueueRelease(queue_);
  wgpuDeviceRelease(device_);
}

double Context::timestamp_period_ns() const { return wgpuQueueGetTimestampPeriod(queue_); }

void Context::remember(Error error) {
  const std::scoped_lock lock(error_mutex_);
  if (!first_error_) first_error_ = std::move(error);
}

Status Context::take_error() {
  if (lost()) return fail(ErrorCode::kDeviceLost, "the GPU device was lost; create a new one");
  const std::scoped_lock lock(error_mutex_);
  if (!first_error_) return {};
  return std::unexpected(*std::exchange(first_error_, std::nullopt));
}

bool Context::probe_lost() {
  if (lost_) return true;
  // A buffer with no usage is never created, and the error tells whether the device was the first reason.
  {
    const ErrorScope scope(*this, ErrorScope::Errors::kDropped);
    const WGPUBufferDescriptor without_usage = {.size = 4};
    wgpuBufferRelease(wgpuDeviceCreateBuffer(device_, &without_usage));
  }
  return lost_;
}

void Context::write_buffer(const Buffer& buffer, std::uint64_t offset, std::span<const std::byte> bytes) {
  if (bytes.empty()) return;
  const ErrorScope scope(*this);
  ++counters_.buffer_writes;
  counters_.buffer_write_bytes += bytes.size();
  wgpuQueueWriteBuffer(queue_, buffer.get(), offset, bytes.data(), bytes.size());
}

void Context::write_texture(const Texture& texture, const TextureRegion& region,
                            std::span<const std::byte> bytes, std::uint32_t bytes_per_row) {
  if (bytes.empty()) return;
  const ErrorScope scope(*this);
  const std::uint32_t row_bytes = region.width * bytes_per_texel(texture.spec().format);
  counters_.texture_write_bytes += std::uint64_t{row_bytes} * region.height;
  const WGPUTexelCopyTextureInfo destination = corner_of(texture, region);
  const WGPUTexelCopyBufferLayout layout = {.bytesPerRow = bytes_per_row != 0 ? bytes_per_row : row_bytes,
                                            .rowsPerImage = region.height};
  const WGPUExtent3D extent = extent_of(region);
  wgpuQueueWriteTexture(queue_, &destination, bytes.data(), bytes.size(), &layout, &extent);
}

Result<SubmissionIndex> Context::submit(Encoder& encoder) {
  ErrorScope scope(*this);
  const Handle<WGPUCommandBuffer, wgpuCommandBufferRelease> commands(
      wgpuCommandEncoderFinish(encoder.get(), nullptr), nullptr, 0);
  if (auto error = scope.take()) remember(std::move(*error));
  // Submitting an invalid command buffer aborts the process, whatever callbacks are installed.
  Status valid = take_error();
  DRUSE_TRY(Status(encoder.status()));
  DRUSE_TRY(valid);
  ++counters_.submits;
  WGPUCommandBuffer raw = commands.get();
  return wgpuQueueSubmitForIndex(queue_, 1, &raw);
}

void Context::poll() {
  if (!lost_) wgpuDevicePoll(device_, 0, nullptr);
}

void Context::wait(SubmissionIndex submission) {
  if (!lost_) wgpuDevicePoll(device_, 1, submission != 0 ? &submission : nullptr);
}

}  // namespace druse::gpu
