#pragma once

#include <limits>
#include <memory>

#include "druse/result.h"

namespace druse {

/// Ends long calls early: when its time is up, or when another thread cancels it. Copies share one clock and
/// one cancellation, so the same deadline can cover loading a file and drawing it.
class Deadline {
 public:
  /// Never ends, and cannot be cancelled. It costs nothing.
  Deadline() = default;
  /// Ends `seconds` from now, or when it is cancelled.
  static Deadline after(double seconds);
  /// Ends only when it is cancelled.
  static Deadline cancellable() { return after(std::numeric_limits<double>::infinity()); }

  /// Safe on any thread, and in a signal handler. It does nothing to a default Deadline.
  void cancel() const;
  /// Fails with ErrorCode::kCancelled, or with ErrorCode::kLimit once the time is up.
  [[nodiscard]] Status check() const;

 private:
  struct State;

  std::shared_ptr<State> state_;
};

}  // namespace druse
