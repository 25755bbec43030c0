#pragma once

#include <vector>

#include "druse/profile/report.h"
#include "druse/scene.h"
#include "inspect/causes.h"
#include "inspect/source_text.h"

namespace druse::inspect {

/// Ablates the causes, and returns them costliest first. `meter` must be warm, and draw the scene, which is
/// left as it was.
///
/// To hide an element also saves its filter, its mask and the like. So text is measured with the costly ones
/// of those already off, and classes without costly text too.
[[nodiscard]] Result<std::vector<profile::SharedCost>> find_shared_costs(profile::Meter& meter, Scene& scene,
                                                                         std::vector<Cause> causes,
                                                                         const SourceText& source,
                                                                         double budget_ms);

}  // namespace druse::inspect
