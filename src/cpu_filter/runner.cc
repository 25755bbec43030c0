#include "cpu_filter/runner.h"

#include <algorithm>
#include <atomic>
#include <bit>
#include <cassert>
#include <utility>
#include <vector>

#include "base/try.h"
#include "cpu_filter/kernels.h"

namespace druse::cpu_filter {
namespace {

using filter::CpuPiece;
using filter::CpuStep;

constexpr std::array<void (*)(const Band&), filter::kKernelCount> kKernels = {
    run_program,          run_blur,     run_morphology, run_convolve_matrix,
    run_displacement_map, run_lighting, run_tile,       run_turbulence};

/// Each thread has room for pieces up to this size. All threads work on a larger one together.
constexpr std::uint64_t kMostOwnFloats = 1U << 19U;
/// In samples: about as much as it costs to wake the threads.
constexpr double kLeastSharedWork = 1 << 18;
constexpr double kBandWork = 1 << 18;
/// The deadline is checked between bands.
constexpr double kMostBandWork = 1 << 24;
/// A blur takes this many rows at once.
constexpr std::int32_t kBandAlignment = 16;
constexpr std::size_t kAlignmentBytes = filter::kLineAlignment * sizeof(float);

std::int32_t band_rows(const CpuStep& step) {
  const double row_work = static_cast<double>(step.samples_per_pixel) * step.area.width();
  if (step.kernel != filter::Kernel::kBlur && row_work * kBandAlignment > kMostBandWork) return 1;
  return (static_cast<std::int32_t>(kBandWork / row_work) / kBandAlignment + 1) * kBandAlignment;
}

/// One batch as it runs.
struct Run {
  filter::CpuBatch batch;
  std::span<const Surface> sources;
  std::span<const Surface> results;
  const Deadline& deadline;
  float* workspaces = nullptr;
  std::atomic<bool> is_late = false;

  bool goes_on() {
    if (is_late.load(std::memory_order_relaxed)) return false;
    if (deadline.check()) return true;
    is_late.store(true, std::memory_order_relaxed);
    return false;
  }

  /// Calls `for_each(count, fill)` for each step in turn, which is to call `fill(band, thread)`.
  template <typename ForEach>
  void run_piece(const CpuPiece& piece, float* scratch, const ForEach& for_each) {
    assert(piece.result.layer < results.size());
    Surface result = results[piece.result.layer];
    const std::span steps = batch.steps.subspan(piece.first_step, piece.step_count);
    assert(piece.result.x + steps.back().area.width() <= result.pixels.width_px);
    assert(piece.result.y + steps.back().area.height() <= result.pixels.height_px);
    result.pixels.data = result.at(piece.result.x, piece.result.y);

    for (const CpuStep& step : steps) {
      const std::int32_t rows = band_rows(step);
      const auto count = static_cast<std::size_t>((step.area.height() + rows - 1) / rows);
      for_each(count, [&](std::size_t index, std::size_t thread) {
        if (!goes_on()) return;
        const std::int32_t top = step.area.top + static_cast<std::int32_t>(index) * rows;
        kKernels[std::to_underlying(step.kernel)](
            {batch.quads.data(), &step, top, std::min(top + rows, step.area.bottom), scratch,
             workspaces + thread * kWorkspaceFloats, sources, &step == &steps.back() ? &result : nullptr});
      });
    }
  }
};

}  // namespace

struct Runner::State {
  Result<float*> reserve(std::uint64_t floats) {
    const std::uint64_t needed = floats * sizeof(float) + kAlignmentBytes;
    if (needed > bytes) {
      trim();
      // With room to spare, so that a zoom does not allocate in every frame.
      const std::uint64_t unit = std::bit_floor(needed) / 4;
      const std::uint64_t roomy = (needed / unit + 1) * unit;
      const std::uint64_t wanted = memory.used_bytes() + roomy <= memory.limit_bytes() ? roomy : needed;
      auto charged = memory.charge("filter scratch", wanted);
      DRUSE_TRY(charged);
      buffer = allocate_pixels(wanted);
      if (!buffer) {
        memory.count_failure();
        return fail(ErrorCode::kOutOfMemory, "there is no memory left for the pictures within a filter");
      }
      charge = std::move(*charged);
      bytes = wanted;
    }
    void* start = buffer.get();
    std::size_t room = bytes;
    return static_cast<float*>(std::align(kAlignmentBytes, floats * sizeof(float), start, room));
  }

