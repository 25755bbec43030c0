#include <cmath>

#include "../own_subject.h"
#include "objects.h"
#include "values.h"

using namespace druse;
using namespace druse::c;

namespace {

std::vector<profile::Switch> to_switches(const druse_switch* switches, std::size_t count,
                                         const std::string& name) {
  std::vector<profile::Switch> parts;
  for (const druse_switch& part : read_array(switches, count, name)) {
    parts.push_back({.label = required(part.label, name + "->label"),
                     .set = with_user_data(required(part.set, name + "->set"), part.user_data),
                     .restore = with_user_data(part.restore, part.user_data)});
  }
  return parts;
}

/// A caller's subject under a meter, for one call. Its hooks throw nothing, so that experiments always undo
/// their changes: a fault is kept, and fails the next frame.
class CallersSubject {
 public:
  CallersSubject(const druse_subject* subject, const druse_subject_options* options)
      : given_(read(required(subject, "subject"), "subject")),
        options_(read(options, "options")),
        deadline_(to_deadline(options_.deadline)),
        timers_(subject_timers(given_.timers)) {
    assign(budget_ms_, options_.budget_ms, "budget_ms");
  }

  Result<profile::Report> profile() {
    return measure([&](profile::Meter& meter) {
      return profile::run_profile(
          meter,
          {.name = to_text(options_.name),
           .adapter = options_.adapter != nullptr ? options_.adapter : timers_.adapter,
           .workload = to_text(options_.workload),
           .width_px = options_.width_px,
           .height_px = options_.height_px},
          {.budget_ms = budget_ms_, .diagnose = options_.no_diagnosis == 0});
    });
  }

  Result<std::vector<profile::Ablation>> ablate(std::span<const profile::Switch> parts) {
    return measure(
        [&](profile::Meter& meter) { return bindings::warm_up_and_ablate(meter, parts, budget_ms_); });
  }

 private:
  template <typename Experiment>
  std::invoke_result_t<Experiment, profile::Meter&> measure(const Experiment& experiment) {
    profile::Subject hooks = subject();
    take(bindings::check_subject(hooks));
    profile::Meter meter(std::move(hooks), meter_options());
    auto result = experiment(meter);
    take(fault_);
    return result;
  }

  Status outcome(const char* name, druse_status status) const {
    if (status == DRUSE_OK) return fault_.and_then([&] { return deadline_.check(); });
    return fail(ErrorCode::kCancelled,
                std::string("subject->") + name + " returned " + std::to_string(status));
  }

  profile::Subject subject() {
    void* data = given_.user_data;
    profile::Subject subject = {.set_idle_skipping = with_user_data(given_.set_idle_skipping, data),
                                .set_dynamic_resolution = with_user_data(given_.set_dynamic_resolution, data),
                                .start_loop = with_user_data(given_.start_loop, data),
                                .timers = timers_.timers.get(),
                                .stages = to_switches(given_.stages, given_.stage_count, "subject->stages"),
                                .set_scale = with_user_data(given_.set_scale, data),
                                .set_density = with_user_data(given_.set_density, data),
                                .set_draw_factor = with_user_data(given_.set_draw_factor, data),
                                .layers_per_pixel = given_.layers_per_pixel,
                                .outlines_cost_by_length = given_.outlines_cost_by_length != 0,
                                .draw_calls_are_fixed = given_.draw_calls_are_fixed != 0,
                                .warnings = [this] { return warnings(); }};
    if (given_.run_loop != nullptr) {
      subject.run_loop = [this](std::uint32_t frames, auto... /*timing*/) { return run_loop(frames); };
    } else {
      subject.frame = [this, data, frame = required(given_.frame, "subject->frame")] {
        return outcome("frame", frame(data));
      };
      subject.read_pixel = [this, data, wait = required(given_.read_pixel, "subject->read_pixel")] {
        return outcome("read_pixel", wait(data));
      };
    }
    if (given_.counters != nullptr) subject.counters = [this] { return counters(); };
    if (given_.sparse_density != nullptr) subject.sparse_density = *given_.sparse_density;
    if (given_.trust_scale_count != 0) {
      subject.trust_scales.assign(required(given_.trust_scales, "subject->trust_scales"),
                                  given_.trust_scales + given_.trust_scale_count);
    }
    return subject;
  }

  profile::MeterOptions meter_options() const {
    profile::MeterOptions options;
    if (options_.frames_per_loop != 0) options.frames_per_loop = options_.frames_per_loop;
    if (given_.clock_ms != nullptr) options.clock = with_user_data(given_.clock_ms, given_.user_data);
    if (given_.progress != nullptr) {
      options.progress = [this](std::string_view activity) {
        given_.progress(given_.user_data, std::string(activity).c_str());
      };
    }
    return options;
  }

  Result<profile::Loop> run_loop(std::uint32_t frames) const {
    profile::Loop loop;
    return outcome("run_loop", given_.run_loop(given_.user_data, frames, &loop.load_ms, &loop.cpu_ms))
        .and_then([&]() -> Result<profile::Loop> {
          if (std::isfinite(loop.load_ms + loop.cpu_ms) && std::min(loop.load_ms, loop.cpu_ms) >= 0)
            return loop;
          return fail(ErrorCode::kInvalidArgument,
                      "subject->run_loop gave a time that is negative or not finite");
        });
  }

  Counters counters() {
    druse_counters totals = {.struct_size = sizeof totals};
    given_.counters(given_.user_data, &totals);
    if (fault_) fault_ = totals_.follow(to_counters(totals));
    return totals_.latest();
  }

  std::vector<std::string> warnings() const {
    std::vector<std::string> all;
    if (given_.warnings != nullptr) all = to_list<std::string>(given_.warnings(given_.user_data));
    if (timers_.warnings) std::ranges::move(timers_.warnings(), std::back_inserter(all));
    return all;
  }

  druse_subject given_;
  druse_subject_options options_;
  Deadline deadline_;
  SubjectTimers timers_;
  double budget_ms_ = profile::ProfileOptions().budget_ms;
  bindings::RunningTotals totals_;
  Status fault_;
};

}  // namespace

druse_status druse_profile_subject(const druse_subject* subject, const druse_subject_options* options,
                                   druse_report* report) {
  return guarded(__func__, [&] {
    druse_report& result = output(report, "report");
    result = add_report({.report = take(CallersSubject(subject, options).profile())});
  });
}

druse_status druse_ablate(const druse_subject* subject, const druse_switch* switches, size_t count,
                          const druse_subject_options* options, druse_cost* costs) {
  return guarded(__func__, [&] {
    const std::size_t stride = count != 0 ? stated_size(costs, "costs") : 0;
    const std::vector<profile::Switch> parts = to_switches(switches, count, "switches");
    auto* place = reinterpret_cast<std::byte*>(costs);
    for (const profile::Ablation& ablation : take(CallersSubject(subject, options).ablate(parts))) {
      const profile::Estimate& cost = ablation.cost;
      auto* result = reinterpret_cast<druse_cost*>(std::exchange(place, place + stride));
      result->struct_size = stride;
      write({.cost_ms = cost.value_ms,
             .low_ms = cost.low_ms,
             .high_ms = cost.high_ms,
             .pairs = cost.count,
             .significant = cost.significant},
            result, "costs");
    }
  });
}
