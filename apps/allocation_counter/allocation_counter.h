#pragma once

#include <cstdint>

namespace druse {

/// How often this thread has called `operator new`. A program that calls this gets the replacement
/// operator that counts; the library itself never replaces it.
///
/// The count is by thread so that a software driver's workers, which allocate as they compile and run
/// shaders, are left out. wgpu allocates with malloc, and is left out too.
std::uint64_t heap_allocations();

}  // namespace druse
