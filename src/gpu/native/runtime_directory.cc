// Two parts of Mesa read XDG_RUNTIME_DIR while Vulkan lists its devices, and neither does later:
// - Lavapipe, if built without memfd_create() as conda-forge's is, opens an unlinked file there to hold its
//   memory, and follows a null pointer if it cannot.
// - The implicit layer VK_LAYER_MESA_device_select asks a Wayland compositor for its GPU, and libwayland
//   prints an error unless the variable is an absolute path that leaves room for a socket's name.
#include "druse/runtime_directory.h"

#include <unistd.h>

#include <cstdlib>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>

#include "gpu/native/environment_override.h"

namespace druse {
namespace {

constexpr const char* kRuntimeVariable = "XDG_RUNTIME_DIR";

std::string variable_or_empty(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

bool suits_wayland(std::string_view folder) {
  constexpr std::size_t kSocketPathBytes = 108;
  return folder.starts_with('/') && folder.size() + sizeof("/wayland-0") <= kSocketPathBytes;
}

/// Only trying tells: access() allows root everything, even in /proc.
bool can_create_file_in(const std::string& folder) {
  std::string path = folder + "/druse-XXXXXX";
  const int file = mkstemp(path.data());
  if (file < 0) return false;
  close(file);
  unlink(path.c_str());
  return true;
}

/// Empty if nowhere is writable. In a shared folder, another user could pose as the compositor.
std::string create_private_folder() {
  for (const std::string& parent :
       std::initializer_list<std::string>{variable_or_empty("TMPDIR"), "/tmp", "/var/tmp", "/dev/shm"}) {
    std::string path = parent + "/druse-XXXXXX";
    if (!parent.empty() && suits_wayland(path) && mkdtemp(path.data()) != nullptr) return path;
  }
  return {};
}

std::map<std::string, std::string> variables_for(const std::string& private_folder) {
  if (!private_folder.empty()) return {{kRuntimeVariable, private_folder}};
  // Real GPUs need no folder, so only lavapipe is hidden from the Vulkan loader.
  constexpr const char* kDisabledDrivers = "VK_LOADER_DRIVERS_DISABLE";
  const std::string disabled = variable_or_empty(kDisabledDrivers);
  return {{kRuntimeVariable, "/"}, {kDisabledDrivers, disabled.empty() ? "lvp_*" : disabled + ",lvp_*"}};
}

/// What all the process's scopes share.
struct RuntimeDirectoryState {
  std::mutex mutex;
  int scope_count = 0;
  std::string private_folder;
  std::optional<gpu::EnvironmentOverride> environment;
};

/// Never destroyed, since a thread may still be in a scope when the process exits.
RuntimeDirectoryState& runtime_directory_state() {
  static auto* const kState = new RuntimeDirectoryState;
  return *kState;
}

}  // namespace

ScopedRuntimeDirectory::ScopedRuntimeDirectory() {
  RuntimeDirectoryState& state = runtime_directory_state();
  const std::scoped_lock lock(state.mutex);
  if (!state.environment) {
    const std::string folder = variable_or_empty(kRuntimeVariable);
    if (!suits_wayland(folder) || !can_create_file_in(folder)) {
      state.private_folder = create_private_folder();
      state.environment.emplace(variables_for(state.private_folder));
    }
  }
  ++state.scope_count;
}

ScopedRuntimeDirectory::~ScopedRuntimeDirectory() {
  RuntimeDirectoryState& state = runtime_directory_state();
  const std::scoped_lock lock(state.mutex);
  if (--state.scope_count > 0 || !state.environment) return;
  state.environment.reset();
  if (!state.private_folder.empty()) rmdir(state.private_folder.c_str());
}

}  // namespace druse
