#include "measure/baseline.h"

#include <algorithm>

#include "base/format.h"
#include "base/try.h"
#include "measure/experiment.h"

namespace druse::profile {
namespace {

/// Two runs of one program differ by more than the loops of one run suggest, so a smaller slowdown is
/// never called a regression. This lies halfway, as a ratio, between none and 30%.
constexpr double kLeastSlowdown = 1.14;

/// For one pass it lies halfway between none and double, since a pass varies more than the whole frame.
constexpr double kLeastPassSlowdown = 1.41;
/// If the other passes are slower too, up to this much of that is put down to the machine.
constexpr double kMostDrift = 1.5;
/// A pass that grows by less than this share of the frame is no regression.
constexpr double kLeastPassGrowth = 0.02;

std::string why_setups_differ(const Setup& now, const Setup& then) {
  if (now.adapter != then.adapter) {
    return formatted("the baseline's adapter is \"{}\", and this is \"{}\"", then.adapter, now.adapter);
  }
  if (now.width_px != then.width_px || now.height_px != then.height_px) {
    return formatted("the baseline's size is {} x {} px, and this is {} x {} px", then.width_px,
                     then.height_px, now.width_px, now.height_px);
  }
  return {};
}

bool has_pass(const Report& report, const std::string& label) {
  return std::ranges::find(report.passes, label, &PassCost::label) != report.passes.end();
}

/// Lists the passes that are new or gone, and describes them.
std::string compare_pass_lists(const Report& report, const Baseline& baseline, Comparison& comparison) {
  std::string text;
  for (const PassCost& pass : report.passes) {
    if (baseline.passes.contains(pass.label)) continue;
    text += ", \"" + pass.label + "\" is new";
    comparison.changes.push_back({Change::Kind::kPass, pass.label, std::nullopt, pass.summary.median_ms});
  }
  for (const auto& [label, pass] : baseline.passes) {
    if (has_pass(report, label)) continue;
    text += ", \"" + label + "\" is gone";
    comparison.changes.push_back({Change::Kind::kPass, label, pass.median_ms, std::nullopt});
  }
  return text;
}

/// How much slower the passes other than `pass` have become, together.
double drift_beside(const PassCost& pass, const Report& report, const Baseline& baseline) {
  double now_ms = 0;
  double then_ms = 0;
  for (const PassCost& other : report.passes) {
    const auto then = baseline.passes.find(other.label);
    if (&other == &pass || then == baseline.passes.end()) continue;
    now_ms += other.summary.median_ms;
    then_ms += then->second.median_ms;
  }
  return then_ms > 0 ? std::clamp(now_ms / then_ms, 1.0, kMostDrift) : 1;
}

/// Noise only adds to a timer's readings, so the baseline's own spread is no excuse: its median is enough.
bool has_slowed(const PassCost& pass, const Baseline::Pass& then, const Report& report,
                const Baseline& baseline) {
  if (pass.ablation && !pass.ablation->significant) return false;
  const double now_ms = pass.summary.median_ms;
  const double least_growth_ms =
      std::max(kLeastPassGrowth * baseline.median_ms, report.timers.resolution_ms / 2);
  return now_ms > kLeastPassSlowdown * drift_beside(pass, report, baseline) * then.median_ms &&
         now_ms - then.median_ms > least_growth_ms &&
         pass.ablation.value_or(pass.median).low_ms > kLeastSlowdown * then.most_ms;
}

void compare_passes(const Report& report, const Baseline& baseline, Comparison& comparison) {
  if (report.passes.empty()) return;
  if (report.ranked_by_ablation != baseline.ranked_by_ablation) {
    comparison.notes.emplace_back("the passes were not compared: one run timed them, and one ablated them");
    return;
  }
  if (!report.ranked_by_ablation && !(is_usable(report.timers.verdict) && baseline.timers_usable)) {
    comparison.notes.emplace_back("the passes were not compared: their timers are not trusted");
    return;
  }
  for (const PassCost& pass : report.passes) {
    const auto found = baseline.passes.find(pass.label);
    if (found == baseline.passes.end()) continue;
    const Baseline::Pass& then = found->second;
    const bool slowed = has_slowed(pass, then, report, baseline);
    comparison.changes.push_back(
        {Change::Kind::kPass, pass.label, then.median_ms, pass.summary.median_ms, slowed});
    if (!slowed) continue;
    comparison.regressions.push_back(formatted("pass \"{}\" went from {:.3f} to {:.3f} ms", pass.label,
                                               then.median_ms, pass.summary.median_ms));
  }
}

void compare_counters(const Report& report, const Baseline& baseline, Comparison& comparison) {
  for (const CounterField& field : kCounterFields) {
    const auto then = baseline.counters.find(std::string(field.name));
    const std::uint64_t now = report.counters.*field.member;
    if (then == baseline.counters.end() || then->second == now) continue;
    const bool rose = now > then->second;
    comparison.changes.push_back({Change::Kind::kCounter, std::string(field.name),
                                  static_cast<double>(then->second), static_cast<double>(now), rose});
    (rose ? comparison.regressions : comparison.notes)
        .push_back(
            formatted("{} {} from {} to {} a frame", field.name, rose ? "rose" : "fell", then->second, now));
  }
}

void compare_real_loads(const Report& report, const Baseline& baseline, Comparison& comparison) {
  const Estimate& now = report.real_load.median;
  const double ratio = now.value_ms / baseline.median_ms;
  const std::string change = formatted("the real load went from {:.3f} to {:.3f} ms ({:+.0f}%)",
                                       baseline.median_ms, now.value_ms, 100 * (ratio - 1));
  // One stalled loop can stretch the baseline's interval without end, and excuses nothing.
  const bool within_noise = now.low_ms <= baseline.median_ms * std::min(1 + baseline.noise, kLeastSlowdown);
  comparison.changes.push_back({Change::Kind::kRealLoad, "real load", baseline.median_ms, now.value_ms,
                                ratio > kLeastSlowdown && !within_noise});
  if (ratio <= kLeastSlowdown) {
    comparison.notes.push_back(change + ": no regression");
  } else if (within_noise) {
    comparison.notes.push_back(change + ": not significant in this much noise");
  } else {
    comparison.regressions.push_back(change);
  }
}

}  // namespace

Result<Comparison> compare_with_baseline(const Report& report, std::string_view baseline_json) {
  auto baseline = parse_baseline(baseline_json, report.setup.workload);
  DRUSE_TRY(baseline);
  if (baseline->setup.workload != report.setup.workload) {
    return fail(ErrorCode::kInvalidArgument,
                formatted("the baseline's workload is \"{}\", and this is \"{}\"", baseline->setup.workload,
                          report.setup.workload));
  }
  Comparison comparison;
  compare_counters(report, *baseline, comparison);
  if (const std::string reason = why_setups_differ(report.setup, baseline->setup); !reason.empty()) {
    comparison.notes.push_back("only counters were compared, not times: " + reason);
    return comparison;
  }
  const bool lost_passes =
      std::ranges::any_of(baseline->passes, [&](const auto& then) { return !has_pass(report, then.first); });
  const std::string changes = compare_pass_lists(report, *baseline, comparison);
  // Another back end has other passes. New ones alone are more work, and a probe's follow the subject's code.
  if (lost_passes && !report.probed) {
    comparison.notes.push_back("only counters were compared, not times: the pass list has changed" + changes);
    return comparison;
  }
  if (!changes.empty()) comparison.notes.push_back("the pass list has changed" + changes);
  compare_real_loads(report, *baseline, comparison);
  compare_passes(report, *baseline, comparison);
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
