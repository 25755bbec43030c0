#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>

#include "druse/image.h"

namespace druse::cli {

/// Both take kStandardStream too.
Result<PngWriter> start_png(const std::string& output, std::uint32_t width_px, std::uint32_t height_px);
Status write_png(const Image& image, const std::string& output);

/// The input's name without its folder and extension, which output files are named after.
std::string stem_of(const std::string& file);
/// Fails if the outputs of two inputs would get the same name.
Status require_distinct_stems(std::span<const std::string> files);
Status create_folder(const std::filesystem::path& folder);

}  // namespace druse::cli
