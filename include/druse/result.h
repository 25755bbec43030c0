#pragma once

#include <cstdint>
#include <expected>
#include <string>
#include <string_view>

namespace druse {

/// A place in an input. Lines and columns count from 1; 0 means unknown.
struct SourceLocation {
  std::string file;
  std::uint32_t line = 0;
  std::uint32_t column = 0;
};

enum class ErrorCode : std::uint8_t {
  kInvalidArgument,  ///< The caller passed a value that makes no sense, or a stale handle.
  kIo,               ///< A file could not be read or written.
  kParse,            ///< An input is malformed.
  kUnsupported,      ///< An input is valid, but asks for something that Druse does not do.
  kLimit,            ///< An input is past a limit, which the message names.
  kNoAdapter,        ///< No usable GPU or software driver was found.
  kGpu,              ///< WebGPU reported an error.
  kOutOfMemory,      ///< There is no room on the GPU, or for a picture. The device is still usable.
  kDeviceLost,       ///< The device is gone. Scenes and documents draw again on a new one.
  kCancelled,        ///< Deadline::cancel() was called.
};

/// Why a call failed.
struct Error {
  ErrorCode code = ErrorCode::kInvalidArgument;
  std::string message;
  SourceLocation location = {};
};

/// Something that did not stop a call, but that its user should hear of.
struct Warning {
  std::string message;
  SourceLocation location = {};
  bool not_drawn = false;  ///< Content is missing from the picture.
};

/// Calls that can fail return one of these, and are [[nodiscard]]. Only std::bad_alloc is ever thrown.
template <typename T>
using Result = std::expected<T, Error>;
using Status = Result<void>;

/// The failed value of any Result: `return fail(ErrorCode::kIo, "disk full");`
std::unexpected<Error> fail(ErrorCode code, std::string message, SourceLocation location = {});

/// "file:line:column: message", without the parts that are unknown.
std::string to_string(const Error& error);
std::string to_string(const Warning& warning);
/// A stable name for programs, such as "parse".
std::string_view to_string(ErrorCode code);

}  // namespace druse
