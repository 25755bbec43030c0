// What the bindings share for a Subject whose hooks are the caller's own.
#pragma once

#include <algorithm>
#include <cmath>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "druse/profile/meter.h"

namespace druse::bindings {

/// Refuses what would make an experiment meaningless. The names are the same in C and in Python.
inline Status check_subject(const profile::Subject& subject) {
  const auto refuse = [](const std::string& reason) { return fail(ErrorCode::kInvalidArgument, reason); };
  if (!std::isfinite(subject.layers_per_pixel) || subject.layers_per_pixel < 0)
    return refuse("layers_per_pixel must be a finite number of 0 or more");
  if (std::isnan(subject.sparse_density) || subject.sparse_density < 0 || subject.sparse_density >= 1)
    return refuse("sparse_density must be 0 or more, and below 1");
  const auto rescales = [](double scale) { return std::isfinite(scale) && scale > 0 && scale != 1; };
  if (!std::ranges::all_of(subject.trust_scales, rescales))
    return refuse("each of trust_scales must be a finite number above 0, and not 1");
  if (subject.run_loop && subject.timers != nullptr)
    return refuse("run_loop draws its frames elsewhere, so it cannot be given with timers");
  std::set<std::string> labels;
  for (const profile::Switch& stage : subject.stages) {
    if (!labels.insert(stage.label).second)
      return refuse("two of stages are labelled \"" + stage.label +
                    "\": passes that share a label share a switch");
  }
  return {};
}

/// Watches a caller's running totals, since one that fell would read as an enormous count.
class RunningTotals {
 public:
  Status follow(const Counters& totals) {
    for (const CounterField& field : kCounterFields) {
      if (totals.*field.member < latest_.*field.member)
        return fail(ErrorCode::kInvalidArgument,
                    "counters must give running totals, but " + std::string(field.name) + " fell");
    }
    latest_ = totals;
    return {};
  }
  const Counters& latest() const { return latest_; }

 private:
  Counters latest_;
};

inline Result<std::vector<profile::Ablation>> warm_up_and_ablate(profile::Meter& meter,
                                                                 std::span<const profile::Switch> parts,
                                                                 double budget_ms) {
  constexpr double kWarmUpShare = 0.1;
  return meter.warm_up(kWarmUpShare * budget_ms).and_then([&](bool /*settled*/) {
    return profile::ablate_all(meter, parts, (1 - kWarmUpShare) * budget_ms);
  });
}

/// For Subject::warnings.
inline std::vector<std::string> messages_of(std::span<const Warning> warnings) {
  std::vector<std::string> messages(warnings.size());
  std::ranges::transform(warnings, messages.begin(), &Warning::message);
  return messages;
}

}  // namespace druse::bindings
