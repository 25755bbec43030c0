// Error scopes, and the calls whose errors they catch.
#include <algorithm>
#include <cassert>

#include "gpu/wasm/names.h"
#include "gpu/wasm/objects.h"

namespace druse::gpu::js {
namespace {

/// One of the browser's error scopes. What it catches goes to the innermost of webgpu.h's.
class BrowserScope {
 public:
  BrowserScope(WGPUDevice device, WGPUErrorFilter filter) : device_(device), filter_(filter) {
    device->call(device->js, "pushErrorScope", {kErrorFilterNames[filter]});
  }
  ~BrowserScope() {
    when_settled(try_call(device_->js, "popErrorScope"),
                 [scope = device_->hold_scope(filter_)](const Outcome& error) {
                   if (!scope) return;
                   // The promise is rejected only when the device is gone, which is told in another way.
                   if (error && !error->isNull()) scope->set_error((*error)["message"].as<std::string>());
                   scope->count_down();
                 });
  }
  BrowserScope(const BrowserScope&) = delete;
  BrowserScope& operator=(const BrowserScope&) = delete;

 private:
  WGPUDevice device_;
  WGPUErrorFilter filter_;
};

}  // namespace

void Scope::set_error(std::string text) {
  if (!error) error = std::move(text);
}

void Scope::count_down() {
  if (--awaited != 0) return;
  const WGPUErrorType type =
      filter == WGPUErrorFilter_OutOfMemory ? WGPUErrorType_OutOfMemory : WGPUErrorType_Validation;
  listener.callback(WGPUPopErrorScopeStatus_Success, error ? type : WGPUErrorType_NoError,
                    error ? to_wgpu(*error) : WGPUStringView(), listener.userdata1, listener.userdata2);
}

}  // namespace druse::gpu::js

using namespace druse::gpu::js;

val WGPUDeviceImpl::call(const val& target, const char* method, Arguments arguments) {
  Outcome outcome = try_call(target, method, arguments);
  if (outcome) return std::move(*outcome);
  raise(std::move(outcome.error()));
  return val::undefined();
}

val WGPUDeviceImpl::call_checked(const val& target, const char* method, Arguments arguments) {
  const BrowserScope scope(this, WGPUErrorFilter_Validation);
  return call(target, method, arguments);
}

val WGPUDeviceImpl::allocate(const char* method, const val& descriptor) {
  const BrowserScope scope(this, WGPUErrorFilter_OutOfMemory);
  return call_checked(js, method, {descriptor});
}

void WGPUDeviceImpl::raise(std::string message) {
  if (const std::shared_ptr<Scope> scope = hold_scope(WGPUErrorFilter_Validation)) {
    scope->set_error(std::move(message));
    scope->count_down();
  } else if (!unscoped_error) {
    unscoped_error = std::move(message);
  }
}

std::shared_ptr<Scope> WGPUDeviceImpl::hold_scope(WGPUErrorFilter filter) {
  const auto found = std::find_if(scopes.rbegin(), scopes.rend(),
                                  [&](const auto& scope) { return scope->filter == filter; });
  if (found == scopes.rend()) return nullptr;
  ++(*found)->awaited;
  return *found;
}

void wgpuDevicePushErrorScope(WGPUDevice device, WGPUErrorFilter filter) {
  device->scopes.push_back(std::make_shared<Scope>(Scope{filter}));
  if (filter == WGPUErrorFilter_Validation)
    device->scopes.back()->error = std::exchange(device->unscoped_error, std::nullopt);
}

WGPUFuture wgpuDevicePopErrorScope(WGPUDevice device, WGPUPopErrorScopeCallbackInfo listener) {
  assert(!device->scopes.empty());
  const std::shared_ptr<Scope> scope = std::move(device->scopes.back());
  device->scopes.pop_back();
  scope->listener = listener;
  scope->count_down();
  return {};
}
