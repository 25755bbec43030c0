#pragma once

#include <span>
#include <vector>

#include "druse/document.h"
#include "druse/profile/report.h"
#include "inspect/parts.h"

namespace druse::inspect {

/// Descends to the costliest elements by hiding them, and returns them costliest first. `meter` must be
/// warm, and draw the document's scene, which is left as it was.
///
/// Quick, rough loops choose the elements. Each is then measured afresh, so that the luck that got it
/// chosen is not in its cost.
[[nodiscard]] Result<std::vector<profile::ElementCost>> find_costly_elements(profile::Meter& meter,
                                                                             Document& document,
                                                                             std::span<const Part> parts,
                                                                             double budget_ms);

}  // namespace druse::inspect
