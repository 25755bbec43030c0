#pragma once

// A plan as the CPU runs it. The parameters of its steps are the GPU's, but the steps are grouped by the job
// that they belong to and not by kernel, so that a job's pictures stay in one core's cache.

#include <cstdint>
#include <span>

#include "filter/job.h"
#include "filter/quads.h"

namespace druse::filter {

/// What runs a plan.
enum class Processor : std::uint8_t { kGpu, kCpu };

/// The shaders, and their twins on the CPU. On the GPU all the steps that share a level and a kernel are one
/// dispatch.
enum class Kernel : std::uint8_t {
  kProgram,  ///< Any tree of per-pixel terms.
  kBlur,
  kMorphology,
  kConvolveMatrix,
  kDisplacementMap,
  kLighting,
  kTile,
  kTurbulence,
};
inline constexpr std::size_t kKernelCount = 8;

// An intermediate picture is floats. Each row has a line of alpha, and then lines of red, green and blue.

/// Addresses and the lengths of lines are multiples of this many floats, which is the widest vector. So many
/// more before and after a picture can be read.
inline constexpr std::int32_t kLineAlignment = 16;
/// Set in the address of a picture that has no lines but alpha: it is black, or nothing reads its colour.
inline constexpr std::uint32_t kAlphaOnlyAddress = 1;

constexpr std::int32_t line_length(std::int32_t width_px) {
  return (width_px + kLineAlignment - 1) & -kLineAlignment;
}

/// One rectangle for one kernel to fill.
struct CpuStep {
  Kernel kernel = Kernel::kProgram;
  std::uint32_t parameters = 0;
  PixelRect area = {};
  std::uint32_t address = 0;  ///< In its piece's scratch memory.
  float samples_per_pixel = 0;
};

/// A job, or a rectangle of one. It shares no intermediate picture with another piece.
struct CpuPiece {
  /// They run in order. The last is a program, which writes to `result`.
  std::uint32_t first_step = 0;
  std::uint32_t step_count = 0;
  Slot result = {};
  std::uint64_t scratch_floats = 0;
  double work = 0;
};

struct CpuBatch {
  std::span<const CpuPiece> pieces;
  std::span<const CpuStep> steps;  ///< Of the whole plan.
  std::span<const Quad> quads;
};

}  // namespace druse::filter
