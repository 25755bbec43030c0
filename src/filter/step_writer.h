#pragma once

#include <cstdint>

#include "filter/expression.h"
#include "filter/quads.h"
#include "filter/schedule.h"
#include "filter/turbulence.h"

namespace druse::filter {

/// Writes the parameters of one job's steps, as shaders/filter_steps.layout defines them.
struct StepWriter {
  const FilterJob& job;
  const Expression& expression;
  const Schedule& schedule;
  std::uint64_t first_address;  ///< Of the job's scratch pixels.
  Quads& quads;
  Lattices& lattices;

  /// For the step that computes a stored term. Returns where the parameters start.
  std::uint32_t write_stored(TermId id) const;
  /// For the program that gives this part of the job's output.
  std::uint32_t write_output(const PixelRect& area) const;

  std::uint32_t address(TermId id) const {
    return static_cast<std::uint32_t>(first_address + schedule.address(id));
  }
};

}  // namespace druse::filter
