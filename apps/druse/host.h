#pragma once

namespace druse::cli {

/// Tells the Vulkan loader about files outside their usual folders. What the user has set
/// in the environment stands. Call it before any thread starts.
void adapt_to_host();

}  // namespace druse::cli
