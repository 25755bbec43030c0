#pragma once

#include <cstdint>
#include <filesystem>
#include <limits>
#include <span>
#include <string>
#include <string_view>

#include "base/file_system.h"
#include "druse/result.h"

namespace druse {

/// FileSystem::read() on the host's files.
[[nodiscard]] inline Result<std::string> read_file(
    const std::filesystem::path& file, std::uint64_t max_bytes = std::numeric_limits<std::uint64_t>::max()) {
  return host_file_system().read(file, max_bytes);
}

/// FileSystem::write() on the host's files.
[[nodiscard]] inline Status write_file(const std::filesystem::path& file, std::string_view bytes) {
  return host_file_system().write(file, bytes);
}

inline std::span<const std::uint8_t> as_bytes(std::string_view text) {
  return {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()};
}

inline std::string_view as_text(std::span<const std::uint8_t> bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

}  // namespace druse
