#include "gpu/native/environment_override.h"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <forward_list>
#include <string_view>

namespace druse::gpu {
namespace {

struct EnvironmentCopy {
  std::forward_list<std::string> added;
  std::vector<char*> entries;
};

/// Nothing tells when other threads have finished with a copy, so each lasts as long as the process.
EnvironmentCopy& new_environment_copy() {
  static auto* const kCopies = new std::forward_list<EnvironmentCopy>;
  return kCopies->emplace_front();
}

}  // namespace

EnvironmentOverride::EnvironmentOverride(const std::map<std::string, std::string>& variables)
    : original_(environ) {
  EnvironmentCopy& copy = new_environment_copy();
  for (char** entry = original_; entry != nullptr && *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    if (!variables.contains(std::string(text.substr(0, text.find('='))))) copy.entries.push_back(*entry);
  }
  for (const auto& [name, value] : variables) {
    const char* original = std::getenv(name.c_str());
    original_values_[name] = original != nullptr ? std::optional<std::string>(original) : std::nullopt;
    copy.entries.push_back(copy.added.emplace_front(name).append("=").append(value).data());
  }
  copy.entries.push_back(nullptr);
  entries_as_installed_ = copy.entries;
  installed_ = copy.entries.data();
  __atomic_store_n(&environ, installed_, __ATOMIC_RELEASE);
}

EnvironmentOverride::~EnvironmentOverride() {
  if (environ == installed_ &&
      std::equal(entries_as_installed_.begin(), entries_as_installed_.end(), installed_)) {
    __atomic_store_n(&environ, original_, __ATOMIC_RELEASE);
    return;
  }
  // The environment was edited meanwhile, which may have freed the original array.
  for (const auto& [name, value] : original_values_) {
    if (value) {
      setenv(name.c_str(), value->c_str(), /*overwrite=*/1);
    } else {
      unsetenv(name.c_str());
    }
  }
}

}  // namespace druse::gpu
