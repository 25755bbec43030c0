#pragma once

#include <atomic>
#include <cstddef>
#include <memory>
#include <optional>
#include <vector>

#include "druse/deadline.h"
#include "gpu/context.h"

namespace druse::gpu {

/// Tells when the GPU has finished all that was submitted before the fence was made.
class Fence {
 public:
  explicit Fence(Context& context);

  /// Never waits. A lost device has finished too.
  bool is_passed() const;

 private:
  Context* context_;
  std::shared_ptr<std::atomic<bool>> is_passed_ = std::make_shared<std::atomic<bool>>(false);
};

/// The pieces of an Encoder's work, submitted each when the one before is done, so that a deadline can end it
/// between them. Nothing overtakes it: when other work is recorded or written, the rest is submitted at once.
class PacedSubmission {
 public:
  /// Submits the first piece. There must be one.
  PacedSubmission(Context& context, std::vector<CommandBuffer> pieces);
  /// Drops the pieces that are left.
  ~PacedSubmission();
  PacedSubmission(const PacedSubmission&) = delete;
  PacedSubmission& operator=(const PacedSubmission&) = delete;

  /// Never waits. Returns whether all the pieces are submitted.
  [[nodiscard]] Result<bool> advance(const Deadline& deadline);
  /// Submits all that are left, unless the device is lost.
  void flush();
  /// Of the latest piece.
  SubmissionIndex index() const { return index_; }

 private:
  void submit_next();

  Context& context_;
  std::vector<CommandBuffer> pieces_;
  std::size_t next_ = 0;
  SubmissionIndex index_ = 0;
  std::optional<Fence> fence_;  ///< Behind the latest piece.
};

}  // namespace druse::gpu
