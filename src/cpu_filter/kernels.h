#pragma once

// The twins of effects/kernels/*.wgsl. Each runs on the widest vectors that the processor has.

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

#include "cpu_filter/runner.h"
#include "filter/cpu_program.h"
#include "filter/expression.h"

namespace druse::cpu_filter {

using filter::PixelRect;
namespace packed = filter::packed;

/// What each thread has for a kernel's own use.
inline constexpr std::size_t kWorkspaceFloats = 1U << 14U;

/// Lines are numbered alpha, red, green and blue.
inline constexpr int kAlpha = 0;
inline constexpr int kChannels = 4;

/// An intermediate picture, as filter/cpu_program.h lays it out. It is transparent outside `rect`, and the
/// floats that pad its lines can be anything.
struct Picture {
  float* data = nullptr;
  PixelRect rect = {};
  std::ptrdiff_t line_length = 0;
  int channels = 0;  ///< 1 or 4.

  std::ptrdiff_t row_length() const { return line_length * channels; }
  /// It starts at the rectangle's left.
  float* line(std::int32_t y, int channel = kAlpha) const {
    return data + (y - rect.top) * row_length() + channel * line_length;
  }
};

constexpr PixelRect rect_of(const std::array<std::int32_t, 4>& sides) {
  return {sides[0], sides[1], sides[2], sides[3]};
}

/// The position between `begin` and `end` that an edge mode shows at `position`.
constexpr std::int32_t apply_edge_mode(std::int32_t position, std::int32_t begin, std::int32_t end,
                                       fe::EdgeMode mode) {
  if (mode == fe::EdgeMode::kNone || (position >= begin && position < end)) return position;
  if (mode == fe::EdgeMode::kDuplicate || end <= begin) return position < begin ? begin : end - 1;
  return position - filter::floor_divide(position - begin, end - begin) * (end - begin);
}

/// Some rows of a step, for one thread to fill.
struct Band {
  const filter::Quad* quads = nullptr;
  const filter::CpuStep* step = nullptr;
  std::int32_t top = 0;
  std::int32_t bottom = 0;
  float* scratch = nullptr;
  float* workspace = nullptr;
  std::span<const Surface> sources = {};
  /// For the last step of a piece. Its first pixel is the step's.
  const Surface* result = nullptr;

  template <typename Record>
  Record record_at(std::uint32_t position) const {
    Record record;
    std::memcpy(static_cast<void*>(&record), quads + position, sizeof record);
    return record;
  }
  template <typename Record>
  Record parameters() const {
    return record_at<Record>(step->parameters);
  }
  /// A list that has four to a quad.
  const std::uint32_t* words_at(std::uint32_t position) const {
    return reinterpret_cast<const std::uint32_t*>(quads + position);
  }

  Picture picture(std::uint32_t address, const PixelRect& rect) const {
    return {scratch + (address & ~filter::kAlphaOnlyAddress), rect, filter::line_length(rect.width()),
            (address & filter::kAlphaOnlyAddress) != 0 ? 1 : kChannels};
  }
  Picture output() const { return picture(step->address, step->area); }
};

void run_program(const Band& band);
void run_blur(const Band& band);
void run_morphology(const Band& band);
void run_convolve_matrix(const Band& band);
void run_displacement_map(const Band& band);
void run_lighting(const Band& band);
void run_tile(const Band& band);
void run_turbulence(const Band& band);

}  // namespace druse::cpu_filter
