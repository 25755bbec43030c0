#pragma once

#include <vector>

#include "druse/profile/report.h"
#include "probe/probed_subject.h"

namespace druse::profile {

struct ShaderCost {
  std::uint32_t index = 0;  ///< Among the survey's elements.
  ElementCost element;
};

/// Ablates the shaders of those costly passes of `report` that have more than one. Costliest first.
[[nodiscard]] Result<std::vector<ShaderCost>> find_costly_shaders(Meter& meter, ProbedSubject& subject,
                                                                  const Report& report, double budget_ms);

}  // namespace druse::profile
