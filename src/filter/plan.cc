#include "filter/plan.h"

#include <algorithm>
#include <bit>
#include <cassert>
#include <limits>
#include <tuple>
#include <utility>
#include <vector>

#include "base/format.h"
#include "filter/cpu_planner.h"
#include "filter/lowering.h"
#include "filter/step_writer.h"
#include "filter/work.h"

namespace druse::filter {
namespace {

using packed::kTileSize;
using packed::kToScratch;

constexpr std::uint64_t kBytesPerPixel = sizeof(packed::ScratchPixel);
constexpr std::size_t kQuadsPerHeader = FilterPlan::kAlignment / sizeof(Quad);
/// A job is halved at most this often. Past that, the pieces' margins cost more than a lower scale.
constexpr int kMostHalvings = 6;
/// So that a submit can end between dispatches. Lighting and turbulence, whose parameters depend on their
/// step's corner, never have this much.
constexpr double kMostDispatchWork = 1e9;

/// One rectangle for one kernel to fill.
struct Step {
  std::uint32_t level = 0;
  Kernel kernel = Kernel::kProgram;
  std::uint32_t parameters = 0;
  PixelRect area = {};
  std::uint32_t destination = 0;  ///< A scratch address, or x and y in the results.
  std::uint32_t layer = kToScratch;
  double work = 0;

  std::uint32_t tiles() const {
    const auto count = [](std::int32_t size) {
      return static_cast<std::uint32_t>((size + kTileSize - 1) / kTileSize);
    };
    return count(area.width()) * count(area.height());
  }
};

std::size_t padded(std::size_t quads) {
  return (quads + kQuadsPerHeader - 1) / kQuadsPerHeader * kQuadsPerHeader;
}

}  // namespace

struct FilterPlan::State {
  bool is_past_limit() const { return work + kQuadWork * quads.size() > static_cast<double>(max_work); }

  template <typename... Content>
  Expression& lower(const FilterJob& job, const Content&... content) {
    Expression& expression = lowering.lower(job, content...);
    work += planning_work(expression);
    return expression;
  }

  /// Calls `use(area)` for each piece of `area` that fits the cap, with the piece scheduled.
  /// Returns false at the first piece that cannot be made to.
  template <typename Use>
  bool for_each_piece(Expression& expression, const PixelRect& area, int halvings, const Use& use) {
    work += planning_work(expression);
    if (is_past_limit()) return false;
    expression.demand(area);
    schedule.build(expression, processor);
    if (schedule.scratch_pixels() <= max_scratch_pixels) {
      use(area);
      return true;
    }
    const bool vertical = area.height() >= area.width();
    const auto [begin, end] = along(area, vertical);
    const std::int32_t middle = begin + (end - begin) / 2;
    return halvings < kMostHalvings &&
           for_each_piece(expression, with_interval(area, vertical, {begin, middle}), halvings + 1, use) &&
           for_each_piece(expression, with_interval(area, vertical, {middle, end}), halvings + 1, use);
  }

  void add_job(const FilterJob& job) {
    if (is_past_limit()) return;
    Expression& expression = lower(job);
    const auto add = [&](const PixelRect& area) {
      if (area.empty()) return;
      if (processor == Processor::kGpu) return add_piece(job, expression, area);
      work += cpu.add({job, expression, schedule, quads, lattices}, area);
    };
    const std::size_t earlier_pieces = cpu.pieces.size();
    if (for_each_piece(expression, job.output_area, 0, add)) return;
    end_wave();
    cpu.pieces.resize(earlier_pieces);
    expression.output = Term::kTransparent;
    for_each_piece(expression, job.output_area, 0, add);
  }

  void add_piece(const FilterJob& job, const Expression& expression, const PixelRect& area) {
    if (wave_pixels + schedule.scratch_pixels() > max_scratch_pixels) end_wave();
    const StepWriter writer = {job, expression, schedule, wave_pixels, quads, lattices};
    wave_pixels += schedule.scratch_pixels();
    scratch_pixels = std::max(scratch_pixels, wave_pixels);

    for (const TermId id : schedule.stored()) {
      const Term& term = expression.terms[id];
      add_step(
          {schedule[id].level(), kernel_of(term), writer.write_stored(id), term.needed, writer.address(id)},
          samples_per_pixel(term, schedule[id].own_cost));
    }
    const std::uint32_t x = job.result.x + static_cast<std::uint32_t>(area.left - job.output_area.left);
    const std::uint32_t y = job.result.y + static_cast<std::uint32_t>(area.top - job.output_area.top);
    add_step({schedule[expression.output].ready_level, Kernel::kProgram, writer.write_output(area), area,
              x | y << 16U, job.result.layer},
             schedule[expression.output].cost);
  }

