#pragma once

#include "druse/profile/probe.h"
#include "interposer/replay/survey.h"
#include "interposer/replay/thinning.h"

namespace druse::interposer {

struct VariedPass {
  Commands commands;
  /// How many draws and dispatches the program would have recorded for it, as a share of its own.
  double recorded_share = 1;
};

/// A pass's commands with all of a trial's changes. Its bundles are built anew.
VariedPass vary(const FramePass& pass, const profile::Trial& trial, const Gpu& gpu,
                const IndirectDraws& indirect);

}  // namespace druse::interposer
