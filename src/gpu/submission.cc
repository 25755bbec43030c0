#include "gpu/submission.h"

#include <cassert>
#include <utility>

#include "base/try.h"

namespace druse::gpu {

Fence::Fence(Context& context) : context_(&context) {
  using Flag = std::shared_ptr<std::atomic<bool>>;
  const auto on_done = [](WGPUQueueWorkDoneStatus, void* flag, void*) {
    const std::unique_ptr<Flag> owned(static_cast<Flag*>(flag));
    **owned = true;
  };
  wgpuQueueOnSubmittedWorkDone(
      context.queue(),
      {.mode = WGPUCallbackMode_AllowSpontaneous, .callback = on_done, .userdata1 = new Flag(is_passed_)});
}

bool Fence::is_passed() const {
  if (!*is_passed_) context_->poll();
  return *is_passed_ || context_->lost();
}

PacedSubmission::PacedSubmission(Context& context, std::vector<CommandBuffer> pieces)
    : context_(context), pieces_(std::move(pieces)) {
  assert(!pieces_.empty());
  context_.flush_paced();
  context_.paced_ = this;
  submit_next();
}

PacedSubmission::~PacedSubmission() {
  if (context_.paced_ == this) context_.paced_ = nullptr;
}

void PacedSubmission::submit_next() {
  index_ = context_.submit_valid(std::exchange(pieces_[next_++], {}));
  if (next_ != pieces_.size()) fence_.emplace(context_);
}

Result<bool> PacedSubmission::advance(const Deadline& deadline) {
  if (next_ == pieces_.size()) return true;
  if (!fence_->is_passed()) return false;
  // Submitting to a device that was destroyed meanwhile would abort.
  if (context_.probe_lost()) DRUSE_TRY(context_.take_error());
  DRUSE_TRY(deadline.check());
  submit_next();
  return next_ == pieces_.size();
}

void PacedSubmission::flush() {
  if (next_ == pieces_.size() || context_.probe_lost()) return;
  while (next_ != pieces_.size()) submit_next();
}

}  // namespace druse::gpu