  /// Cuts it across where it is too much for one dispatch.
  void add_step(Step step, double samples) {
    const PixelRect whole = step.area;
    work += step_work(whole, samples);
    const double most_rows =
        std::clamp<double>(kMostDispatchWork / (samples * whole.width()), 1, whole.height());
    const auto rows = static_cast<std::int32_t>(most_rows);
    for (; step.area.top < whole.bottom && !is_past_limit(); step.area.top += rows) {
      step.area.bottom = std::min(step.area.top + rows, whole.bottom);
      step.work = samples * whole.width() * step.area.height();
      steps.push_back(step);
      step.destination +=
          static_cast<std::uint32_t>(step.layer == kToScratch ? rows * whole.width() : rows << 16);
    }
  }

  /// Turns the steps so far into dispatches, after which all scratch memory is free again.
  void end_wave() {
    std::ranges::sort(steps, {},
                      [](const Step& step) { return std::tie(step.level, step.kernel, step.parameters); });
    const Step* previous = nullptr;
    for (const Step& step : steps) {
      if (previous == nullptr || previous->level != step.level || previous->kernel != step.kernel ||
          dispatches.back().work + step.work > kMostDispatchWork) {
        dispatches.push_back({step.kernel});
        tables.push_back({quads.size(), 0});
        work += kQuadWork * kQuadsPerHeader;
      }
      quads.add_record(packed::StepEntry{.first_tile = dispatches.back().tiles,
                                         .parameters = step.parameters,
                                         .destination = step.destination,
                                         .layer = step.layer,
                                         .area = sides_of(step.area)});
      dispatches.back().tiles += step.tiles();
      dispatches.back().work += step.work;
      ++tables.back().step_count;
      previous = &step;
    }
    steps.clear();
    wave_pixels = 0;
  }

  struct StepTable {
    std::uint32_t start = 0;
    std::uint32_t step_count = 0;
  };

  Processor processor = Processor::kGpu;
  std::uint64_t max_scratch_pixels = 0;
  std::uint64_t max_work = std::numeric_limits<std::uint64_t>::max();
  double work = 0;  ///< But for that of `quads`.
  Lowering lowering;
  Schedule schedule;
  std::vector<Step> steps;        ///< Of the open wave: jobs that share the scratch memory and run together.
  std::uint64_t wave_pixels = 0;  ///< The scratch memory that they take.

