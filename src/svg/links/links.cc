#include "svg/links/links.h"

#include <algorithm>
#include <system_error>
#include <utility>

#include "base/file.h"
#include "svg/links/url.h"

namespace druse::svg {
namespace {

namespace fs = std::filesystem;

bool is_under(const fs::path& file, const fs::path& folder) {
  return std::ranges::mismatch(folder, file).in1 == folder.end();
}

Result<fs::path> local_path(std::string_view url) {
  const std::string scheme = url_scheme(url);
  if (scheme == "file") {
    url.remove_prefix(scheme.size() + 1);
    if (url.starts_with("///")) url.remove_prefix(2);
    if (url.starts_with("//localhost/")) url.remove_prefix(11);
  }
  if ((!scheme.empty() && scheme != "file") || url.starts_with("//") || url.starts_with("\\\\")) {
    return fail(ErrorCode::kUnsupported, "links never use the network (save the file beside the document)");
  }
  std::string path = percent_decoded(url.substr(0, url.find_first_of("?#")));
  if (path.empty() || path.contains('\0')) return fail(ErrorCode::kIo, "it names no file");
  std::ranges::replace(path, '\\', '/');
  return fs::path(path);
}

}  // namespace

Links::Links(const LoadOptions& options, const fs::path& document_folder, Report& report)
    : reads_files_(options.external_files), report_(report) {
  std::vector<fs::path> folders = options.allowed_dirs;
  folders.insert(folders.end(), {document_folder, options.resources_dir});
  for (const fs::path& folder : folders) {
    std::error_code error;
    fs::path real = fs::canonical(folder, error);
    if (!folder.empty() && !error) allowed_.push_back(std::move(real));
  }
}

Result<fs::path> Links::locate(std::string_view url, const LinkBase& base) const {
  Result<fs::path> path = local_path(url);
  if (!path) return path;
  if (!reads_files_) return fail(ErrorCode::kIo, "reading linked files is turned off (--no-external)");
  if (base.is_image) return fail(ErrorCode::kIo, "an SVG that is shown as an image reads no files");
  if (base.folder.empty() && path->is_relative()) {
    return fail(ErrorCode::kIo, "the document has no folder (give it one with --resources-dir)");
  }

  // What lies outside gets the same answer whether or not it exists.
  std::error_code error;
  const fs::path nearest = fs::weakly_canonical(base.folder / *path, error);
  fs::path real = fs::canonical(nearest, error);
  const auto holds_file = [&](const fs::path& folder) { return is_under(error ? nearest : real, folder); };
  if (std::ranges::none_of(allowed_, holds_file)) {
    return fail(ErrorCode::kIo, "it is outside the document's folder (allow it with --allow-dir)");
  }
  if (error || !fs::is_regular_file(real, error)) return fail(ErrorCode::kIo, "there is no such file");
  return real;
}

Result<Resource> Links::load(std::string_view url, const LinkBase& base) {
  Resource resource;
  const bool embedded = url_scheme(url) == "data";
  if (!embedded) {
    Result<fs::path> file = locate(url, base);
    if (!file) return std::unexpected(std::move(file.error()));
    resource.file = std::move(*file);
  }
  Allowance& allowance = report_.allowance(Limit::kBytes);
  Result<std::string> bytes = embedded ? decode_data_url(url) : read_file(resource.file, allowance.left());
  if (bytes ? !allowance.spend(bytes->size()) : bytes.error().code == ErrorCode::kLimit)
    return std::unexpected(report_.refuse(Limit::kBytes));
  if (!bytes) return std::unexpected(std::move(bytes.error()));
  resource.bytes = std::move(*bytes);
  return resource;
}

}  // namespace druse::svg
