#pragma once

#include "druse/result.h"

namespace druse::cli {

/// From now on the first SIGINT or SIGTERM only fails check_interrupt(), so that an unfinished file can be
/// removed. A second signal acts as usual.
void stop_gently_on_signals();
Status check_interrupt();

}  // namespace druse::cli
