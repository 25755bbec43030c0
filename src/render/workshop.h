#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>

#include "druse/renderer.h"
#include "effects/filter_runner.h"
#include "render/slug/pipelines.h"
#include "render/tile/scratch.h"
#include "render/tile/stages.h"

namespace druse::render {

/// What all the views of one renderer use in turn.
struct Workshop {
  Workshop(gpu::Context& device, const RendererOptions& chosen);

  /// Frees the working memory, and gives it this cap from now on. Views must be unbound.
  void renew_scratch(std::uint64_t cap_bytes);
  /// What the options and the device's limit allow it.
  std::uint64_t usual_scratch_cap() const;

  /// Names what the CPU does from now on, for the profiler.
  void begin_span(std::string_view label) const {
    if (timers) timers->begin_cpu_span(label);
  }

  gpu::Context& context;
  RendererOptions options;
  std::shared_ptr<tile::Stages> stages;
  std::shared_ptr<slug::Pipelines> slug_pipelines;  ///< Set for that back end.
  std::shared_ptr<effects::FilterRunner> filter_runner;
  std::uint64_t scratch_cap_bytes = 0;
  std::optional<tile::Scratch> scratch;         ///< Never empty.
  std::unique_ptr<profile::PassTimers> timers;  ///< Set while profiling.
};

}  // namespace druse::render
