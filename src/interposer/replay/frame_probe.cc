#include "interposer/replay/frame_probe.h"

#include <ctime>
#include <numeric>

#include "base/format.h"
#include "base/try.h"
#include "interposer/call.h"
#include "interposer/replay/encode.h"
#include "interposer/replay/layers.h"
#include "interposer/replay/picture.h"

namespace druse::interposer {

using profile::Timing;

namespace {

double thread_cpu_ms() {
  timespec time = {};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return 1e3 * static_cast<double>(time.tv_sec) + 1e-6 * static_cast<double>(time.tv_nsec);
}

/// Returns how long this thread slept in `work`, or 0 where its clock moves in ticks, as in some sandboxes.
double time_asleep_ms(const auto& work) {
  const double first_ms = thread_cpu_ms();
  const double worked_ms = thread_cpu_ms();
  const double begin_ms = now_ms();
  work();
  const double elapsed_ms = now_ms() - begin_ms;
  return worked_ms != first_ms ? std::max(elapsed_ms - (thread_cpu_ms() - worked_ms), 0.0) : 0;
}

}  // namespace

FrameProbe::FrameProbe(const Device& device, const Frame& frame)
    : device_(device),
      frame_(frame),
      passes_(list_passes(frame)),
      gpu_(device.handle),
      twins_(gpu_, frame),
      indirect_(gpu_),
      timestamps_(gpu_) {}

Result<profile::Survey> FrameProbe::survey() {
  DRUSE_TRY(twins_.restore());
  DRUSE_TRY(indirect_.read(frame_));
  profile::Survey survey = survey_frame(frame_, passes_);
  count_layers(survey, passes_, gpu_, indirect_);
  survey.adapter = device_.adapter;
  survey.has_timers = device_.has_timestamps;
  if (survey.has_timers) survey.timer_period_ns = wgpu.QueueGetTimestampPeriod(gpu_.queue());
  survey.notes.push_back(formatted(
      "the frame is replayed, with the {:.3f} ms that the program spends between its calls to record it",
      std::reduce(frame_.pass_recording_ms.begin(), frame_.pass_recording_ms.end(), frame_.recording_ms)));
  return survey;
}

FrameProbe::Plan FrameProbe::plan(const profile::Trial& trial) const {
  Plan plan = {.recording_ms = frame_.recording_ms};
  for (std::size_t index = 0; index < passes_.size(); ++index) {
    plan.passes.push_back(vary(passes_[index], trial, gpu_, indirect_));
    plan.recording_ms += frame_.pass_recording_ms[index] * plan.passes.back().recorded_share;
  }
  return plan;
}

FrameProbe::PassStamps FrameProbe::stamps_for(Timing::Kind timing, std::size_t frame) {
  PassStamps stamps(passes_.size());
  if (!device_.has_timestamps) return stamps;
  if (timing == Timing::Kind::kPasses) {
    for (std::size_t index = 0; index < passes_.size(); ++index) {
      if (!passes_[index].elements.empty()) stamps[index] = timestamps_.add_pair(frame, passes_[index].index);
    }
  } else if (timing == Timing::Kind::kWhole) {
    stamps.front() = stamps.back() = timestamps_.add_pair(frame, 0);
    if (stamps.size() > 1)
      stamps.front()->endOfPassWriteIndex = stamps.back()->beginningOfPassWriteIndex =
          WGPU_QUERY_SET_INDEX_UNDEFINED;
  }
  return stamps;
}

/// All is recorded before any is submitted, so that the frame's timers hold no wait for the CPU.
Result<double> FrameProbe::draw(const Plan& plan, const PassStamps& stamps) {
  // It spins, as the program's own code would take the processor. A sleep is also far too coarse.
  for (const double until_ms = now_ms() + plan.recording_ms; now_ms() < until_ms;) {
  }
  std::vector<Gpu::CommandBuffer> buffers;
  std::size_t index = 0;
  for (const auto& submit : frame_.submits) {
    for (const auto& list : submit->lists) {
      buffers.push_back(gpu_.encode([&](WGPUCommandEncoder encoder) {
        for (const Step& step : list->steps) {
          if (const auto* transfer = std::get_if<Transfer>(&step)) {
            encode_transfer(encoder, *transfer);
          } else {
            encode_pass(encoder, *passes_[index].pass, plan.passes[index].commands, stamps[index]);
            ++index;
          }
        }
      }));
    }
  }
  DRUSE_TRY(gpu_.check());

  std::vector<WGPUCommandBuffer> handles(buffers.size());
  std::ranges::transform(buffers, handles.begin(), &Gpu::CommandBuffer::get);
  const WGPUCommandBuffer* next = handles.data();
  return time_asleep_ms([&] {
    for (const auto& submit : frame_.submits) {
      for (const Transfer& write : submit->writes) write_to_queue(gpu_.queue(), write);
      wgpu.QueueSubmit(gpu_.queue(), submit->lists.size(), next);
      next += submit->lists.size();
    }
  });
}

Result<profile::TrialResult> FrameProbe::run(const profile::Trial& trial) {
  const auto is_timed = [](const Timing& timing) { return timing.kind != Timing::Kind::kOff; };
  timestamps_.reset(device_.has_timestamps ? std::ranges::count_if(trial.frames, is_timed) * passes_.size()
                                           : 0);
  DRUSE_TRY(twins_.restore());
  const Plan varied = plan(trial);
  DRUSE_TRY(draw(varied, PassStamps(passes_.size())));
  gpu_.wait();

  profile::TrialResult result;
  result.frames.reserve(trial.frames.size());
  const double start_ms = now_ms();
  for (const Timing& timing : trial.frames) {
    const double begin_ms = now_ms();
    const Result<double> waited_ms = draw(varied, stamps_for(timing.kind, result.frames.size()));
    DRUSE_TRY(waited_ms);
    const double end_ms = now_ms() - *waited_ms;
    result.frames.push_back({.cpu_begin_ms = begin_ms, .cpu_end_ms = end_ms, .counters = frame_.counters});
  }
  gpu_.wait();
  result.elapsed_ms = now_ms() - start_ms;
  DRUSE_TRY(timestamps_.read_into(result.frames));
  return result;
}

Result<Image> FrameProbe::picture() {
  const View* target = final_target(passes_);
  if (target == nullptr) return Image();
  return read_picture(gpu_, *target);
}

}  // namespace druse::interposer
