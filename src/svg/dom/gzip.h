#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "druse/result.h"

namespace druse::svg {

inline bool is_gzip(std::string_view bytes) { return bytes.starts_with("\x1F\x8B"); }

/// Stops with ErrorCode::kLimit rather than produce more than `max_bytes`.
[[nodiscard]] Result<std::string> gunzip(std::string_view bytes, std::uint64_t max_bytes);

}  // namespace druse::svg
