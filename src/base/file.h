#pragma once

#include <cstdint>
#include <filesystem>
#include <limits>
#include <span>
#include <string>
#include <string_view>

#include "druse/result.h"

namespace druse {

/// The whole of a file. One longer than `max_bytes` is refused.
Result<std::string> read_file(const std::filesystem::path& file,
                              std::uint64_t max_bytes = std::numeric_limits<std::uint64_t>::max());

/// Writes under a temporary name and renames, so a failure leaves an existing file whole.
/// A symbolic link is written through, and a device or pipe is written in place.
Status write_file(const std::filesystem::path& file, std::string_view bytes);

inline std::span<const std::uint8_t> as_bytes(std::string_view text) {
  return {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()};
}

inline std::string_view as_text(std::span<const std::uint8_t> bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

}  // namespace druse
