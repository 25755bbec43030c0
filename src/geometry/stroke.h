#pragma once

#include "druse/path.h"
#include "druse/stroke_style.h"

namespace druse::geometry {

/// The outline of a stroke, as closed subpaths of lines and quadratics to fill by the non-zero rule. It
/// strays from the true one by about `tolerance` at most. `non_scaling` is the caller's to apply.
///
/// The work grows with dash_count(), so check that first for untrusted input.
Path stroke(const Path& path, const StrokeStyle& style, double tolerance);

}  // namespace druse::geometry
