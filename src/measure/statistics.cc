#include "druse/profile/statistics.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

namespace druse::profile {
namespace {

/// The chance that an interval misses on one given side.
constexpr double kTail = 0.025;

double tail_among(std::uint32_t comparisons) { return kTail / std::max(comparisons, 1U); }

std::vector<double> sorted_copy(std::span<const double> samples) {
  std::vector<double> sorted(samples.begin(), samples.end());
  std::ranges::sort(sorted);
  return sorted;
}

double quantile(const std::vector<double>& sorted, double share) {
  const double position = share * static_cast<double>(sorted.size() - 1);
  const auto below = static_cast<std::size_t>(position);
  return std::lerp(sorted[below], sorted[std::min(below + 1, sorted.size() - 1)],
                   position - std::floor(position));
}

/// Both rank tests add up `weights`, each on the toss of a coin. Returns how many of the lowest sums
/// have together a chance of `tail` at most.
std::size_t unlikely_sums(const std::vector<std::size_t>& weights, double tail) {
  std::vector<double> chance(std::reduce(weights.begin(), weights.end()) + 1);
  chance[0] = 1;
  for (const std::size_t weight : weights) {
    for (std::size_t sum = chance.size(); sum-- > 0;) {
      chance[sum] = (chance[sum] + (sum >= weight ? chance[sum - weight] : 0)) / 2;
    }
  }
  std::partial_sum(chance.begin(), chance.end(), chance.begin());
  return static_cast<std::size_t>(std::ranges::upper_bound(chance, tail) - chance.begin());
}

Estimate interval(const std::vector<double>& sorted, const std::vector<std::size_t>& weights, double tail) {
  if (sorted.empty()) return {};
  const std::size_t rank = unlikely_sums(weights, tail);
  const std::size_t trimmed = std::max<std::size_t>(rank, 1) - 1;
  const double low = sorted[trimmed];
  const double high = sorted[sorted.size() - 1 - trimmed];
  return {.value_ms = quantile(sorted, 0.5),
          .low_ms = low,
          .high_ms = high,
          .count = static_cast<std::uint32_t>(weights.size()),
          .significant = rank > 0 && (low > 0 || high < 0)};
}

}  // namespace

Summary summarize(std::span<const double> samples_ms) {
  if (samples_ms.empty()) return {};
  const std::vector<double> sorted = sorted_copy(samples_ms);
  return {.count = sorted.size(),
          .median_ms = quantile(sorted, 0.5),
          .mean_ms = std::reduce(sorted.begin(), sorted.end()) / static_cast<double>(sorted.size()),
          .p90_ms = quantile(sorted, 0.9),
          .p99_ms = quantile(sorted, 0.99),
          .max_ms = sorted.back()};
}

std::uint32_t least_samples(std::uint32_t comparisons) {
  return static_cast<std::uint32_t>(std::ceil(-std::log2(tail_among(comparisons))));
}

Estimate estimate_difference(std::span<const double> differences_ms, std::uint32_t comparisons) {
  std::vector<double> averages;
  std::vector<std::size_t> ranks;
  for (std::size_t i = 0; i < differences_ms.size(); ++i) {
    ranks.push_back(i + 1);
    for (std::size_t j = 0; j <= i; ++j)
      averages.push_back(std::midpoint(differences_ms[i], differences_ms[j]));
  }
  return interval(sorted_copy(averages), ranks, tail_among(comparisons));
}

Estimate estimate_median(std::span<const double> samples_ms) {
  return interval(sorted_copy(samples_ms), std::vector<std::size_t>(samples_ms.size(), 1), kTail);
}

}  // namespace druse::profile
