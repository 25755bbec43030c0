#pragma once

#include <string>
#include <vector>

#include "druse/document.h"
#include "druse/effects.h"

namespace druse::cli {

/// The effects that `druse fx` was asked for, as they were typed.
struct ChainFlags {
  std::string filter;
  std::vector<std::string> shader_files;
  std::vector<std::string> settings;
  bool shows_warnings = true;
};

/// Makes the graph's output `input`, through the filter list and then through each shader, and compiles it.
/// A shader's inputs are the stage before it, `input`, and the output of the frame before. An error of
/// ErrorCode::kInvalidArgument is wrong usage.
Status build_chain(effects::Graph& graph, effects::NodeId input, std::uint32_t width_px,
                   std::uint32_t height_px, const ChainFlags& flags, const LoadOptions& links);

}  // namespace druse::cli
