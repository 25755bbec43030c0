#include "measure/baseline.h"

#include "base/format.h"
#include "base/try.h"

namespace druse::profile {
namespace {

/// Two runs of one program differ by more than the loops of one run suggest, so a smaller slowdown is
/// never called a regression. This lies halfway, as a ratio, between none and 30%.
constexpr double kLeastSlowdown = 1.14;

std::string why_times_differ(const Report& report, const Baseline& baseline) {
  const Setup& now = report.setup;
  const Setup& then = baseline.setup;
  if (now.adapter != then.adapter) {
    return formatted("the baseline's adapter is \"{}\", and this is \"{}\"", then.adapter, now.adapter);
  }
  if (now.width_px != then.width_px || now.height_px != then.height_px) {
    return formatted("the baseline's size is {} x {} px, and this is {} x {} px", then.width_px,
                     then.height_px, now.width_px, now.height_px);
  }
  std::set<std::string> passes;
  for (const PassCost& pass : report.passes) passes.insert(pass.label);
  if (passes == baseline.passes) return {};
  std::string changes;
  for (const std::string& label : passes) {
    if (!baseline.passes.contains(label)) changes += ", \"" + label + "\" is new";
  }
  for (const std::string& label : baseline.passes) {
    if (!passes.contains(label)) changes += ", \"" + label + "\" is gone";
  }
  return "the pass list has changed" + changes;
}

void compare_counters(const Report& report, const Baseline& baseline, Comparison& comparison) {
  for (const CounterField& field : kCounterFields) {
    const auto then = baseline.counters.find(std::string(field.name));
    const std::uint64_t now = report.counters.*field.member;
    if (then == baseline.counters.end() || then->second == now) continue;
    const bool rose = now > then->second;
    (rose ? comparison.regressions : comparison.notes)
        .push_back(
            formatted("{} {} from {} to {} a frame", field.name, rose ? "rose" : "fell", then->second, now));
  }
}

void compare_times(const Report& report, const Baseline& baseline, Comparison& comparison) {
  const Estimate& now = report.real_load.median;
  const double ratio = now.value_ms / baseline.median_ms;
  const std::string change = formatted("the real load went from {:.3f} to {:.3f} ms ({:+.0f}%)",
                                       baseline.median_ms, now.value_ms, 100 * (ratio - 1));
  if (ratio <= kLeastSlowdown) {
    comparison.notes.push_back(change + ": no regression");
  } else if (now.low_ms <= baseline.median_ms * (1 + baseline.noise)) {
    comparison.notes.push_back(change + ": not significant in this much noise");
  } else {
    comparison.regressions.push_back(change);
  }
}

}  // namespace

Result<Comparison> compare_with_baseline(const Report& report, std::string_view baseline_json) {
  auto baseline = parse_baseline(baseline_json);
  DRUSE_TRY(baseline);
  if (baseline->setup.workload != report.setup.workload) {
    return fail(ErrorCode::kInvalidArgument,
                formatted("the baseline's workload is \"{}\", and this is \"{}\"", baseline->setup.workload,
                          report.setup.workload));
  }
  Comparison comparison;
  compare_counters(report, *baseline, comparison);
  if (const std::string reason = why_times_differ(report, *baseline); !reason.empty()) {
    comparison.notes.push_back("only counters were compared, not times: " + reason);
  } else {
    compare_times(report, *baseline, comparison);
  }
  return comparison;
}

Comparison compare_with_budget(const Report& report, double budget_ms) {
  const Estimate& load = report.real_load.median;
  const auto verdict = [&](std::string_view relation) {
    return formatted("the real load of {:.3f} ms is {} the budget of {} ms", load.value_ms, relation,
                     budget_ms);
  };
  if (load.low_ms > budget_ms) return {.regressions = {verdict("over")}};
  return {.notes = {verdict(load.value_ms > budget_ms ? "not significantly over" : "within")}};
}

}  // namespace druse::profile
