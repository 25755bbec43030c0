#pragma once

#include "binding.h"
#include "druse/document.h"

namespace druse::web {

/// Reads what src/drawing/load_options.ts has checked. Links come from `host.lookUpLink()`.
LoadOptions load_options_from(const val& options);

}  // namespace druse::web
