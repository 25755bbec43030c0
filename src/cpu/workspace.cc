#include "cpu/workspace.h"

#include <algorithm>
#include <utility>

namespace druse::cpu {
namespace {

/// Each thread has working memory of its own, above all for filters, so a tight limit allows only a few.
std::size_t affordable_threads(const RendererOptions& options) {
  constexpr std::uint64_t kLeastBytesPerThread = 8U << 20U;
  return std::clamp<std::uint64_t>(options.max_memory_bytes / kLeastBytesPerThread, 1,
                                   options.threads != 0 ? options.threads : usable_cores());
}

}  // namespace

Scratch::Scratch(Memory& memory, std::size_t threads, std::size_t reserved_bytes)
    : arena(memory, threads, reserved_bytes),
      surfaces(memory),
      hits(memory),
      strays(memory),
      placements(memory),
      batches(memory),
      bands(memory),
      pages(memory) {
  // Room ahead, so that moving the view seldom allocates. What stays untouched costs nothing.
  const std::size_t share = reserved_bytes / threads;
  while (workers.size() < threads) {
    Worker& worker = *workers.emplace_back(std::make_unique<Worker>(memory));
    worker.for_each_buffer(worker,
                           [&](auto& buffer, auto&) { buffer.reserve(share / 32 / sizeof(buffer[0])); });
    worker.rasterizer.coverage.reserve(share / 4 / sizeof(TileCoverage));
  }
  batches.reserve(64 * threads);
  bands.reserve(1024);
}

void Scratch::level_workers(std::uint64_t most_bytes) {
  Worker& first = *workers.front();
  const auto match = [&](auto& smaller, const auto& larger) {
    if (larger.bytes() <= most_bytes / workers.size()) smaller.match(larger);
  };
  for (const auto& worker : workers)
    first.for_each_buffer(*worker, [&](auto& own, auto& other) { match(own, other); });
  for (const auto& worker : workers)
    first.for_each_buffer(*worker, [&](auto& own, auto& other) { match(other, own); });
}

std::uint64_t Scratch::bytes() {
  std::uint64_t total = arena.bytes() + surfaces.bytes() + hits.bytes() + strays.bytes() +
                        placements.bytes() + batches.bytes() + bands.bytes() + canvas.size();
  for (const auto& worker : workers)
    worker->for_each_buffer(*worker, [&](auto& buffer, auto&) { total += buffer.bytes(); });
  return total;
}

Workspace::Workspace(const RendererOptions& given)
    : options(given), pool(affordable_threads(given)), filters(pool, memory.budget()) {
  memory.budget().set_limit(options.max_memory_bytes);
}

std::size_t Workspace::reserved_bytes() {
  return static_cast<std::size_t>(std::min({options.reserved_scratch_bytes / 4, options.max_scratch_bytes / 4,
                                            memory.budget().limit_bytes() / 32}));
}

Scratch& Workspace::scratch() {
  if (!held_scratch) held_scratch = std::make_unique<Scratch>(memory, pool.size(), reserved_bytes());
  return *held_scratch;
}

void Workspace::end_stage(Stage stage) {
  const auto now = std::chrono::steady_clock::now();
  stage_times_ms[std::to_underlying(stage)] +=
      std::chrono::duration<double, std::milli>(now - std::exchange(stage_start, now)).count();
}

}  // namespace druse::cpu
