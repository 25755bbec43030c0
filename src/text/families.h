// What the name of a font family says by itself.
#pragma once

#include <span>
#include <string_view>

namespace druse::text {

/// The basic generic family, such as "serif", that a CSS keyword stands for. Empty for any other name.
std::string_view generic_family(std::string_view name);
/// The families with the same metrics as this one, which browsers take for each other, the best first.
std::span<const std::string_view> same_metrics(std::string_view family);
/// "serif", "sans-serif" or "monospace" where a family's name tells, as "Noto Sans" does. Otherwise empty.
std::string_view design_of(std::string_view family);

}  // namespace druse::text
