#include "resident/frame_driver.h"

#include <cassert>
#include <utility>

#include "base/try.h"
#include "resident/device_back_end.h"

namespace druse::resident {
namespace {

using render::Progress;
using Purpose = render::StepOptions::Purpose;

/// A snapshot splits its work sooner than a live frame, which lets a deadline end it sooner.
constexpr std::uint64_t kMostSnapshotWork = gpu::Encoder::kMostWork / 8;

}  // namespace

FrameDriver::FrameDriver(DeviceBackEnd& back_end, Residence& residence,
                         std::unique_ptr<FrameRecorder> recorder)
    : back_end_(back_end),
      context_(residence.context()),
      residence_(residence),
      recorder_(std::move(recorder)),
      reports_(context_, "frame reports", FrameRecorder::kReportBytes, kFramesInFlight) {}

void FrameDriver::draw(const View& view, const Rect& damage_px, bool keeps_pictures) {
  view_ = view;
  if (!owed_px_ || owed_px_->empty()) {
    owed_px_ = damage_px;
  } else if (!damage_px.empty()) {
    owed_px_ = owed_px_->united(damage_px);
  }
  if (!keeps_pictures) recorder_->uploader().forget_pictures();
}

Result<render::Step> FrameDriver::advance(render::Surface& surface, const render::StepOptions& options) {
  const bool is_frame = options.purpose == Purpose::kFrame;
  if (is_frame) DRUSE_TRY(context_.take_error());
  if (paced_) {
    Result<bool> is_submitted = paced_->advance(options.deadline);
    DRUSE_TRY(is_submitted);
    if (!*is_submitted) return render::Step{Progress::kOwed};
    reports_.map(paced_->index(), 1);
    paced_.reset();
  }
  if (is_frame) back_end_.begin_span("wait");
  DRUSE_TRY(read_reports(surface, is_frame));
  if (is_frame) context_.counters().incomplete_frames += std::exchange(uncounted_losses_, 0);
  if (!can_start(options)) return render::Step{progress()};

  Result<Rect> drawn = start(static_cast<TextureSurface&>(surface), options);
  DRUSE_TRY(drawn);
  return render::Step{progress(), drawn_px_ = *drawn};
}

Status FrameDriver::read_reports(const render::Surface& surface, bool may_repeat) {
  reports_.poll();
  DRUSE_TRY(residence_.check_late_errors());
  while (const std::optional<gpu::ReadbackRing::Readback> report = reports_.take()) {
    if (report->bytes.empty()) {
      DRUSE_TRY(context_.take_error());
      return fail(ErrorCode::kGpu, "the GPU did not finish a frame");
    }
    ++tally_.finished;
    has_new_reports_ = true;
    if (recorder_->read_report(report->bytes)) continue;
    ++tally_.incomplete;
    if (report->tag == 0) ++uncounted_losses_;
    // A second stutter is worse than a check.
    is_draining_ = owes_check_ = true;
    draw(view_, surface.area(), false);
  }
  if (!has_new_reports_ || (is_draining_ && !is_idle())) return {};

  has_new_reports_ = is_draining_ = false;
  Result<bool> is_worth_repeating = recorder_->adapt(is_idle() && std::exchange(is_checked_, false));
  DRUSE_TRY(is_worth_repeating);
  if (*is_worth_repeating && may_repeat && !owed_px_) {
    owed_px_ = drawn_px_;
    owes_check_ = true;
  }
  return {};
}

bool FrameDriver::can_start(const render::StepOptions& options) const {
  if (!owed_px_ || options.purpose == Purpose::kLook || is_in_host_encoder_ || reports_.is_full())
    return false;
  if (!is_idle() && (is_draining_ || is_checked_ || options.until_done)) return false;
  return !back_end_.is_reclaiming();
}

Result<Rect> FrameDriver::start(TextureSurface& surface, const render::StepOptions& options) {
  DRUSE_TRY(options.deadline.check());
  const bool wants_check =
      std::exchange(owes_check_, false) || options.until_done || recorder_->needs_check();
  if (options.host != nullptr && (options.must_use_host || !wants_check)) {
    Result<Rect> drawn = record(surface, options.host->encoder, options.host->timers);
    DRUSE_TRY(drawn);
    // No submit of ours follows to report it, and the host's could abort.
    DRUSE_TRY(context_.take_error());
    is_in_host_encoder_ = true;
    ++tally_.started;
    return drawn;
  }

  profile::PassTimers* timers = options.purpose == Purpose::kFrame ? back_end_.timers().get() : nullptr;
  // Of a frame that is submitted more than once, the last attempt is timed.
  if (timers != nullptr) timers->forget_slots();
  gpu::Encoder encoder(context_, surface.reader ? kMostSnapshotWork : gpu::Encoder::kMostWork,
                       options.deadline);
  Result<Rect> drawn = record(surface, encoder, timers);
  DRUSE_TRY(drawn);
  if (surface.reader) DRUSE_TRY(surface.reader->record(encoder));
  if (timers != nullptr) timers->resolve(encoder.get());
  // The recorder may have learnt only now that the scene has grown.
  is_checked_ = wants_check || recorder_->needs_check();
  DRUSE_TRY(submit(encoder, options.until_done));
  ++tally_.started;
  return drawn;
}

Result<Rect> FrameDriver::record(const TextureSurface& surface, gpu::Encoder& encoder,
                                 profile::PassTimers* timers) {
  const gpu::Buffer* report = reports_.acquire();
  assert(report != nullptr);
  Result<Rect> drawn =
      recorder_->record({view_, *std::exchange(owed_px_, std::nullopt), surface, encoder, timers, *report});
  if (drawn) recorder_->uploader().end();
  return drawn;
}

Status FrameDriver::submit(gpu::Encoder& encoder, bool is_paced) {
  if (!is_paced || !encoder.has_pieces()) {
    return context_.submit(encoder).transform(
        [this](gpu::SubmissionIndex submission) { reports_.map(submission, is_checked_ ? 1 : 0); });
  }
  return encoder.finish().transform([&](gpu::CommandBuffer last) {
    std::vector<gpu::CommandBuffer> pieces = encoder.take_pieces();
    pieces.push_back(std::move(last));
    paced_.emplace(context_, std::move(pieces));
  });
}

void FrameDriver::host_submitted(std::uint64_t submission) {
  assert(is_in_host_encoder_);
  is_in_host_encoder_ = false;
  reports_.map(submission);
}

Progress FrameDriver::progress() const {
  if (is_in_host_encoder_) return Progress::kRecorded;
  if (owed_px_ || paced_) return Progress::kOwed;
  if (is_idle()) return Progress::kDone;
  return is_checked_ ? Progress::kDoubtful : Progress::kSubmitted;
}

void FrameDriver::wait() {
  if (reports_.in_flight() != 0) return reports_.wait();
  context_.wait(paced_ ? paced_->index() : 0);
}

}  // namespace druse::resident
