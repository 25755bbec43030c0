#pragma once

#include <filesystem>
#include <memory>

#include "druse/result.h"

namespace druse {

/// The files that a job depends on, so that it never writes over one. Give it to each load, as
/// LoadOptions::input_files, and ask it before each save. Threads may share one.
class InputFiles {
 public:
  InputFiles();
  ~InputFiles();
  InputFiles(const InputFiles&) = delete;
  InputFiles& operator=(const InputFiles&) = delete;

  /// It need not exist.
  void add(const std::filesystem::path& file);
  /// Fails if writing to `output` would change one of them, by any name, hard link or symbolic link.
  [[nodiscard]] Status check_output(const std::filesystem::path& output) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace druse
