#include "base/processor.h"

namespace druse {

std::string processor_name() { return "CPU"; }

}  // namespace druse
