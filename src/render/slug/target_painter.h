#pragma once

#include <cstdint>

#include "gpu/readback.h"
#include "render/back_end.h"
#include "render/slug/painter.h"
#include "render/workshop.h"

namespace druse::render::slug {

/// The slug back end, as it draws into a Target.
class TargetPainter final : public BackEnd {
 public:
  TargetPainter(Workshop& workshop, Residence& residence, OffscreenFrame& offscreens)
      : workshop_(workshop),
        painter_(workshop.context, residence, offscreens, *workshop.filter_runner,
                 workshop.options.max_drawing_work),
        ends_(workshop.context, "frame ends", 4, kFramesInFlight) {}

  Result<std::uint32_t> collect(bool wait) override {
    while (wait || ends_.in_flight() == kFramesInFlight ? ends_.wait_oldest() : ends_.collect()) {
    }
    return workshop_.context.take_error().transform([] { return 0U; });
  }

  Status record(const View& view, const tile::Window& /*window*/, const TargetState& target,
                gpu::Encoder& encoder, profile::PassTimers* timers) override {
    workshop_.begin_span("record");
    return painter_.paint(view, target.pixels, encoder, timers).transform([&] {
      encoder.clear_buffer(*ends_.acquire());
    });
  }

  void submitted(gpu::SubmissionIndex submission) override { ends_.map(submission); }
  std::uint64_t bytes() const override { return painter_.bytes(); }

 private:
  Workshop& workshop_;
  Painter painter_;
  gpu::ReadbackRing ends_;  ///< A slot is read back only to learn that its frame is done.
};

}  // namespace druse::render::slug
