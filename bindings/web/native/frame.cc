#include "frame.h"

#include <algorithm>
#include <cmath>
#include <string>

#include "advice.h"
#include "druse/profile/trust.h"
#include "values.h"

namespace druse::web {
namespace {

/// Browsers round their clock to one of a few steps. It comes as a double, whose noise hides that step from
/// Timeline::resolution_ms().
double clock_step_ms(std::span<const profile::StageTime> stages) {
  for (const double step_ms : {1.0, 0.1}) {
    const auto is_multiple = [&](const profile::StageTime& stage) {
      return std::abs(std::remainder(stage.last_ms, step_ms)) < 1e-3;
    };
    if (std::ranges::all_of(stages, is_multiple)) return step_ms;
  }
  return 0.005;
}

/// Only the checks that need no experiment.
val trust_in(const profile::FrameTimers& timers, std::span<const profile::StageTime> stages) {
  const profile::Timeline& timeline = timers.timeline();
  profile::TimerEvidence evidence = {
      .rounds = {{}},
      .resolution_ms = timers.on_cpu() ? clock_step_ms(stages) : timeline.resolution_ms(),
      .accepted_samples = timeline.accepted_samples(),
      .rejected_samples = timeline.rejected_samples()};
  for (const profile::StageTime& stage : stages)
    evidence.hottest_ms = std::max(evidence.hottest_ms, stage.last_ms);
  profile::TimerCheck check = profile::judge_timers(evidence);
  if (!timers.supported()) check.reasons = {"the device lacks the feature \"timestamp-query\""};

  val trust = val::object();
  val reasons = val::array();
  for (const std::string& reason : check.reasons) reasons.call<void>("push", to_js(reason));
  trust.set("verdict", to_js(to_string(check.verdict)));
  trust.set("resolutionMs", check.resolution_ms);
  trust.set("reasons", reasons);
  return trust;
}

}  // namespace

val to_js(const Counters& counters) {
  val object = val::object();
  for (const CounterField& field : kCounterFields)
    object.set(bindings::in_camel_case(std::string(field.name)).c_str(),
               static_cast<double>(counters.*field.member));
  return object;
}

val to_js(std::span<const profile::StageTime> stages) {
  val passes = val::array();
  for (const profile::StageTime& stage : stages) {
    val pass = val::object();
    pass.set("label", to_js(stage.label));
    pass.set("ms", stage.last_ms);
    pass.set("averageMs", stage.average_ms);
    passes.call<void>("push", pass);
  }
  return passes;
}

val to_js(const Frame& frame, const profile::FrameTimers* timers) {
  val object = val::object();
  object.set("drawn", frame.drawn);
  object.set("pending", frame.is_pending);
  object.set("damage", to_js(frame.damage));
  object.set("counters", to_js(frame.counters));
  object.set("memoryBytes", static_cast<double>(frame.memory.resident_bytes + frame.memory.scratch_bytes));
  object.set("passes", to_js(frame.stages));
  object.set("timers", timers != nullptr ? trust_in(*timers, frame.stages) : val::null());
  return object;
}

}  // namespace druse::web
