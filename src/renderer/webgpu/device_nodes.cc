#include <glob.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <span>

#include "druse/backend.h"

namespace druse {

bool may_have_gpu() {
  // Mesa's and AMD's drivers, NVIDIA's, WSL's, Arm's and Qualcomm's.
  constexpr std::array kNodes = {"/dev/dri/renderD*", "/dev/nvidiactl", "/dev/dxg", "/dev/mali*",
                                 "/dev/kgsl-3d*"};
  return std::ranges::any_of(kNodes, [](const char* pattern) {
    glob_t nodes = {};
    const bool can_open =
        glob(pattern, GLOB_NOSORT, nullptr, &nodes) == 0 &&
        std::ranges::any_of(std::span(nodes.gl_pathv, nodes.gl_pathc),
                            [](const char* node) { return access(node, R_OK | W_OK) == 0; });
    globfree(&nodes);
    return can_open;
  });
}

}  // namespace druse
