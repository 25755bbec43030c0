#include "event_loop/interposer.h"

#include <dlfcn.h>
#include <gtest/gtest.h>
#include <webgpu.h>
#include <wgpu.h>

#include <algorithm>
#include <functional>
#include <memory>
#include <mutex>
#include <tuple>
#include <utility>
#include <vector>

/// Counts a call of `function`, and gives WebGPU's own.
#define DRUSE_REAL(function) (count_call(#function), real<decltype(&(function))>(#function))

namespace druse::test {
namespace {

constexpr int kMostPollsInATurn = 1000;

struct Interposer {
  struct HeldCallback {
    int turns_left = 0;
    std::function<void()> run;
  };

  std::mutex mutex;  ///< For `calls`: shaders are compiled on many threads.
  std::map<std::string, std::uint64_t> calls;

  bool is_delaying = false;
  std::vector<HeldCallback> held;
  WGPUDevice device = nullptr;
  int polls_in_turn = 0;
  std::vector<WGPUErrorFilter> scopes;
  bool refuses_next_buffer = false;
  bool has_refused = false;
};

Interposer& interposer() {
  static auto* const kInterposer = new Interposer;
  return *kInterposer;
}

void count_call(const char* name) {
  const std::scoped_lock lock(interposer().mutex);
  ++interposer().calls[name];
}

template <typename Function>
Function real(const char* name) {
  return reinterpret_cast<Function>(dlsym(RTLD_NEXT, name));
}

void run_callbacks(int turns) {
  Interposer& state = interposer();
  state.polls_in_turn = 0;
  if (state.device != nullptr) real<decltype(&wgpuDevicePoll)>("wgpuDevicePoll")(state.device, 1, nullptr);
  for (Interposer::HeldCallback& callback : std::exchange(state.held, {})) {
    callback.turns_left -= turns;
    if (callback.turns_left > 0) {
      state.held.push_back(std::move(callback));
    } else {
      callback.run();
    }
  }
}

void run_all_callbacks() { run_callbacks(1000); }

// A message lasts only during its callback.
std::string kept(WGPUStringView text) {
  return text.data != nullptr ? std::string(text.data, text.length) : "";
}
WGPUStringView lent(const std::string& text) { return {text.data(), text.size()}; }
template <typename T>
T kept(T value) {
  return value;
}
template <typename T>
T lent(T value) {
  return value;
}

/// The same callback, held for `kTurns` once WebGPU has called it with `Arguments`.
template <int kTurns, typename... Arguments, typename Info>
Info delayed(Info info) {
  if (!interposer().is_delaying) return info;
  const auto hold = [](Arguments... arguments, void* original, void* /*unused*/) {
    const std::unique_ptr<Info> owned(static_cast<Info*>(original));
    interposer().held.push_back({kTurns, [to = *owned, ... values = kept(arguments)] {
                                   to.callback(lent(values)..., to.userdata1, to.userdata2);
                                 }});
  };
  return {.mode = info.mode, .callback = hold, .userdata1 = new Info(info)};
}

}  // namespace

std::map<std::string, std::uint64_t> take_webgpu_calls() {
  const std::scoped_lock lock(interposer().mutex);
  return std::exchange(interposer().calls, {});
}

EventLoop::EventLoop() { interposer().is_delaying = true; }

EventLoop::~EventLoop() {
  run_all_callbacks();
  Interposer& state = interposer();
  state.is_delaying = state.refuses_next_buffer = false;
  if (state.device != nullptr) wgpuDeviceRelease(std::exchange(state.device, nullptr));
}

// NOLINTBEGIN(readability-convert-member-functions-to-static): they need the loop to exist
void EventLoop::turn() { run_callbacks(1); }
void EventLoop::refuse_next_buffer() { interposer().refuses_next_buffer = true; }
// NOLINTEND(readability-convert-member-functions-to-static)

// NOLINTBEGIN(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
extern "C" {

WGPUFuture wgpuAdapterRequestDevice(WGPUAdapter adapter, const WGPUDeviceDescriptor* descriptor,
                                    WGPURequestDeviceCallbackInfo info) {
  return DRUSE_REAL(wgpuAdapterRequestDevice)(
      adapter, descriptor, delayed<2, WGPURequestDeviceStatus, WGPUDevice, WGPUStringView>(info));
}

WGPUFuture wgpuBufferMapAsync(WGPUBuffer buffer, WGPUMapMode mode, size_t offset, size_t size,
                              WGPUBufferMapCallbackInfo info) {
  return DRUSE_REAL(wgpuBufferMapAsync)(buffer, mode, offset, size,
                                        delayed<2, WGPUMapAsyncStatus, WGPUStringView>(info));
}

WGPUFuture wgpuQueueOnSubmittedWorkDone(WGPUQueue queue, WGPUQueueWorkDoneCallbackInfo info) {
  return DRUSE_REAL(wgpuQueueOnSubmittedWorkDone)(queue, delayed<1, WGPUQueueWorkDoneStatus>(info));
}

void wgpuDevicePushErrorScope(WGPUDevice device, WGPUErrorFilter filter) {
  Interposer& state = interposer();
  if (state.is_delaying && state.device == nullptr) wgpuDeviceAddRef(state.device = device);
  if (state.is_delaying) state.scopes.push_back(filter);
  DRUSE_REAL(wgpuDevicePushErrorScope)(device, filter);
}

WGPUFuture wgpuDevicePopErrorScope(WGPUDevice device, WGPUPopErrorScopeCallbackInfo info) {
  Interposer& state = interposer();
  const WGPUFuture future = DRUSE_REAL(wgpuDevicePopErrorScope)(
      device, delayed<3, WGPUPopErrorScopeStatus, WGPUErrorType, WGPUStringView>(info));
  if (!state.is_delaying) return future;
  if (state.scopes.back() == WGPUErrorFilter_OutOfMemory && std::exchange(state.has_refused, false)) {
    state.held.back().run = [info] {
      info.callback(WGPUPopErrorScopeStatus_Success, WGPUErrorType_OutOfMemory, {}, info.userdata1,
                    info.userdata2);
    };
  }
  state.scopes.pop_back();
  return future;
}

WGPUBool wgpuDevicePoll(WGPUDevice device, WGPUBool wait, const WGPUSubmissionIndex* submission) {
  Interposer& state = interposer();
  if (!state.is_delaying) return DRUSE_REAL(wgpuDevicePoll)(device, wait, submission);
  if (wait != 0 || ++state.polls_in_turn > kMostPollsInATurn) {
    ADD_FAILURE() << "the library waited for the GPU";
    run_all_callbacks();
  }
  // Nothing happens between turns. To the last owner of a device, this says that it is safe to release it.
  return 1;
}

WGPUBuffer wgpuDeviceCreateBuffer(WGPUDevice device, const WGPUBufferDescriptor* descriptor) {
  if (std::exchange(interposer().refuses_next_buffer, false)) interposer().has_refused = true;
  return DRUSE_REAL(wgpuDeviceCreateBuffer)(device, descriptor);
}

// NOLINTBEGIN(bugprone-macro-parentheses): it declares a function
#define DRUSE_COUNT_CREATES(Kind)                                                                  \
  WGPU##Kind wgpuDeviceCreate##Kind(WGPUDevice device, const WGPU##Kind##Descriptor* descriptor) { \
    return DRUSE_REAL(wgpuDeviceCreate##Kind)(device, descriptor);                                 \
  }
// NOLINTEND(bugprone-macro-parentheses)

DRUSE_COUNT_CREATES(BindGroup)
DRUSE_COUNT_CREATES(BindGroupLayout)
DRUSE_COUNT_CREATES(CommandEncoder)
DRUSE_COUNT_CREATES(ComputePipeline)
DRUSE_COUNT_CREATES(PipelineLayout)
DRUSE_COUNT_CREATES(QuerySet)
DRUSE_COUNT_CREATES(RenderBundleEncoder)
DRUSE_COUNT_CREATES(RenderPipeline)
DRUSE_COUNT_CREATES(Sampler)
DRUSE_COUNT_CREATES(ShaderModule)
DRUSE_COUNT_CREATES(Texture)

WGPUTextureView wgpuTextureCreateView(WGPUTexture texture, const WGPUTextureViewDescriptor* descriptor) {
  return DRUSE_REAL(wgpuTextureCreateView)(texture, descriptor);
}

void wgpuQueueWriteBuffer(WGPUQueue queue, WGPUBuffer buffer, uint64_t offset, const void* data,
                          size_t size) {
  DRUSE_REAL(wgpuQueueWriteBuffer)(queue, buffer, offset, data, size);
}

WGPUSubmissionIndex wgpuQueueSubmitForIndex(WGPUQueue queue, size_t count,
                                            const WGPUCommandBuffer* commands) {
  return DRUSE_REAL(wgpuQueueSubmitForIndex)(queue, count, commands);
}

}  // extern "C"
// NOLINTEND(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)

}  // namespace druse::test
