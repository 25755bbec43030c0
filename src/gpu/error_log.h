#pragma once

#include <webgpu.h>

#include <atomic>
#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include "base/memory_budget.h"
#include "druse/result.h"

namespace druse::gpu {

/// Takes an error that arrived after the call that caused it had returned. It runs on any thread, and must
/// not call WebGPU.
using LateErrorHandler = std::function<void(Error)>;

/// Where one device's errors arrive, on any thread and at any time. WebGPU may answer a popped error scope
/// at once or much later, even after the log is gone, so callbacks are given its number and not its address.
class ErrorLog {
 public:
  /// Counts the popped scopes.
  using Mark = std::uint64_t;

  /// `memory` is told when the driver runs out.
  explicit ErrorLog(MemoryBudget& memory);
  ~ErrorLog();
  ErrorLog(const ErrorLog&) = delete;
  ErrorLog& operator=(const ErrorLog&) = delete;

  /// For the descriptor of a device of our own.
  WGPUUncapturedErrorCallbackInfo uncaptured_error_callback() const;
  WGPUDeviceLostCallbackInfo device_lost_callback() const;

  /// A lost device does no more work, and every submit fails.
  bool is_device_lost() const { return is_device_lost_; }
  /// Keeps it for take(), unless an earlier one is waiting there.
  void remember(Error error);
  /// Returns and forgets the first error since the last call. The loss of the device is never forgotten.
  [[nodiscard]] Status take();

  /// Stands for all the calls so far.
  Mark mark() const { return last_scope_; }
  /// Whether their errors, if any, have arrived, but for those of pipelines. In a browser these take as long
  /// as compiling does, and work that used an invalid pipeline has an error of its own.
  bool is_answered(Mark mark) const;
  /// The same, with those of pipelines.
  bool has_compiled(Mark mark) const;
  /// How many errors have arrived late. When it rises, anything that was made before may be invalid.
  std::uint64_t late_count() const { return late_count_; }
  /// The latest of those.
  Error last_late_error() const;
  /// Forgets the errors of all calls so far, those still to come too. It is for whoever has given up on all
  /// that those calls made.
  void discard();

 private:
  friend class ErrorScope;

  /// A scope that has been popped.
  struct Question {
    Mark scope = 0;
    std::uint32_t missing_answers = 0;
    bool is_late = false;  ///< Its ErrorScope has stopped listening.
    bool is_dropped = false;
    bool is_for_pipeline = false;
    LateErrorHandler handler = {};
    std::optional<Error> error = {};
  };

  /// Pops `count` scopes, and returns their first error if they are answered at once.
  std::optional<Error> pop_scopes(WGPUDevice device, std::uint32_t count, bool is_dropped,
                                  bool is_for_pipeline, const LateErrorHandler& handler);
  void answer(Mark scope, WGPUErrorType type, std::string_view message);
  /// Learns of a loss, or of memory that ran out, whether or not anyone wants the error.
  void note(WGPUErrorType type, std::string_view message);

  MemoryBudget& memory_;
  std::uintptr_t number_;
  std::atomic<bool> is_device_lost_ = false;
  std::atomic<Mark> last_scope_ = 0;
  std::atomic<std::uint64_t> late_count_ = 0;
  // One lock guards these in all logs.
  std::optional<Error> first_error_;
  Error last_late_error_;
  std::vector<Question> questions_;  ///< Oldest first.
};

}  // namespace druse::gpu
