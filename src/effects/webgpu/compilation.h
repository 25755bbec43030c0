#pragma once

// Turns a graph's edits into a program beside its frames, and swaps that in between two of them.

#include "effects/webgpu/device_state.h"

namespace druse::effects::graph {

/// Moves compilation on without waiting. It fails once for each program that is rejected.
[[nodiscard]] Status advance_compilation(DeviceState& state);
/// Compiles until no edit is left, or with `may_wait` false as far as it can now. A graph in which nothing
/// runs is tried again even without edits, so that it fails again. It returns the first error.
[[nodiscard]] Status compile_edits(DeviceState& state, bool may_wait);

}  // namespace druse::effects::graph
