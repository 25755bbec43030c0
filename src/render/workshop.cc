#include "render/workshop.h"

#include <algorithm>

namespace druse::render {

Workshop::Workshop(gpu::Context& device, const RendererOptions& chosen)
    : context(device),
      options(chosen),
      stages(device.shared<tile::Stages>()),
      slug_pipelines(chosen.backend == Backend::kSlug ? device.shared<slug::Pipelines>() : nullptr),
      filter_runner(device.shared<effects::FilterRunner>()) {
  renew_scratch(usual_scratch_cap());
}

void Workshop::renew_scratch(std::uint64_t cap_bytes) {
  scratch_cap_bytes = cap_bytes;
  scratch.emplace(context, options.reserved_scratch_bytes, cap_bytes);
}

std::uint64_t Workshop::usual_scratch_cap() const {
  return std::min(options.max_scratch_bytes, context.memory().limit_bytes() / 4);
}

}  // namespace druse::render
