#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>

namespace druse {

/// The cores' worth of time that Linux's control groups (v1 or v2) grant this process, rounded up. Nothing if
/// there is no quota. /proc and /sys are looked for under `root`.
std::optional<std::size_t> cpu_quota_cores(const std::filesystem::path& root = "/");

}  // namespace druse
