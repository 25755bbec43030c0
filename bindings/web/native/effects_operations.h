#pragma once

#include "binding.h"
#include "druse/filter.h"

namespace druse::web {

/// From what src/effects/operations.ts gives.
fe::Operation operation_from(const val& operation);

}  // namespace druse::web
