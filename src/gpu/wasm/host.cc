// The host when WebGPU is a browser's. The page opens the device, and the event loop runs the callbacks.
#include "gpu/host.h"

#include <emscripten/console.h>

#include <charconv>
#include <cstdlib>

#include "gpu/wasm/objects.h"

namespace druse::gpu::host {
namespace {

constexpr std::string_view kLossMessage = "the device is lost";

/// No callback can run until the call returns, so its loop would hang the page.
[[noreturn]] void refuse_to_wait() {
  emscripten_console_error("Druse was asked to wait for the GPU, which a browser cannot do");
  std::abort();
}

}  // namespace

Result<Instance> create_instance() {
  return fail(ErrorCode::kNoAdapter, "in a browser, open a GPUDevice and pass it to browser::adopt_device()");
}

void find_adapters(WGPUInstance /*instance*/, const std::function<void(std::vector<Adapter>)>& found) {
  found({});
}

// Browsers do not tell.
std::string driver_of(const WGPUAdapterInfo& /*adapter*/) { return {}; }

void wait_for_requests(WGPUInstance /*instance*/) { refuse_to_wait(); }

SubmissionIndex submit(WGPUQueue queue, WGPUCommandBuffer commands) {
  wgpuQueueSubmit(queue, 1, &commands);
  return 0;
}

void poll(WGPUDevice /*device*/) {}

void wait(WGPUDevice /*device*/, SubmissionIndex /*submission*/) { refuse_to_wait(); }

void prepare_release(WGPUDevice /*device*/) {}

double timestamp_period_ns(WGPUQueue /*queue*/) { return 1; }

// The probe only leads to its device. The checked call is answered late, which the context needs to see.
LossProbe create_loss_probe(WGPUDevice device) {
  device->call_checked(device->js, "toString");
  return LossProbe(new WGPUBufferImpl(device, js::val::undefined()));
}

void probe_for_loss(const LossProbe& probe) {
  if (probe.get()->device->is_lost) probe.get()->device->raise(std::string(kLossMessage));
}

bool tells_of_loss(std::string_view message) { return message == kLossMessage; }

std::string cause_in(std::string_view message) {
  // Chromium ends with the call that failed.
  message = message.substr(0, message.rfind("\n - While calling"));
  message = message.substr(0, message.find_last_not_of(" \n") + 1);
  return std::string(message.empty() ? "unknown GPU error" : message);
}

SourceLocation location_in(std::string_view message) {
  // Browsers' compilers mark the first place that they complain of as ":LINE:COLUMN".
  const char* end = message.data() + message.size();
  for (auto mark = message.find(':'); mark != std::string_view::npos; mark = message.find(':', mark + 1)) {
    SourceLocation location;
    const char* colon = std::from_chars(message.data() + mark + 1, end, location.line).ptr;
    if (location.line != 0 && colon != end && *colon == ':') std::from_chars(colon + 1, end, location.column);
    if (location.column != 0) return location;
  }
  return {};
}

}  // namespace druse::gpu::host
