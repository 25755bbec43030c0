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

/// One pipeline's draws, those of bundles too, with the state that they need but for the pipeline itself.
Commands draws_with(const Pipeline& pipeline, const Pass& pass);

}  // namespace druse::interposer
