#pragma once

// Whole pictures from one form into another: the twins of effects/graph/shaders. None allocates.

#include "cpu_filter/runner.h"

namespace druse::cpu_filter {

// For these two the surfaces have one size.

/// `from` has straight alpha.
void premultiply(ThreadPool& pool, const Surface& from, const Surface& to);
/// A pixel whose alpha rounds to no level of 8 bits becomes transparent black.
void unpremultiply(ThreadPool& pool, const Surface& from, const Surface& to);

/// Stretches `from` over `to`, bilinearly. A pixel that covers several of the input's takes their mean.
void resample(ThreadPool& pool, const Surface& from, const Surface& to);

}  // namespace druse::cpu_filter
