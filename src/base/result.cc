#include "druse/result.h"

#include <utility>

namespace druse {
namespace {

std::string located(const SourceLocation& location, const std::string& message) {
  std::string place = location.file;
  if (location.line != 0) {
    place += (place.empty() ? "line " : ":") + std::to_string(location.line);
    if (location.column != 0) place += ":" + std::to_string(location.column);
  }
  return place.empty() ? message : place + ": " + message;
}

}  // namespace

std::unexpected<Error> fail(ErrorCode code, std::string message, SourceLocation location) {
  return std::unexpected(Error{code, std::move(message), std::move(location)});
}

std::string to_string(const Error& error) { return located(error.location, error.message); }

std::string to_string(const Warning& warning) { return located(warning.location, warning.message); }

std::string_view to_string(ErrorCode code) {
  switch (code) {
    case ErrorCode::kInvalidArgument: return "invalid_argument";
    case ErrorCode::kIo: return "io";
    case ErrorCode::kParse: return "parse";
    case ErrorCode::kUnsupported: return "unsupported";
    case ErrorCode::kLimit: return "limit";
    case ErrorCode::kNoAdapter: return "no_adapter";
    case ErrorCode::kGpu: return "gpu";
    case ErrorCode::kOutOfMemory: return "out_of_memory";
    case ErrorCode::kDeviceLost: return "device_lost";
    case ErrorCode::kCancelled: return "cancelled";
  }
  std::unreachable();
}

}  // namespace druse
