#include "tile/survey.h"

#include <cstring>
#include <utility>

#include "base/try.h"
#include "gpu/encoder.h"
#include "gpu/readback.h"
#include "tile/stages/survey.wgsl.h"
#include "tile/survey.layout.h"

namespace druse::tile {

static_assert(TileLoad::kSidePx == kTileSize);

Result<std::vector<TileLoad>> survey(gpu::Context& context, const Scratch& scratch, std::uint32_t tiles) {
  const auto pipeline = context.create_compute_pipeline("survey", wgsl::kSurvey.text);
  DRUSE_TRY(pipeline);

  const auto from_scratch = [&](Resource resource) {
    return gpu::Binding(std::to_underlying(resource), scratch.buffer(resource));
  };
  const gpu::Buffer counts = context.create_buffer("tile loads", tiles * sizeof(TileLoad),
                                                   WGPUBufferUsage_Storage | WGPUBufferUsage_CopySrc);
  const gpu::BindGroup input =
      context.create_bind_group("survey", context.layout_of(*pipeline),
                                {from_scratch(Resource::kTiles), from_scratch(Resource::kCommands)});
  const gpu::BindGroup output = context.create_bind_group("survey", context.layout_of(*pipeline, 1),
                                                          {{wgsl::SurveyBindings::kLoads, counts}});
  gpu::Encoder encoder(context);
  {
    gpu::ComputePass pass = encoder.begin_compute_pass("survey");
    pass.set_pipeline(*pipeline);
    pass.set_bind_group(0, input);
    pass.set_bind_group(1, output);
    pass.dispatch(wgsl::kSurvey.workgroups_for(tiles));
  }
  DRUSE_TRY(context.submit(encoder));

  const auto bytes = gpu::read_buffer(context, counts, 0, counts.size());
  DRUSE_TRY(bytes);
  std::vector<TileLoad> loads(tiles);
  std::memcpy(static_cast<void*>(loads.data()), bytes->data(), bytes->size());
  return loads;
}

}  // namespace druse::tile
