#include "interposer/replay/gpu.h"

#include <array>
#include <atomic>

#include "base/try.h"

namespace druse::interposer {
namespace {

constexpr std::array kErrorFilters = {WGPUErrorFilter_Validation, WGPUErrorFilter_OutOfMemory};

}  // namespace

Gpu::Gpu(WGPUDevice device) : device_(device), queue_(own(wgpu.DeviceGetQueue(device), wgpu.QueueRelease)) {
  push_scopes();
}

Gpu::~Gpu() {
  wait();
  pop_scopes();
}

void Gpu::push_scopes() const {
  for (const WGPUErrorFilter filter : kErrorFilters) wgpu.DevicePushErrorScope(device_, filter);
}

void Gpu::pop_scopes() {
  // wgpu-native calls it before the pop returns.
  const auto note = [](WGPUPopErrorScopeStatus, WGPUErrorType type, WGPUStringView message, void* gpu,
                       void*) {
    std::optional<std::string>& error = static_cast<Gpu*>(gpu)->error_;
    if (type != WGPUErrorType_NoError && !error) error = text_of(message);
  };
  for (std::size_t scope = 0; scope < kErrorFilters.size(); ++scope)
    wgpu.DevicePopErrorScope(
        device_, {.mode = WGPUCallbackMode_AllowSpontaneous, .callback = note, .userdata1 = this});
}

Status Gpu::check() {
  pop_scopes();
  push_scopes();
  return error_ ? fail(ErrorCode::kGpu, "its frame cannot be replayed: " + *error_) : Status();
}

bool Gpu::discard_error() {
  const bool failed = !check();
  error_.reset();
  return failed;
}

std::shared_ptr<WGPUBufferImpl> Gpu::create_buffer(WGPUBufferUsage usage, std::uint64_t size) const {
  const WGPUBufferDescriptor descriptor = {.usage = usage, .size = size};
  return own(wgpu.DeviceCreateBuffer(device_, &descriptor), wgpu.BufferRelease);
}

Gpu::CommandBuffer Gpu::encode(const Record& record) const {
  const auto encoder = own(wgpu.DeviceCreateCommandEncoder(device_, nullptr), wgpu.CommandEncoderRelease);
  record(encoder.get());
  return own(wgpu.CommandEncoderFinish(encoder.get(), nullptr), wgpu.CommandBufferRelease);
}

Status Gpu::run(const Record& record) {
  const CommandBuffer commands = encode(record);
  DRUSE_TRY(check());
  WGPUCommandBuffer handle = commands.get();
  wgpu.QueueSubmit(queue(), 1, &handle);
  return {};
}

Result<Bytes> Gpu::read(std::uint64_t size, const std::function<void(WGPUCommandEncoder, WGPUBuffer)>& copy) {
  if (size == 0) return Bytes();
  const auto buffer = create_buffer(WGPUBufferUsage_MapRead | WGPUBufferUsage_CopyDst, size);
  DRUSE_TRY(run([&](WGPUCommandEncoder encoder) { copy(encoder, buffer.get()); }));
  // One of the program's threads may be polling, and then runs the callback.
  std::atomic<WGPUMapAsyncStatus> status = WGPUMapAsyncStatus_Force32;
  const auto note = [](WGPUMapAsyncStatus outcome, WGPUStringView, void* result, void*) {
    *static_cast<std::atomic<WGPUMapAsyncStatus>*>(result) = outcome;
  };
  wgpu.BufferMapAsync(buffer.get(), WGPUMapMode_Read, 0, size,
                      {.mode = WGPUCallbackMode_AllowSpontaneous, .callback = note, .userdata1 = &status});
  while (status == WGPUMapAsyncStatus_Force32) wait();
  if (status != WGPUMapAsyncStatus_Success) return fail(ErrorCode::kGpu, "a buffer could not be read back");
  const auto* data = static_cast<const std::uint8_t*>(wgpu.BufferGetConstMappedRange(buffer.get(), 0, size));
  Bytes bytes(data, data + size);
  wgpu.BufferUnmap(buffer.get());
  return bytes;
}

}  // namespace druse::interposer
