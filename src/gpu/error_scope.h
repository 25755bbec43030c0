#pragma once

#include <webgpu.h>

#include <cstdint>
#include <optional>
#include <string_view>

#include "druse/result.h"

namespace druse::gpu {

class Context;

/// Catches the first error that this thread's WebGPU calls raise while it lives. Scopes do not nest.
///
/// On our own device the error callback, which wgpu runs on the failing thread, feeds the scope, so it
/// costs nothing and threads do not wait for each other. A host's device has the host's callback, or none
/// and then an error aborts; there it is a pair of WebGPU error scopes under a lock.
class ErrorScope {
 public:
  enum class Errors : std::uint8_t { kKept, kDropped };

  explicit ErrorScope(Context& context, Errors errors = Errors::kKept);
  /// Leaves an error that was not taken with the context, for its next submit.
  ~ErrorScope();
  ErrorScope(const ErrorScope&) = delete;
  ErrorScope& operator=(const ErrorScope&) = delete;

  /// Closes the scope.
  std::optional<Error> take();

  /// Gives an error to this thread's open scope, or else to the context.
  static void report(Context& context, WGPUErrorType type, std::string_view message);

 private:
  Context& context_;
  Errors errors_;
  bool open_ = true;
  std::optional<Error> error_;
};

}  // namespace druse::gpu
