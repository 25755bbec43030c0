// The device's lifetime and its queue.
#include "gpu/context.h"

#include <utility>

#include "base/try.h"
#include "gpu/encoder.h"
#include "gpu/error_scope.h"
#include "gpu/submission.h"

namespace druse::gpu {

Context::Context(AdapterInfo info) : adapter_(std::move(info)) {}

void Context::open(Origin origin, AdapterInfo info, const OpenHandler& opened) {
  struct Request {
    std::shared_ptr<Context> context;
    OpenHandler opened;
  };
  const std::shared_ptr<Context> context(new Context(std::move(info)));
  context->origin_ = std::move(origin);
  const WGPUFeatureName timestamps = WGPUFeatureName_TimestampQuery;
  const WGPUDeviceDescriptor descriptor = {
      .label = to_wgpu("druse"),
      .requiredFeatureCount = context->adapter_.has_timestamps ? 1U : 0U,
      .requiredFeatures = &timestamps,
      .deviceLostCallbackInfo = context->errors_.device_lost_callback(),
      .uncapturedErrorCallbackInfo = context->errors_.uncaptured_error_callback()};
  const auto on_device = [](WGPURequestDeviceStatus status, WGPUDevice device, WGPUStringView message,
                            void* made, void*) {
    const std::unique_ptr<Request> request(static_cast<Request*>(made));
    if (status != WGPURequestDeviceStatus_Success) {
      return request->opened(fail(ErrorCode::kNoAdapter, "cannot open " + request->context->adapter_.name +
                                                             ": " + host::cause_in(from_wgpu(message))));
    }
    request->context->attach(device);
    request->opened(request->context);
  };
  wgpuAdapterRequestDevice(context->origin_.adapter.get(), &descriptor,
                           {.mode = WGPUCallbackMode_AllowSpontaneous,
                            .callback = on_device,
                            .userdata1 = new Request{context, opened}});
}

std::shared_ptr<Context> Context::adopt(WGPUDevice device, AdapterInfo info) {
  std::shared_ptr<Context> context(new Context(std::move(info)));
  wgpuDeviceAddRef(device);
  context->attach(device);
  return context;
}

void Context::attach(WGPUDevice device) {
  device_ = device;
  queue_ = wgpuDeviceGetQueue(device);
  wgpuDeviceGetLimits(device, &limits_);
  adapter_.has_timestamps = wgpuDeviceHasFeature(device, WGPUFeatureName_TimestampQuery) != 0;
  {
    const ErrorScope scope(*this);
    ++counters_.buffer_creates;
    loss_probe_ = host::create_loss_probe(device);
  }
  // That scope shows whether errors come at once. If they do, a callback of our own is enough.
  errors_come_late_ = !errors_.is_answered(errors_.mark());
  pushes_scopes_ = errors_come_late_ || !origin_.adapter;
}

Context::~Context() {
  if (device_ == nullptr) return;
  loss_probe_ = {};
  if (!lost()) host::prepare_release(device_);
  wgpuQueueRelease(queue_);
  wgpuDeviceRelease(device_);
}

CommandEncoder Context::create_encoder() {
  const ErrorScope scope(*this);
  return CommandEncoder(wgpuDeviceCreateCommandEncoder(device_, nullptr));
}

bool Context::probe_lost() {
  if (!lost()) {
    const ErrorScope scope(*this, ErrorScope::Errors::kDropped);
    host::probe_for_loss(loss_probe_);
  }
  return lost();
}

void Context::write_buffer(const Buffer& buffer, std::uint64_t offset, std::span<const std::byte> bytes) {
  if (bytes.empty()) return;
  flush_paced();
  const ErrorScope scope(*this);
  ++counters_.buffer_writes;
  counters_.buffer_write_bytes += bytes.size();
  wgpuQueueWriteBuffer(queue_, buffer.get(), offset, bytes.data(), bytes.size());
}

void Context::write_texture(const Texture& texture, const TextureRegion& region,
                            std::span<const std::byte> bytes, std::uint32_t bytes_per_row) {
  if (bytes.empty()) return;
  flush_paced();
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
  const Result<CommandBuffer> last = encoder.finish();
  DRUSE_TRY(last);
  for (const CommandBuffer& piece : encoder.take_pieces()) submit_valid(piece);
  return submit_valid(*last);
}

SubmissionIndex Context::submit_valid(const CommandBuffer& commands) {
  ++counters_.submits;
  // Where errors come at once they have been ruled out, and the host's own callbacks may run in the submit.
  std::optional<ErrorScope> scope;
  if (errors_come_late_) scope.emplace(*this);
  return host::submit(queue_, commands.get());
}

void Context::flush_paced() {
  if (paced_ != nullptr) std::exchange(paced_, nullptr)->flush();
}

void Context::poll() {
  if (!lost()) host::poll(device_);
}

void Context::wait(SubmissionIndex submission) {
  if (!lost()) host::wait(device_, submission);
}

}  // namespace druse::gpu
