#include "host.h"

#include <cstdlib>
#include <filesystem>
#include <string>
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

  // The bundle's Fontconfig would look for its settings in the environment that it was copied from.
  std::error_code ignored;
  const std::filesystem::path program = std::filesystem::read_symlink("/proc/self/exe", ignored);
  const std::filesystem::path settings = program.parent_path().parent_path() / "share/druse";
  if (!std::filesystem::exists(settings / "fonts.conf", ignored)) return;
  offer("FONTCONFIG_FILE", settings / "fonts.conf");
  // A relative <include> is looked for along this path, and not beside the file that holds it.
  const char* given = std::getenv("FONTCONFIG_PATH");
  const std::string host = given != nullptr && *given != '\0' ? given : "/etc/fonts";
  setenv("FONTCONFIG_PATH", (host + ":" + settings.string()).c_str(), /*overwrite=*/1);
}

}  // namespace druse::cli
