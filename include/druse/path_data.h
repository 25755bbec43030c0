#pragma once

#include <string_view>

#include "druse/path.h"
#include "druse/result.h"

namespace druse {

/// SVG path data, as in a `d` attribute. Text that is not valid to its end fails with ErrorCode::kParse, and
/// the line and column of the first command that is not.
[[nodiscard]] Result<Path> parse_path(std::string_view data);

}  // namespace druse
