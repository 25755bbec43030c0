#pragma once

#include <filesystem>
#include <string_view>

namespace druse::image {

/// Whether the file's extension, in any case, is in a list that has each between spaces.
bool has_extension_in(const std::filesystem::path& file, std::string_view list);
/// Whether programs take a file of this name for some format, so that nothing else may be written to it.
bool names_a_format(const std::filesystem::path& file);

}  // namespace druse::image
