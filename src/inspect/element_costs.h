#pragma once

#include <span>
#include <vector>

#include "druse/document.h"
#include "druse/profile/report.h"
#include "inspect/parts.h"
#include "inspect/source_text.h"

namespace druse::inspect {

struct ElementCosts {
  std::vector<profile::ElementCost>
      elements;  ///< Costliest first. Only those that stand out are significant.
  bool spread_evenly = false;
};

/// Descends to the costliest elements by hiding them. `meter` must be warm, and draw the document's scene,
/// which is left as it was.
///
/// Quick, rough loops choose the elements. Each is then measured afresh, so that the luck that got it
/// chosen is not in its cost.
[[nodiscard]] Result<ElementCosts> find_costly_elements(profile::Meter& meter, Document& document,
                                                        std::span<const Part> parts, const SourceText& source,
                                                        double budget_ms);

}  // namespace druse::inspect
