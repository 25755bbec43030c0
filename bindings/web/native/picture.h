#pragma once

#include "binding.h"
#include "druse/deadline.h"
#include "druse/image.h"
#include "druse/renderer_options.h"

namespace druse::web {

/// `{width, height, pixels}`, in JavaScript's own memory.
val to_js(const Image& image);
Image image_from(const val& picture);

/// From the option `timeout`, which is seconds or undefined.
Deadline deadline_from(const val& options);
/// For the CPU, from the RenderLimits of src/limits.ts.
RendererOptions renderer_options_from(const val& limits);

}  // namespace druse::web
