#pragma once

#include <vector>

#include "filter/cpu_program.h"
#include "filter/schedule.h"
#include "filter/turbulence.h"

namespace druse::filter {

/// Turns scheduled jobs into pieces for the CPU. A large job is cut into tiles whose pictures fit a core's
/// cache, unless the margins that each tile computes again would cost more than that saves.
struct CpuPlanner {
  struct Job {
    const FilterJob& job;
    Expression& expression;
    Schedule& schedule;
    Quads& quads;
    Lattices& lattices;
  };

  /// The job is scheduled for `area`, and is left scheduled for anything. Returns the work to count beside
  /// that of the plan's quads, such that cutting adds none: both processors reach the limit with the same
  /// picture.
  double add(const Job& job, const PixelRect& area);

  std::vector<CpuPiece> pieces;
  std::vector<CpuStep> steps;
};

}  // namespace druse::filter
