#pragma once

#include <cstdint>

#include "base/format.h"
#include "druse/result.h"

namespace druse::render {

inline std::unexpected<Error> too_much_drawing(std::uint64_t max_work) {
  return fail(
      ErrorCode::kLimit,
      formatted("the picture's shapes, edges, dashes and layers are past the limit of {} pixels' worth of "
                "drawing in a frame (raise it with --max-drawing-work)",
                max_work));
}

}  // namespace druse::render
