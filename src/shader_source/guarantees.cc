#include "shader_source/guarantees.h"

#include "base/try.h"
#include "shader_source/module.h"

namespace druse::shader_source {

Result<std::string> with_wgsl_guarantees(std::string_view text) {
  Module module(text);
  DRUSE_TRY(short_circuit(module));
  DRUSE_TRY(zero_workgroup_memory(module));
  return module.edited_text();
}

}  // namespace druse::shader_source
