#include "gpu/error_scope.h"

#include <array>
#include <cassert>
#include <utility>

#include "gpu/context.h"

namespace druse::gpu {
namespace {

constexpr std::array kFilters = {WGPUErrorFilter_OutOfMemory, WGPUErrorFilter_Validation};

thread_local ErrorScope* open_scope = nullptr;

}  // namespace

ErrorScope::ErrorScope(Context& context, Errors errors) : context_(context), errors_(errors) {
  assert(open_scope == nullptr);
  open_scope = this;
  if (!context_.pushes_scopes_) return;
  context_.scope_mutex_.lock();
  for (const WGPUErrorFilter filter : kFilters) wgpuDevicePushErrorScope(context_.device(), filter);
}

ErrorScope::~ErrorScope() {
  if (auto error = take()) context_.errors().remember(std::move(*error));
}

std::optional<Error> ErrorScope::take(const LateErrorHandler& handler) {
  if (!std::exchange(open_, false)) return std::nullopt;
  open_scope = nullptr;
  const bool is_dropped = errors_ == Errors::kDropped;
  if (context_.pushes_scopes_) {
    error_ = context_.errors().pop_scopes(context_.device(), kFilters.size(), is_dropped,
                                          errors_ == Errors::kOfPipeline, handler);
    context_.scope_mutex_.unlock();
  }
  return std::move(error_);
}

ErrorScope* ErrorScope::open_on_this_thread(const ErrorLog& log) {
  return open_scope != nullptr && &open_scope->context_.errors() == &log ? open_scope : nullptr;
}

}  // namespace druse::gpu
