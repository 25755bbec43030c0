#include "probe/cost_grid.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/try.h"

namespace druse::profile {
namespace {

constexpr double kLeastCells = 12;
constexpr double kMostCells = 192;
constexpr std::uint32_t kPlannedRounds = 3;
/// The share of the frame that a scissor must be able to save.
constexpr double kLeastPixelShare = 0.15;

}  // namespace

Result<CostGrid> measure_cost_grid(Meter& meter, ProbedSubject& subject, double budget_ms) {
  constexpr Trial::Window kNothing = {.right = 0, .bottom = 0};
  // Noise only ever adds time, so each figure is the fastest of its loops.
  const auto lower = [&](double& fastest_ms, const Trial::Window& window, std::uint32_t frames) {
    subject.set_window(window);
    const Result<Loop> loop = meter.loop(frames);
    subject.set_window({});
    return loop.transform([&](const Loop& measured) { fastest_ms = std::min(fastest_ms, measured.load_ms); });
  };
  double whole_ms = std::numeric_limits<double>::infinity();
  double empty_ms = whole_ms;
  for (std::uint32_t round = 0; round < kPlannedRounds; ++round) {
    DRUSE_TRY(lower(whole_ms, {}, meter.frames_for(budget_ms, 50)));
    DRUSE_TRY(lower(empty_ms, kNothing, meter.frames_for(budget_ms, 50)));
  }
  if (whole_ms - empty_ms < kLeastPixelShare * whole_ms) return CostGrid();

  // A cell's cost must stand out from that of the empty frame, and its loop of two frames must fit.
  const double cells = std::clamp(
      std::min(20 * (whole_ms - empty_ms), budget_ms / (4 * kPlannedRounds)) / std::max(empty_ms, 1e-6),
      kLeastCells, kMostCells);
  const Survey& survey = subject.survey();
  const double aspect = std::max(survey.width_px, 1U) / static_cast<double>(std::max(survey.height_px, 1U));
  const auto count = [&](double wanted) {
    return static_cast<std::uint32_t>(std::lround(std::clamp(wanted, 1.0, cells)));
  };
  CostGrid grid = {.columns = count(std::sqrt(cells * aspect)), .rows = count(std::sqrt(cells / aspect))};
  const std::uint32_t cell_count = grid.columns * grid.rows;
  grid.costs_ms.assign(cell_count, std::numeric_limits<double>::infinity());

  const double speed_up = whole_ms / (empty_ms + (whole_ms - empty_ms) / cell_count);
  const std::uint32_t frames = meter.frames_for(speed_up * budget_ms, kPlannedRounds * cell_count);
  empty_ms = std::numeric_limits<double>::infinity();
  const auto round = [&](std::uint32_t /*index*/) -> Result<bool> {
    for (std::uint32_t row = 0; row < grid.rows; ++row) {
      DRUSE_TRY(lower(empty_ms, kNothing, frames));
      for (std::uint32_t column = 0; column < grid.columns; ++column) {
        const Trial::Window cell = {.left = 1.0 * column / grid.columns,
                                    .top = 1.0 * row / grid.rows,
                                    .right = (column + 1.0) / grid.columns,
                                    .bottom = (row + 1.0) / grid.rows};
        DRUSE_TRY(lower(grid.costs_ms[row * grid.columns + column], cell, frames));
      }
    }
    return false;
  };
  DRUSE_TRY(meter.repeat("heat map", {.least = 2, .most = 6, .budget_ms = budget_ms}, round));
  for (double& cost_ms : grid.costs_ms) cost_ms = std::max(cost_ms - empty_ms, 0.0);
  return grid;
}

}  // namespace druse::profile
