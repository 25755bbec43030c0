#pragma once

#include <string_view>

namespace druse {

/// The version of the library that is running, as "major.minor.patch".
std::string_view version();

}  // namespace druse
