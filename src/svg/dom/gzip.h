#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "druse/result.h"

namespace druse::svg {

inline bool is_gzip(std::string_view bytes) { return bytes.starts_with("\x1F\x8B"); }

/// Joins the members of a file that has several: https://www.rfc-editor.org/rfc/rfc1952#section-2.2
/// Stops with ErrorCode::kLimit rather than produce more than `max_bytes`.
[[nodiscard]] Result<std::string> gunzip(std::string_view bytes, std::uint64_t max_bytes);
std::string gzip_compress(std::string_view text);

}  // namespace druse::svg
