#include "probe/cost_grid.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <ranges>

#include "base/try.h"

namespace druse::profile {
namespace {

constexpr double kLeastCells = 12;
constexpr double kMostCells = 108;
/// A cell of even cost is to be this many times the noise of a loop.
constexpr double kLeastSignal = 6;
constexpr std::uint32_t kTrialRounds = 5;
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
  constexpr double kUnmeasured = std::numeric_limits<double>::infinity();
  double whole_ms = kUnmeasured;
  std::vector<double> empty_loops_ms(kTrialRounds, kUnmeasured);
  for (double& empty_loop_ms : empty_loops_ms) {
    DRUSE_TRY(lower(whole_ms, {}, meter.frames_for(budget_ms, 100)));
    DRUSE_TRY(lower(empty_loop_ms, kNothing, meter.frames_for(budget_ms, 100)));
  }
  double empty_ms = std::ranges::min(empty_loops_ms);
  if (whole_ms - empty_ms < kLeastPixelShare * whole_ms) return CostGrid();

  // A cell's cost must stand out from the noise, and its loops of two frames must fit.
  const double noise_ms = std::max({summarize(empty_loops_ms).median_ms - empty_ms, 0.02 * empty_ms, 1e-6});
  const double cells = std::clamp(std::min((whole_ms - empty_ms) / (kLeastSignal * noise_ms),
                                           budget_ms / (4 * kPlannedRounds * std::max(empty_ms, 1e-6))),
                                  kLeastCells, kMostCells);
  const Survey& survey = subject.survey();
  const double aspect = std::max(survey.width_px, 1U) / static_cast<double>(std::max(survey.height_px, 1U));
  const auto count = [&](double wanted) {
    return static_cast<std::uint32_t>(std::lround(std::clamp(wanted, 1.0, cells)));
  };
  CostGrid grid = {.columns = count(std::sqrt(cells * aspect)), .rows = count(std::sqrt(cells / aspect))};
  const std::uint32_t cell_count = grid.columns * grid.rows;
  grid.costs_ms.assign(cell_count, kUnmeasured);

  const double speed_up = whole_ms / (empty_ms + (whole_ms - empty_ms) / cell_count);
  const std::uint32_t frames = meter.frames_for(speed_up * budget_ms, (kPlannedRounds + 1) * cell_count);
  const auto measure_cell = [&](std::uint32_t cell) {
    const std::uint32_t row = cell / grid.columns;
    const std::uint32_t column = cell % grid.columns;
    return lower(grid.costs_ms[cell],
                 {.left = 1.0 * column / grid.columns,
                  .top = 1.0 * row / grid.rows,
                  .right = (column + 1.0) / grid.columns,
                  .bottom = (row + 1.0) / grid.rows},
                 frames);
  };
  empty_ms = kUnmeasured;
  const auto round = [&](std::uint32_t /*index*/) -> Result<bool> {
    for (std::uint32_t cell = 0; cell < cell_count; ++cell) {
      if (cell % grid.columns == 0) DRUSE_TRY(lower(empty_ms, kNothing, frames));
      DRUSE_TRY(measure_cell(cell));
    }
    return false;
  };
  DRUSE_TRY(meter.repeat("heat map", {.least = 2, .most = 6, .budget_ms = 0.75 * budget_ms}, round));

  // A false hot spot is a cell whose every loop met noise, so the hottest get more loops.
  std::vector<std::uint32_t> retries(cell_count, 0);
  for (std::uint32_t retry = 0; retry < cell_count; ++retry) {
    const auto heat = [&](std::uint32_t cell) {
      return retries[cell] < kPlannedRounds ? grid.costs_ms[cell] : 0;
    };
    const std::uint32_t hottest = std::ranges::max(std::views::iota(0U, cell_count), {}, heat);
    ++retries[hottest];
    DRUSE_TRY(measure_cell(hottest));
  }
  for (double& cost_ms : grid.costs_ms) cost_ms = std::max(cost_ms - empty_ms, 0.0);
  return grid;
}

}  // namespace druse::profile
