#include <set>

#include "../../own_subject.h"
#include "../objects.h"
#include "../values.h"
#include "druse/profile/pass_timers.h"

using namespace druse;
using namespace druse::c;

namespace {

struct HeldTimers {
  Device device;
  profile::PassTimers timers;
  std::set<std::string> labels = {};  ///< Those that callers have been pointed to.
  StringList warnings = StringList();
};

constexpr Handles<druse_timers, HeldTimers> kTimers("timers");

/// They point into the caller's arrays.
std::vector<profile::Stage> to_stages(const druse_stage* stages, std::size_t count) {
  std::vector<profile::Stage> list;
  for (const druse_stage& given : read_array(stages, count, "stages")) {
    const bool renders = given.color_count != 0 || given.depth_stencil != nullptr;
    if (renders ? given.compute != nullptr : given.render != nullptr)
      throw Misuse{"a stage needs `render` and attachments, or `compute` and none"};
    if (given.color_count != 0) required(given.colors, "stages->colors");
    if (given.read_count != 0) required(given.reads, "stages->reads");
    list.push_back({.label = required(given.label, "stages->label"),
                    .colors = {given.colors, given.color_count},
                    .depth_stencil = given.depth_stencil,
                    .reads = {given.reads, given.read_count},
                    .render = with_user_data(given.render, given.user_data),
                    .compute = with_user_data(given.compute, given.user_data),
                    .enabled = given.disabled == 0});
  }
  return list;
}

}  // namespace

SubjectTimers c::subject_timers(druse_timers timers) {
  const auto held = kTimers.optional(timers);
  if (!held) return {};
  return {.timers = {held, &held->timers}, .adapter = held->device.adapter().name, .warnings = [held] {
            return bindings::messages_of(held->timers.warnings());
          }};
}

std::shared_ptr<profile::PassTimers> c::timers_on(const Device& device, druse_timers timers) {
  const auto held = kTimers.optional(timers);
  if (!held) return nullptr;
  if (held->device.handle() != device.handle()) throw Misuse{"the timers are of another device"};
  return {held, &held->timers};
}

druse_status druse_timers_create(druse_device device, const druse_timer_options* options,
                                 druse_timers* timers) {
  return guarded(__func__, [&] {
    druse_timers& result = output(timers, "timers");
    const druse_timer_options given = read(options, "options");
    profile::TimerOptions chosen;
    if (given.max_passes != 0) chosen.timeline.max_passes = given.max_passes;
    if (given.ring_frames != 0) chosen.ring_frames = given.ring_frames;
    assign(chosen.timeline.max_sample_ms, given.max_sample_ms, "max_sample_ms");
    const auto open = kDevices.get(device);
    result = kTimers.add({*open, take(profile::PassTimers::create(*open, chosen))});
  });
}

void druse_timers_release(druse_timers timers) { kTimers.release(timers); }

druse_status druse_timers_begin_frame(druse_timers timers) {
  return guarded(__func__, [&] { kTimers.get(timers)->timers.begin_frame(); });
}

druse_status druse_timers_add_pass(druse_timers timers, const char* label, druse_timestamp_writes* writes) {
  return guarded(__func__, [&] {
    druse_timestamp_writes& result = output(writes, "writes");
    const auto held = kTimers.get(timers);
    if (const profile::QuerySlot slot = held->timers.slot(required(label, "label"))) {
      result = {held->timers.queries(), slot.begin, slot.end};
    }
  });
}

druse_status druse_timers_record(druse_timers timers, WGPUCommandEncoder encoder, const druse_stage* stages,
                                 size_t count) {
  return guarded(__func__, [&] {
    kTimers.get(timers)->timers.record(required(encoder, "encoder"), to_stages(stages, count));
  });
}

druse_status druse_timers_check_stages(druse_timers timers, const druse_stage* stages, size_t count) {
  return guarded(__func__, [&] { kTimers.get(timers)->timers.check_stages(to_stages(stages, count)); });
}

druse_status druse_timers_resolve(druse_timers timers, WGPUCommandEncoder encoder) {
  return guarded(__func__, [&] { kTimers.get(timers)->timers.resolve(required(encoder, "encoder")); });
}

druse_status druse_timers_end_frame(druse_timers timers) {
  return guarded(__func__, [&] { kTimers.get(timers)->timers.end_frame(); });
}

druse_status druse_timers_flush(druse_timers timers) {
  return guarded(__func__, [&] { kTimers.get(timers)->timers.flush(); });
}

druse_status druse_timers_get_info(druse_timers timers, druse_timers_info* info) {
  return guarded(__func__, [&] {
    const auto held = kTimers.get(timers);
    const profile::Timeline& timeline = held->timers.timeline();
    const profile::LostSamples& lost = held->timers.lost();
    held->warnings = StringList(bindings::messages_of(held->timers.warnings()));
    write({.passes = timeline.report().size(),
           .frame_median_ms = timeline.total().summary.median_ms,
           .skipped_frames = lost.ring_full + lost.failed_reads,
           .untimed_passes = lost.untimed_passes,
           .rejected_samples = timeline.rejected_samples(),
           .warnings = held->warnings.get()},
          info, "info");
  });
}

druse_status druse_timers_get_pass(druse_timers timers, size_t index, druse_pass_time* pass) {
  return guarded(__func__, [&] {
    const auto held = kTimers.get(timers);
    const std::vector<profile::PassStatistics> passes = held->timers.timeline().report();
    check_index(index, passes.size());
    const std::string& label = *held->labels.insert(passes[index].label).first;
    write(to_pass_time(label, passes[index].summary, passes[index].below_resolution), pass, "pass");
  });
}
