// Paths, as src/scene/path.ts packs them.
#pragma once

#include <functional>

#include "binding.h"
#include "druse/path.h"

namespace druse::web {

/// Calls `use` with each path in an array of `PackedPaths` and strings of SVG path data.
void for_each_path(const val& sources, const std::function<void(Path&&)>& use);
/// The one path in such an array.
Path path_from(const val& sources);

}  // namespace druse::web
