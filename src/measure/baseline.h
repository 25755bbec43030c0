#pragma once

#include <cstdint>
#include <map>

#include <string>
#include <string_view>

#include "druse/profile/report.h"

namespace druse::profile {

/// What a comparison needs of an earlier report.
struct Baseline {
  struct Pass {
    double median_ms = 0;
    double most_ms = 0;  ///< The top of an ablation's interval, or a timer's median.
  };

  Setup setup;
  double median_ms = 0;
  double noise = 0;  ///< How far above the median its interval reaches, as a share of it.
  std::map<std::string, Pass> passes;
  std::map<std::string, std::uint64_t> counters;
  bool ranked_by_ablation = false;
  bool timers_usable = false;
};

/// Of a report with several points, it takes the one of that workload.
[[nodiscard]] Result<Baseline> parse_baseline(std::string_view json, std::string_view workload);

}  // namespace druse::profile
