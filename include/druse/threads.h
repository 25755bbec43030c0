#pragma once

#include <cstddef>

namespace druse {

/// The most threads that one job may use, the caller's included: drawing on the CPU, loading, or encoding an
/// image. It is at least 1, and by default there is no limit. A renderer reads it when it is made.
std::size_t thread_limit();
void set_thread_limit(std::size_t threads);

/// How many threads can compute at the same time: the cores that this process may run on, within its
/// container's CPU quota and the limit above.
std::size_t usable_cores();

}  // namespace druse
