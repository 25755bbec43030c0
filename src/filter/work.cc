#include "filter/work.h"

#include <algorithm>

#include "filter/turbulence.h"

namespace druse::filter {
namespace {

constexpr double kLeastPixels = 256;
/// A few threads with loops longer than this take as long as a whole GPU of them.
constexpr double kLongLoop = 1024;
constexpr double kLeastPixelsInLongLoops = 16384;

struct Samples {
  double fused;

  double operator()(const auto& /*per_pixel*/) const { return fused; }
  double operator()(const op::Blur& blur) const { return 2.0 * blur.reach + 1; }
  double operator()(const op::Morphology& pass) const { return 1.0 * pass.span / pass.stride + 1; }
  double operator()(const op::Convolve& convolve) const {
    return 1.0 * convolve.matrix->columns * convolve.matrix->rows;
  }
  double operator()(const op::Lighting& /*lighting*/) const { return 9; }
  double operator()(const op::Turbulence& noise) const {
    return 4.0 * std::clamp(noise.turbulence->octaves, 1U, kMostOctaves);
  }
};

}  // namespace

double samples_per_pixel(const Term& term, std::uint32_t program_length) {
  return std::visit(Samples{static_cast<double>(program_length)}, term.operation);
}

double step_work(const PixelRect& area, double samples_per_pixel) {
  const double least = samples_per_pixel > kLongLoop ? kLeastPixelsInLongLoops : kLeastPixels;
  return std::max(1.0 * area.width() * area.height(), least) * samples_per_pixel;
}

double planning_work(const Expression& expression) {
  // Finding room for a picture looks at all the others that are alive.
  const auto terms = static_cast<double>(expression.terms.size());
  return terms * (1024 + 4 * terms);
}

}  // namespace druse::filter
