#pragma once

#include "druse/profile/probe.h"
#include "interposer/history.h"

namespace druse::interposer {

/// A pass of the frame, with the indices that the survey gives to it and to its pipelines.
struct FramePass {
  struct Element {
    const Pipeline* pipeline = nullptr;
    std::uint32_t draws = 0;
    std::uint32_t index = 0;
  };

  const Pass* pass = nullptr;
  std::vector<Element> elements = {};  ///< Empty if it only clears. It then has no index.
  std::uint32_t index = 0;
  std::string name = {};
};

/// All of them, in order.
std::vector<FramePass> list_passes(const Frame& frame);
/// The last colour target that is drawn to, or null.
const View* final_target(const std::vector<FramePass>& passes);
/// All but what depends on the device.
profile::Survey survey_frame(const Frame& frame, const std::vector<FramePass>& passes);

}  // namespace druse::interposer
