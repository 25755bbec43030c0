#pragma once

#include <vector>

#include "druse/profile/report.h"
#include "probe/probed_subject.h"

namespace druse::profile {

/// Ablates the shaders of those costly passes of `report` that have more than one. Costliest first.
[[nodiscard]] Result<std::vector<ElementCost>> find_costly_shaders(Meter& meter, ProbedSubject& subject,
                                                                   const Report& report, double budget_ms);

}  // namespace druse::profile
