#include "cpu/workspace.h"

#include <algorithm>
#include <utility>

namespace druse::cpu {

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

void Scratch::level_workers() {
  Worker& first = *workers.front();
  for (const auto& worker : workers)
    first.for_each_buffer(*worker, [](auto& own, auto& other) { own.match(other); });
  for (const auto& worker : workers)
    first.for_each_buffer(*worker, [](auto& own, auto& other) { other.match(own); });
}

std::uint64_t Scratch::bytes() {
  std::uint64_t total = arena.bytes() + surfaces.bytes() + hits.bytes() + strays.bytes() +
                        placements.bytes() + batches.bytes() + bands.bytes() + canvas.size();
  for (const auto& worker : workers)
    worker->for_each_buffer(*worker, [&](auto& buffer, auto&) { total += buffer.bytes(); });
  return total;
}

Workspace::Workspace(const RendererOptions& given)
    : options(given), pool(given.threads), filters(pool, memory.budget()) {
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
