#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "druse/result.h"

namespace druse {

/// A file that is being written, with the guarantees that druse/atomic_file.h lists.
class OutputFile {
 public:
  virtual ~OutputFile() = default;

  /// Call neither after an error, nor after commit().
  [[nodiscard]] virtual Status write(std::string_view bytes) = 0;
  [[nodiscard]] virtual Status commit() = 0;
  /// Where the bytes lie until commit(). Empty on a platform where no other program can reach them.
  virtual std::filesystem::path staging_path() const { return {}; }
};

/// The contents of a file, which may be read in only as they are touched.
struct MappedFile {
  std::string_view bytes;
  std::shared_ptr<const void> owner;  ///< Keeps `bytes` alive.
};

/// The files that the user names: documents, fonts and outputs. Those that a document names go through
/// svg::LinkProvider instead. Any thread may call.
class FileSystem {
 public:
  /// The whole of a file. One longer than `max_bytes` is refused with ErrorCode::kLimit.
  [[nodiscard]] virtual Result<std::string> read(const std::filesystem::path& file,
                                                 std::uint64_t max_bytes) = 0;
  /// For a large file of which little is used, such as a font.
  [[nodiscard]] virtual Result<MappedFile> map(const std::filesystem::path& file) = 0;
  /// Appends all that lies under a folder, at any depth, through links and in any order. After an error,
  /// whose message is the bare cause, `entries` keeps what was found until then.
  [[nodiscard]] virtual Status list(const std::filesystem::path& folder,
                                    std::vector<std::filesystem::path>& entries) = 0;
  [[nodiscard]] virtual Result<std::unique_ptr<OutputFile>> create(const std::filesystem::path& file) = 0;

  /// Creates, writes and commits.
  [[nodiscard]] Status write(const std::filesystem::path& file, std::string_view bytes);

 protected:
  ~FileSystem() = default;
};

/// Each platform defines this in a file of its own, as file_system_posix.cc does. It lasts as long as the
/// program.
FileSystem& host_file_system();

}  // namespace druse
