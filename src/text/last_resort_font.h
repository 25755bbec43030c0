#pragma once

#include <string_view>

namespace druse::text {

/// The file of DejaVu Sans.
std::string_view last_resort_font();

}  // namespace druse::text
