#pragma once

#include "druse/profile/report.h"

namespace druse::inspect {

/// Writes where the author of an SVG should start, and with which remedy. Where that is a filter or the like,
/// the cost no longer counts as spread evenly.
void advise(profile::Report& report);

}  // namespace druse::inspect
