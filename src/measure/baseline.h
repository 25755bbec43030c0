#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>

#include "druse/profile/report.h"

namespace druse::profile {

/// What a comparison needs of an earlier report.
struct Baseline {
  Setup setup;
  double median_ms = 0;
  double noise = 0;  ///< How far above the median its interval reaches, as a share of it.
  std::set<std::string> passes;
  std::map<std::string, std::uint64_t> counters;
};

[[nodiscard]] Result<Baseline> parse_baseline(std::string_view json);

}  // namespace druse::profile
