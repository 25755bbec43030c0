#pragma once

#include <optional>
#include <string_view>

#include "druse/profile/pass_timers.h"
#include "gpu/encoder.h"

namespace druse::profile {

/// Takes the slot for a pass that is about to open. With null timers it writes nothing.
inline gpu::TimestampWrites timestamps_for(PassTimers* timers, std::string_view label) {
  static_assert(QuerySlot::kNone == WGPU_QUERY_SET_INDEX_UNDEFINED);
  const QuerySlot slot = timers != nullptr ? timers->slot(label) : QuerySlot();
  if (!slot) return {};
  return {.queries = timers->queries(), .begin_index = slot.begin, .end_index = slot.end};
}

/// Labelled stages that share one compute pass, except in frames that are timed by pass.
class StagedPass {
 public:
  /// `timers` may be null.
  StagedPass(gpu::Encoder& encoder, PassTimers* timers) : encoder_(encoder), timers_(timers) {}

  /// The pass to record this stage in. It may be a new one, so set the pipeline and every bind group.
  gpu::ComputePass& stage(std::string_view label) {
    if (timers_ != nullptr && timers_->per_pass() && label != label_) end();
    if (!pass_) pass_.emplace(encoder_.begin_compute_pass(label, timestamps_for(timers_, label)));
    label_ = label;
    return *pass_;
  }

  /// As Encoder::add_work(). Call it before stage().
  void add_work(std::uint64_t work) {
    if (encoder_.must_split_for(work)) end();
    encoder_.add_work(work);
  }

  /// Ends the open pass, so that the encoder can record something else. The destructor does too.
  void end() { pass_.reset(); }

 private:
  gpu::Encoder& encoder_;
  PassTimers* timers_;
  std::string_view label_;
  std::optional<gpu::ComputePass> pass_;
};

}  // namespace druse::profile
