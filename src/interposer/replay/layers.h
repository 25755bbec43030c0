#pragma once

#include "interposer/replay/survey.h"
#include "interposer/replay/thinning.h"

namespace druse::interposer {

/// Fills Survey::Element::layers_per_pixel for the elements with the most items. Each is drawn alone, by a
/// copy of its pipeline that only increments a stencil, which saturates at 255.
void count_layers(profile::Survey& survey, const std::vector<FramePass>& passes, Gpu& gpu,
                  const IndirectDraws& indirect);

}  // namespace druse::interposer
