#include "druse/deadline.h"

#include <atomic>
#include <chrono>

#include "base/format.h"

namespace druse {

struct Deadline::State {
  std::chrono::steady_clock::time_point start = std::chrono::steady_clock::now();
  double seconds = 0;
  std::atomic<bool> cancelled = false;
};

Deadline Deadline::after(double seconds) {
  Deadline deadline;
  deadline.state_ = std::make_shared<State>();
  deadline.state_->seconds = seconds;
  return deadline;
}

void Deadline::cancel() const {
  if (state_) state_->cancelled = true;
}

Status Deadline::check() const {
  if (!state_) return {};
  if (state_->cancelled) return fail(ErrorCode::kCancelled, "cancelled");
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - state_->start;
  if (elapsed.count() < state_->seconds) return {};
  return fail(ErrorCode::kLimit,
              formatted("past the time limit of {} s (raise it with --timeout)", state_->seconds));
}

}  // namespace druse
