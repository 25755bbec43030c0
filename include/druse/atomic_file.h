#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string_view>

#include "druse/result.h"

namespace druse {

class OutputFile;

/// A file that is written whole or not at all, as every file of Druse's is. The bytes go to a temporary file
/// beside it, and destroying this before commit() leaves an earlier file of its name as it was.
///
/// - A read-only file is refused, even to root.
/// - A file that is replaced keeps its owner, group, mode, extended attributes and hard links. Where a rename
///   would lose one of those, commit() copies the finished bytes over the old ones instead.
/// - A symbolic link is written through. A device or a pipe is written directly.
class AtomicFile {
 public:
  [[nodiscard]] static Result<AtomicFile> create(const std::filesystem::path& file);
  AtomicFile(AtomicFile&&) noexcept;
  AtomicFile& operator=(AtomicFile&&) noexcept;
  ~AtomicFile();

  /// After an error or commit(), these fail with ErrorCode::kInvalidArgument.
  [[nodiscard]] Status write(std::string_view bytes);
  [[nodiscard]] Status write(std::span<const std::uint8_t> bytes);
  [[nodiscard]] Status commit();

  /// For another program to open and fill, in place of write(). It exists already.
  const std::filesystem::path& staging_path() const { return staging_path_; }

 private:
  explicit AtomicFile(std::unique_ptr<OutputFile> output);

  std::unique_ptr<OutputFile> output_;
  std::filesystem::path staging_path_;
};

}  // namespace druse
