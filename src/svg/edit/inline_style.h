#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace druse::svg {

/// The value of `property` that holds in a `style` attribute, with its `!important`.
std::optional<std::string> declared_value(std::string_view style, std::string_view property);
/// `style` with `value` in place of all its declarations of `property`. Nothing removes them.
/// The other declarations stay as they were written, and so do comments.
std::string with_declaration(std::string_view style, std::string_view property,
                             std::optional<std::string_view> value);
/// Whether `property: value` is one whole declaration, which cannot spill into those beside it.
bool is_one_declaration(std::string_view property, std::string_view value);

}  // namespace druse::svg
