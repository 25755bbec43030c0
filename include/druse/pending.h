#pragma once

#include <memory>
#include <optional>
#include <utility>

#include "druse/result.h"

namespace druse {
namespace detail {

/// A state machine that ends in a `T`.
template <typename T>
class Task {
 public:
  virtual ~Task() = default;

  /// Does all that can be done without waiting. It gives nothing until the end, and is not called after that.
  [[nodiscard]] virtual Result<std::optional<T>> advance() = 0;
  /// Blocks until advance() can get further.
  virtual void wait() = 0;
};

/// Every call that waits for a result is this loop.
template <typename T>
[[nodiscard]] Result<T> finish(Task<T>& task) {
  for (;; task.wait()) {
    Result<std::optional<T>> step = task.advance();
    if (!step) return std::unexpected(std::move(step.error()));
    if (*step) return std::move(**step);
  }
}

}  // namespace detail

/// A result that is on its way. Work on it goes on only in poll() and get(), on the calling thread:
///
///     auto pending = renderer.start_snapshot(scene, view, 256, 256);
///     while (!pending.poll()) return_to_the_event_loop();
///     Result<Image> image = std::move(pending).get();
///
/// It keeps alive what it needs of its device, renderer and target. Destroying it abandons the work.
template <typename T>
class [[nodiscard]] Pending {
 public:
  /// For Druse's own layers. It takes the first step.
  explicit Pending(std::unique_ptr<detail::Task<T>> task) : task_(std::move(task)) { poll(); }

  /// Whether the result is there. It never waits.
  bool poll() {
    if (!task_) return true;
    Result<std::optional<T>> step = task_->advance();
    if (step && !*step) return false;
    result_ = std::move(step).transform([](std::optional<T>&& value) { return std::move(*value); });
    task_.reset();
    return true;
  }

  /// The result. It waits unless poll() has returned true.
  [[nodiscard]] Result<T> get() && {
    while (!poll()) task_->wait();
    return std::move(*result_);
  }

 private:
  std::unique_ptr<detail::Task<T>> task_;
  std::optional<Result<T>> result_;
};

}  // namespace druse
