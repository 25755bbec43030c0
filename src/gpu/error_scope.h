#pragma once

#include <cstdint>
#include <optional>
#include <utility>

#include "druse/result.h"
#include "gpu/error_log.h"

namespace druse::gpu {

class Context;

/// Catches the first error that this thread's WebGPU calls raise while it lives. Scopes do not nest.
///
/// On a device of our own whose errors come at once, the error callback runs on the failing thread and feeds
/// the scope, so it costs nothing and threads do not wait for each other. On any other it is a pair of WebGPU
/// error scopes under a lock, and if those are answered late the error goes to the device's ErrorLog.
class ErrorScope {
 public:
  enum class Errors : std::uint8_t { kKept, kOfPipeline, kDropped };

  explicit ErrorScope(Context& context, Errors errors = Errors::kKept);
  /// Leaves an error that was not taken with the log, for the next submit.
  ~ErrorScope();
  ErrorScope(const ErrorScope&) = delete;
  ErrorScope& operator=(const ErrorScope&) = delete;

  /// Closes the scope, and returns its error if that has arrived. One that comes later goes to `handler`, if
  /// that is set.
  std::optional<Error> take(const LateErrorHandler& handler = {});

  /// Where an uncaptured error goes. Null unless this thread has a scope open on that log's device.
  static ErrorScope* open_on_this_thread(const ErrorLog& log);
  bool wants_error() const { return errors_ != Errors::kDropped && !error_; }
  void set_error(Error error) { error_ = std::move(error); }

 private:
  Context& context_;
  Errors errors_;
  bool open_ = true;
  std::optional<Error> error_;
};

}  // namespace druse::gpu