  Quads quads;
  std::size_t body_size = 0;  ///< Of `quads` without the headers that bytes() appends.
  Lattices lattices;
  std::vector<Dispatch> dispatches;
  std::vector<StepTable> tables;        ///< For each dispatch.
  std::vector<std::size_t> batch_ends;  ///< In `dispatches`, or in the CPU's pieces.
  std::uint64_t scratch_pixels = 0;
  CpuPlanner cpu;
};

FilterPlan::FilterPlan(std::uint64_t max_scratch_bytes) : state_(std::make_unique<State>()) {
  state_->max_scratch_pixels = std::min(max_scratch_bytes, kMaxScratchBytes) / kBytesPerPixel;
}
FilterPlan::~FilterPlan() = default;
FilterPlan::FilterPlan(FilterPlan&& other) noexcept = default;
FilterPlan& FilterPlan::operator=(FilterPlan&& other) noexcept = default;

void FilterPlan::set_processor(Processor processor) {
  if (std::exchange(state_->processor, processor) != processor) clear();
}
Processor FilterPlan::processor() const { return state_->processor; }

void FilterPlan::add_source_windows(const FilterJob& job, const std::optional<Rect>& content,
                                    std::vector<SourceWindow>& windows) {
  Expression& expression = state_->lower(job, content);
  expression.demand(job.output_area);
  const std::size_t first = windows.size();
  for (const Term& term : expression.terms) {
    if (!term.is<op::Source>() || term.needed.empty()) continue;
    const std::span own = std::span(windows).subspan(first);
    if (const auto window = std::ranges::find(own, term.grid, &SourceWindow::grid); window != own.end()) {
      window->area = window->area.united(term.needed);
    } else {
      windows.push_back({term.grid, expression.grids[term.grid], term.needed});
    }
  }
}

PixelRect FilterPlan::result_area(const FilterJob& job, const Rect& content) {
  const Expression& expression = state_->lower(job, std::optional(content));
  return expression.terms[expression.output].bounds;
}

bool FilterPlan::fits(const FilterJob& job, const std::optional<Rect>& content) {
  if (job.filter == nullptr) return true;
  // The pictures that one primitive stores add up to a few times the region.
  const std::int32_t padding_px = state_->processor == Processor::kCpu ? kLineAlignment / 2 : 0;
  const PixelRect region = job.space.pixels(job.filter->region).inflated(2 + padding_px, 2);
  double pictures = 0;
  for (const fe::Primitive& primitive : job.filter->primitives)
    pictures += 8.0 + static_cast<double>(primitive.inputs.size());
  if (job.max_reach_px == 0 &&
      pictures * region.width() * region.height() <= static_cast<double>(state_->max_scratch_pixels)) {
    return true;
  }

  Expression& expression = state_->lower(job, content);
  return state_->for_each_piece(expression, job.output_area, 0, [](const PixelRect& /*area*/) {});
}

void FilterPlan::set_max_work(std::uint64_t samples) { state_->max_work = samples; }
void FilterPlan::add_work(double samples) { state_->work += samples; }
bool FilterPlan::is_past_limit() const { return state_->is_past_limit(); }

Status FilterPlan::check_work() const {
  if (is_past_limit()) {
    return fail(ErrorCode::kLimit,
                formatted("the picture's filters and patterns are past the limit of {} samples in "
                          "a frame (raise it with --max-filter-work)",
                          state_->max_work));
  }
  if (size_bytes() <= kMaxScratchBytes / 2) return {};
  return fail(ErrorCode::kLimit,
              formatted("the steps of a frame's filters are past the GPU's limit of {} MiB",
                        kMaxScratchBytes >> 21U));
}

void FilterPlan::clear() {
  state_->work = 0;
  state_->quads.data().clear();
  state_->body_size = 0;
  state_->lattices.clear();
  state_->dispatches.clear();
  state_->tables.clear();
  state_->cpu.pieces.clear();
  state_->cpu.steps.clear();
  state_->batch_ends.clear();
  state_->scratch_pixels = 0;
}

std::uint32_t FilterPlan::add_batch(std::span<const FilterJob> jobs) {
  State& state = *state_;
  state.quads.data().resize(state.body_size);
  for (const FilterJob& job : jobs) state.add_job(job);
  state.end_wave();
  state.body_size = state.quads.size();
  state.batch_ends.push_back(state.processor == Processor::kCpu ? state.cpu.pieces.size()
                                                                : state.dispatches.size());
  return static_cast<std::uint32_t>(state.batch_ends.size() - 1);
}

CpuBatch FilterPlan::cpu_batch(std::uint32_t batch) const {
  assert(state_->processor == Processor::kCpu && batch < state_->batch_ends.size());
  const std::size_t begin = batch == 0 ? 0 : state_->batch_ends[batch - 1];
  return {std::span(state_->cpu.pieces).subspan(begin, state_->batch_ends[batch] - begin), state_->cpu.steps,
          state_->quads.data()};
}

std::size_t FilterPlan::size_bytes() const {
  return padded(state_->body_size) * sizeof(Quad) + state_->dispatches.size() * kAlignment;
}

std::span<const std::byte> FilterPlan::bytes(std::uint64_t buffer_offset) {
  assert(buffer_offset % kAlignment == 0);
  State& state = *state_;
  std::vector<Quad>& quads = state.quads.data();
  quads.resize(size_bytes() / sizeof(Quad));
  const auto base = static_cast<std::uint32_t>(buffer_offset / sizeof(Quad));
  for (std::size_t i = 0; i < state.dispatches.size(); ++i) {
    const std::size_t header = padded(state.body_size) + i * kQuadsPerHeader;
    quads[header] = std::bit_cast<Quad>(packed::DispatchHeader{.base = base,
                                                               .table = state.tables[i].start,
                                                               .step_count = state.tables[i].step_count,
                                                               .tile_count = state.dispatches[i].tiles});
    state.dispatches[i].header_offset = buffer_offset + header * sizeof(Quad);
  }
  return std::as_bytes(std::span(quads));
}

std::span<const FilterPlan::Dispatch> FilterPlan::dispatches(std::uint32_t batch) const {
  assert(state_->processor == Processor::kGpu && batch < state_->batch_ends.size());
  const std::size_t begin = batch == 0 ? 0 : state_->batch_ends[batch - 1];
  return std::span(state_->dispatches).subspan(begin, state_->batch_ends[batch] - begin);
}

std::uint64_t FilterPlan::scratch_bytes() const { return state_->scratch_pixels * kBytesPerPixel; }

}  // namespace druse::filter
