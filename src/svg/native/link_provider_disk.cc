// The LinkProvider of native builds: links name files on the disk.

#include <system_error>
#include <utility>

#include "base/file.h"
#include "svg/links/link_provider.h"

namespace druse::svg {
namespace {

namespace fs = std::filesystem;

class DiskLinkProvider final : public LinkProvider {
 public:
  std::optional<fs::path> resolve_folder(const fs::path& folder) override {
    std::error_code error;
    fs::path real = fs::canonical(folder, error);
    if (error) return std::nullopt;
    return real;
  }

  LinkTarget resolve_file(const fs::path& file) override {
    std::error_code error;
    fs::path nearest = fs::weakly_canonical(file, error);
    // That follows no symbolic link after a part that is missing, as in "missing/../link", so resolve again.
    fs::path real = fs::canonical(nearest, error);
    if (error) return {std::move(nearest), false};
    const bool is_regular_file = fs::is_regular_file(real, error);
    return {std::move(real), is_regular_file};
  }

  Result<std::string> read(const fs::path& real_path, std::uint64_t max_bytes) override {
    return read_file(real_path, max_bytes);
  }
};

}  // namespace

LinkProvider& host_link_provider() {
  static DiskLinkProvider provider;
  return provider;
}

}  // namespace druse::svg
