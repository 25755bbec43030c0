#pragma once

#include <string>
#include <string_view>

#include "druse/result.h"

namespace druse::shader_source {

class Module;

/// Rewrites a shader so that it gets two guarantees of WGSL's that wgpu-native 27 does not give. Each line
/// keeps its number, and a shader that needs neither is returned as it is. An error has a line, and no file.
[[nodiscard]] Result<std::string> with_wgsl_guarantees(std::string_view text);

/// Workgroup memory starts at zero (https://www.w3.org/TR/WGSL/#var-decls).
[[nodiscard]] Status zero_workgroup_memory(Module& module);
/// `&&` and `||` evaluate their right side only if it matters (https://www.w3.org/TR/WGSL/#logical-expr).
[[nodiscard]] Status short_circuit(Module& module);

}  // namespace druse::shader_source
