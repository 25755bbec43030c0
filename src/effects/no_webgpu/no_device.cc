#include "druse/effects.h"

namespace druse::effects {

// A program links as it does to any other build. No Device can exist in this one.
Result<Graph> Graph::create(const Device& /*device*/, std::uint32_t /*width_px*/, std::uint32_t /*height_px*/,
                            const GraphOptions& /*options*/) {
  return fail(ErrorCode::kNoAdapter, "this build of Druse has no WebGPU, and runs effects only on the CPU");
}

}  // namespace druse::effects
