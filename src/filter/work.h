#pragma once

// What filters cost, in the samples that RendererOptions::max_filter_work counts.

#include <cstdint>

#include "filter/expression.h"

namespace druse::filter {

/// For each quad of a plan. It stands for the CPU's time and memory, and for dispatches.
inline constexpr double kQuadWork = 4096;

/// For each pixel of a stored term. `program_length` counts the terms that are fused into it.
double samples_per_pixel(const Term& term, std::uint32_t program_length);
/// For a step, which the GPU runs in whole tiles.
double step_work(const PixelRect& area, double samples_per_pixel);
/// For the CPU's going over an expression once.
double planning_work(const Expression& expression);

}  // namespace druse::filter
