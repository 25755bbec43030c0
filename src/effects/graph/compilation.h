#pragma once

// Turns a graph's edits into a program beside its frames, and swaps that in between two of them.

#include "effects/graph/state.h"

namespace druse::effects::graph {

/// Whether there are edits that are neither running nor rejected.
inline bool is_compiling(const State& state) { return state.edited || state.compilation.has_value(); }
/// Moves compilation on without waiting. It fails once for each program that is rejected.
[[nodiscard]] Status advance_compilation(State& state);
/// Compiles until no edit is left, or with `may_wait` false as far as it can now. A graph in which nothing
/// runs is tried again even without edits, so that it fails again. It returns the first error.
[[nodiscard]] Status compile_edits(State& state, bool may_wait);

}  // namespace druse::effects::graph
