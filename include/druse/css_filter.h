#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "druse/document.h"
#include "druse/effects.h"
#include "druse/result.h"

namespace druse::effects {

struct CssFilter {
  NodeId node;
  std::vector<Warning> warnings;  ///< About the files that the list links to.
};

/// Adds a list of CSS filter functions and `url(file.svg#id)`, such as "saturate(1.4) blur(2px)", over an
/// input, which is stretched to this size. Lengths are pixels, and the bounding box is the whole picture.
/// `links` says what the URLs may read. Text that is no such list fails with ErrorCode::kInvalidArgument.
[[nodiscard]] Result<CssFilter> add_css_filter(Graph& graph, std::string_view list, NodeId input,
                                               std::uint32_t width_px, std::uint32_t height_px,
                                               const LoadOptions& links = {});

}  // namespace druse::effects
