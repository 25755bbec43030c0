#include "gpu/error_scope.h"

#include <array>
#include <utility>

#include "gpu/context.h"

namespace druse::gpu {
namespace {

constexpr std::array kFilters = {WGPUErrorFilter_OutOfMemory, WGPUErrorFilter_Validation};

thread_local ErrorScope* open_scope = nullptr;

/// wgpu's message without its heading and the blank lines around it.
std::string tidied(std::string_view message) {
  constexpr std::string_view kHeading = "Caused by:";
  if (const auto heading = message.find(kHeading); heading != std::string_view::npos) {
    message.remove_prefix(heading + kHeading.size());
  }
  const auto first = message.find_first_not_of(" \n");
  if (first == std::string_view::npos) return "unknown GPU error";
  return std::string(message.substr(first, message.find_last_not_of(" \n") + 1 - first));
}

void on_scope_popped(WGPUPopErrorScopeStatus /*status*/, WGPUErrorType type, WGPUStringView message,
                     void* context, void* /*unused*/) {
  if (type != WGPUErrorType_NoError)
    ErrorScope::report(*static_cast<Context*>(context), type, from_wgpu(message));
}

}  // namespace

ErrorScope::ErrorScope(Context& context, Errors errors) : context_(context), errors_(errors) {
  open_scope = this;
  if (!context_.adopted_) return;
  context_.scope_mutex_.lock();
  for (const WGPUErrorFilter filter : kFilters) wgpuDevicePushErrorScope(context_.device(), filter);
}

ErrorScope::~ErrorScope() {
  if (auto error = take()) context_.remember(std::move(*error));
}

std::optional<Error> ErrorScope::take() {
  if (!std::exchange(open_, false)) return std::nullopt;
  if (context_.adopted_) {
    // wgpu runs the callback before the call returns.
    const WGPUPopErrorScopeCallbackInfo callback = {
        .mode = WGPUCallbackMode_AllowSpontaneous, .callback = on_scope_popped, .userdata1 = &context_};
    for (std::size_t i = 0; i < kFilters.size(); ++i) wgpuDevicePopErrorScope(context_.device(), callback);
    context_.scope_mutex_.unlock();
  }
  open_scope = nullptr;
  return std::move(error_);
}

void ErrorScope::report(Context& context, WGPUErrorType type, std::string_view message) {
  // wgpu-native reports a loss as a validation error, and seldom calls the callback that is meant for it.
  if (message.ends_with("  Parent device is lost\n")) context.lost_ = true;
  if (open_scope != nullptr && open_scope->errors_ == Errors::kDropped) return;
  Error error = {ErrorCode::kGpu, tidied(message)};
  if (type == WGPUErrorType_OutOfMemory) {
    error = {ErrorCode::kOutOfMemory, "the GPU is out of memory"};
    context.memory().count_failure();
  }
  if (open_scope == nullptr) {
    context.remember(std::move(error));
  } else if (!open_scope->error_) {
    open_scope->error_ = std::move(error);
  }
}

}  // namespace druse::gpu
