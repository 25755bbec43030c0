#pragma once

#include "druse/profile/report.h"
#include "probe/probed_subject.h"

namespace druse::profile {

/// Draws each cell of a grid alone, under a scissor. The grid is as fine as the budget allows, and is empty
/// if too little of the frame's cost depends on its pixels.
[[nodiscard]] Result<CostGrid> measure_cost_grid(Meter& meter, ProbedSubject& subject, double budget_ms);

}  // namespace druse::profile
