#include "filter/cpu_planner.h"

#include <array>

#include "filter/step_writer.h"
#include "filter/work.h"

namespace druse::filter {
namespace {

/// Half of a usual second-level cache.
constexpr std::uint64_t kTileScratchFloats = 1U << 17U;
/// So that threads can share a job that stores little.
constexpr double kMostTilePixels = 1 << 17;
constexpr double kLeastTilePixels = 1 << 13;
/// What tiles may cost together, over the work of the whole.
constexpr double kMostTileOverhead = 1.25;
/// Past these, planning each tile costs too much.
constexpr std::size_t kMostTiledTerms = 256;
constexpr std::uint32_t kMostTiledQuads = 1U << 20U;

double pixels_in(const PixelRect& area) { return 1.0 * area.width() * area.height(); }

double scheduled_work(const CpuPlanner::Job& job, const PixelRect& area) {
  double work = step_work(area, job.schedule[job.expression.output].cost);
  for (const TermId id : job.schedule.stored()) {
    const Term& term = job.expression.terms[id];
    work += step_work(term.needed, samples_per_pixel(term, job.schedule[id].own_cost));
  }
  return work;
}

struct Tiler {
  CpuPlanner& planner;
  const CpuPlanner::Job& job;
  /// Where the quads of the first tile end.
  std::uint32_t counted_quads = 0;

  double schedule(const PixelRect& area) const {
    job.expression.demand(area);
    job.schedule.build(job.expression, Processor::kCpu);
    return scheduled_work(job, area);
  }

  /// The job is scheduled for `area`, whose tiles may take `allowance` times its `work`.
  void add(const PixelRect& area, double work, double allowance) {
    const bool is_large =
        job.schedule.scratch_size() > kTileScratchFloats || pixels_in(area) > kMostTilePixels;
    if (!is_large || pixels_in(area) < 2 * kLeastTilePixels ||
        job.expression.terms.size() > kMostTiledTerms || job.quads.size() > kMostTiledQuads) {
      return write(area, work);
    }
    // Long rows suit vectors and the prefetcher.
    const bool vertical = 2 * area.height() >= area.width();
    const auto [begin, end] = along(area, vertical);
    const std::int32_t middle = begin + line_length((end - begin) / 2);
    const PixelRect first = with_interval(area, vertical, {begin, middle});
    const PixelRect second = with_interval(area, vertical, {middle, end});
    const double second_work = schedule(second);
    const double first_work = schedule(first);
    const double left = allowance * work / (first_work + second_work);
    if (left < 1) return write(area, schedule(area));
    add(first, first_work, left);
    add(second, schedule(second), left);
  }

  void write(const PixelRect& area, double work) {
    const auto& [filter_job, expression, schedule, quads, lattices] = job;
    const StepWriter writer = {filter_job, expression, schedule, 0, quads, lattices};
    const auto first_step = static_cast<std::uint32_t>(planner.steps.size());
    for (const TermId id : schedule.stored()) {
      const Term& term = expression.terms[id];
      planner.steps.push_back({kernel_of(term), writer.write_stored(id), term.needed, writer.address(id),
                               static_cast<float>(samples_per_pixel(term, schedule[id].own_cost))});
    }
    planner.steps.push_back({Kernel::kProgram, writer.write_output(area), area, 0,
                             static_cast<float>(schedule[expression.output].cost)});
    Slot result = filter_job.result;
    result.x += static_cast<std::uint32_t>(area.left - filter_job.output_area.left);
    result.y += static_cast<std::uint32_t>(area.top - filter_job.output_area.top);
    planner.pieces.push_back({first_step, static_cast<std::uint32_t>(planner.steps.size()) - first_step,
                              result, schedule.scratch_size(), work});
    if (counted_quads == 0) counted_quads = quads.size();
  }
};

}  // namespace

double CpuPlanner::add(const Job& job, const PixelRect& area) {
  const double work = scheduled_work(job, area);
  Tiler tiler = {*this, job};
  tiler.add(area, work, kMostTileOverhead);
  return work - kQuadWork * (job.quads.size() - tiler.counted_quads);
}

}  // namespace druse::filter
