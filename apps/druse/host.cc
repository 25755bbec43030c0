#include "host.h"

#include <cstdlib>
#include <filesystem>
#include <system_error>

namespace druse::cli {
namespace {

void offer(const char* variable, const std::filesystem::path& path) {
  std::error_code ignored;
  if (std::filesystem::exists(path, ignored)) setenv(variable, path.c_str(), /*overwrite=*/0);
}

}  // namespace

void adapt_to_host() {
  // Kubernetes mounts NVIDIA's driver here, where no loader looks. Without a display it also needs EGL.
  const std::filesystem::path nvidia = "/usr/local/nvidia/share";
  offer("VK_ADD_DRIVER_FILES", nvidia / "vulkan/icd.d/nvidia_icd.json");
  offer("__EGL_VENDOR_LIBRARY_FILENAMES", nvidia / "glvnd/egl_vendor.d/10_nvidia.json");
}

}  // namespace druse::cli
