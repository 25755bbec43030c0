#pragma once

#include <string>

#include "effects/graph_rig.h"
#include "effects/webgpu/filter_rig.h"

namespace druse::effects {

inline Graph new_graph(const GraphOptions& options = {}) {
  return must(Graph::create(shared_device(), kSide, kSide, options));
}

/// A fragment shader that returns `color`, in which `uv` and `position` can be used.
inline ShaderCode fragment(const std::string& color, const std::string& declarations = "") {
  return {"test.wgsl", declarations +
                           "@fragment fn main(@builtin(position) position: vec4f, @location(0) uv: vec2f)"
                           " -> @location(0) vec4f {\n  return " +
                           color + ";\n}\n"};
}

inline std::string sample(int input) {
  return "textureSample(input" + std::to_string(input) + ", clamp_sampler, uv)";
}

}  // namespace druse::effects
