#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace druse::gpu {

/// Sets environment variables for its own lifetime, which must not overlap another's.
///
/// setenv() can free the array that getenv() is reading on another thread. So this points `environ` at an
/// edited copy instead, which is never freed.
class EnvironmentOverride {
 public:
  explicit EnvironmentOverride(const std::map<std::string, std::string>& variables);
  /// What others have set or unset meanwhile stays, except for these variables.
  ~EnvironmentOverride();
  EnvironmentOverride(const EnvironmentOverride&) = delete;
  EnvironmentOverride& operator=(const EnvironmentOverride&) = delete;

 private:
  char** original_;
  char** installed_ = nullptr;
  std::vector<char*> entries_as_installed_;
  std::map<std::string, std::optional<std::string>> original_values_;
};

}  // namespace druse::gpu
