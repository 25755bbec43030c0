#pragma once

#include <string>

namespace druse {

/// What reports call the processor. Each platform defines this in a file of its own.
std::string processor_name();

}  // namespace druse
