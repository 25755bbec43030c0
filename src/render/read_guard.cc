#include "render/read_guard.h"

#include "base/try.h"

namespace druse::render {

Result<ReadGuard::Verdict> ReadGuard::advance() {
  if (!at_copy_) return prepare_copy();
  if (!view_) return Verdict::kFresh;
  DRUSE_TRY(view_->advance({.purpose = StepOptions::Purpose::kLook}));
  const FrameTally tally = view_->painter().tally();
  if (tally.incomplete != at_copy_->incomplete) return prepare_copy();
  return tally.finished >= at_copy_->started ? Verdict::kFresh : Verdict::kUnknown;
}

Result<ReadGuard::Verdict> ReadGuard::prepare_copy() {
  at_copy_.reset();
  view_ = surface_->view;
  if (surface_->failure) return std::unexpected(*surface_->failure);
  if (view_) {
    Result<Progress> progress = view_->settle();
    DRUSE_TRY(progress);
    if (*progress == Progress::kOwed) return Verdict::kUnknown;
    if (*progress == Progress::kRecorded) {
      return fail(ErrorCode::kInvalidArgument,
                  "the frames that were recorded have to be submitted before this read, and "
                  "Renderer::submitted() called");
    }
    if (*progress == Progress::kDone) view_.reset();
  }
  at_copy_ = view_ ? view_->painter().tally() : FrameTally{};
  return Verdict::kCopyNow;
}

void ReadGuard::wait() {
  if (view_) view_->painter().wait();
}

}  // namespace druse::render
