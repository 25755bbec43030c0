#pragma once

#include <cstdint>
#include <span>

namespace druse::profile {

/// A distribution of times. All are 0 when there are no samples.
struct Summary {
  std::uint64_t count = 0;
  double median_ms = 0;
  double mean_ms = 0;
  double p90_ms = 0;
  double p99_ms = 0;
  double max_ms = 0;
};

Summary summarize(std::span<const double> samples_ms);

/// A value with its 95% confidence interval.
struct Estimate {
  double value_ms = 0;
  double low_ms = 0;
  double high_ms = 0;
  std::uint32_t count = 0;
  /// The interval excludes zero. Under least_samples() nothing is significant, and the interval is their
  /// range.
  bool significant = false;
};

/// The centre of paired differences (Hodges-Lehmann), with Wilcoxon's signed-rank interval. It assumes
/// no distribution, and a few wild samples do not move it.
///
/// Where the estimate is one of `comparisons`, the interval is widened (Bonferroni), so that all of them hold
/// together in 95% of runs.
Estimate estimate_difference(std::span<const double> differences_ms, std::uint32_t comparisons = 1);

/// The fewest samples that can be significant among that many comparisons.
std::uint32_t least_samples(std::uint32_t comparisons);

/// The median, with the interval of the sign test, which holds for skewed samples too.
Estimate estimate_median(std::span<const double> samples_ms);

}  // namespace druse::profile