  void trim() {
    buffer = nullptr;
    charge = nullptr;
    bytes = 0;
  }

  ThreadPool& pool;
  MemoryBudget& memory;
  PixelBuffer buffer = nullptr;
  Charge charge = nullptr;
  std::uint64_t bytes = 0;
  std::vector<Surface> surfaces = {};
};

Runner::Runner(ThreadPool& pool, MemoryBudget& memory) : state_(std::make_unique<State>(pool, memory)) {}
Runner::~Runner() = default;

Status Runner::run(filter::FilterPlan& plan, std::uint32_t batch, std::span<const Pixels> sources,
                   std::span<const Pixels> results, const Deadline& deadline) {
  std::vector<Surface>& surfaces = state_->surfaces;
  surfaces.clear();
  for (const Pixels& pixels : sources) surfaces.push_back({pixels});
  for (const Pixels& pixels : results) surfaces.push_back({pixels});
  return run_surfaces(plan, batch, std::span(surfaces).first(sources.size()),
                      std::span(surfaces).subspan(sources.size()), deadline);
}

Status Runner::run_surfaces(const filter::FilterPlan& plan, std::uint32_t batch,
                            std::span<const Surface> sources, std::span<const Surface> results,
                            const Deadline& deadline) {
  if (plan.processor() != filter::Processor::kCpu)
    return fail(ErrorCode::kInvalidArgument,
                "the filters were planned for a GPU (see FilterPlan::set_processor)");
  Run run = {plan.cpu_batch(batch), sources, results, deadline};
  const std::span<const CpuPiece> pieces = run.batch.pieces;
  if (pieces.empty()) return {};
  double work = 0;
  for (const CpuPiece& piece : pieces) work += piece.work;
  ThreadPool& pool = state_->pool;
  const std::size_t threads = work < kLeastSharedWork ? 1 : pool.size();

  // Most pieces are one thread's from start to end. The threads share each step of the others.
  const auto is_shared = [&](const CpuPiece& piece) {
    return threads > 1 && (piece.scratch_floats > kMostOwnFloats ||
                           piece.work > std::max(work / static_cast<double>(threads), 8 * kBandWork));
  };
  std::array<std::uint64_t, 2> largest = {};
  for (const CpuPiece& piece : pieces) {
    std::uint64_t& floats = largest[is_shared(piece) ? 1 : 0];
    floats = std::max(floats, piece.scratch_floats);
  }
  const auto memory =
      state_->reserve(threads * kWorkspaceFloats + std::max(threads * largest[0], largest[1]));
  DRUSE_TRY(memory);
  run.workspaces = *memory;
  float* const scratch = *memory + threads * kWorkspaceFloats;

  const auto run_own = [&](std::size_t index, std::size_t thread) {
    if (is_shared(pieces[index])) return;
    run.run_piece(pieces[index], scratch + thread * largest[0],
                  [thread](std::size_t count, const auto& fill) {
                    for (std::size_t band = 0; band < count; ++band) fill(band, thread);
                  });
  };
  if (threads == 1) {
    for (std::size_t index = 0; index < pieces.size(); ++index) run_own(index, 0);
  } else {
    pool.for_each(pieces.size(), run_own);
  }
  for (const CpuPiece& piece : pieces) {
    if (is_shared(piece))
      run.run_piece(piece, scratch,
                    [&pool](std::size_t count, const auto& fill) { pool.for_each(count, fill); });
  }
  return run.is_late ? deadline.check() : Status();
}

void Runner::trim() { state_->trim(); }
std::uint64_t Runner::scratch_bytes() const { return state_->bytes; }

}  // namespace druse::cpu_filter
