#pragma once

#include "druse/profile/report.h"

namespace druse::inspect {

/// Writes where the author of an SVG should start, and with which remedy. Where that is a filter or the like,
/// the cost no longer counts as spread evenly. A frame that goes mostly into filters is not left as
/// geometry-bound.
void advise(profile::Report& report);

}  // namespace druse::inspect
