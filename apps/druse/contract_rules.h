#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "workload_run.h"

namespace druse::cli {

/// What a workload did on one document.
struct Evidence {
  WorkloadKind kind = WorkloadKind::kIdle;
  std::size_t edited_shapes = 0;
  /// Their cached pixels move with the view, which loosens the rules for bytes written and for pictures.
  bool has_filters_or_patterns = false;
  FrameCost worst;
  PicturePair pictures;
  bool on_cpu = false;  ///< Then no frame has any work for a GPU, and its damage shows that it drew.
};

/// A phrase for each rule of the frame contract that was broken.
std::vector<std::string> broken_rules(const Evidence& evidence);

}  // namespace druse::cli
