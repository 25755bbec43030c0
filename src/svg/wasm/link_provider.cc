// The LinkProvider of WebAssembly, which has no files. Links come through LoadOptions::resolve_link.

#include "svg/links/link_provider.h"

namespace druse::svg {
namespace {

namespace fs = std::filesystem;

class EmptyLinkProvider final : public LinkProvider {
 public:
  std::optional<fs::path> resolve_folder(const fs::path& /*folder*/) override { return std::nullopt; }

  LinkTarget resolve_file(const fs::path& /*file*/) override { return {}; }

  Result<std::string> read(const fs::path& /*real_path*/, std::uint64_t /*max_bytes*/) override {
    return fail(ErrorCode::kIo, "there is no such file");
  }
};

}  // namespace

LinkProvider& host_link_provider() {
  static EmptyLinkProvider provider;
  return provider;
}

}  // namespace druse::svg
