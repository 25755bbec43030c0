#pragma once

#include <string_view>

namespace druse::text {

/// The file of DejaVu Sans. Empty on a platform that does not carry it.
std::string_view last_resort_font();

}  // namespace druse::text
