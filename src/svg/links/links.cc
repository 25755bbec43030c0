#include "svg/links/links.h"

#include <algorithm>
#include <cassert>
#include <utility>

#include "base/try.h"
#include "css/ascii.h"
#include "svg/links/url.h"

namespace druse::svg {
namespace {

namespace fs = std::filesystem;

/// Compares whole components, so "/a/bc" is not under "/a/b".
bool is_under(const fs::path& file, const fs::path& folder) {
  assert(folder.is_absolute());  // An empty one would hold every file.
  return std::ranges::mismatch(folder, file).in1 == folder.end();
}

/// The path of a relative reference or a `file` URL: https://www.rfc-editor.org/rfc/rfc8089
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

Links::Links(LinkProvider& provider, const LoadOptions& options, const fs::path& document_folder,
             Report& report)
    : provider_(provider),
      resolver_(options.resolve_link),
      reads_files_(options.external_files),
      input_files_(options.input_files),
      report_(report) {
  std::vector<fs::path> folders = options.allowed_dirs;
  folders.insert(folders.end(), {document_folder, options.resources_dir});
  for (const fs::path& folder : folders) {
    if (folder.empty()) continue;
    if (std::optional<fs::path> real = provider_.resolve_folder(folder)) allowed_.push_back(std::move(*real));
  }
}

void Links::add_input(const fs::path& file) const {
  linked_files_.add(file);
  if (input_files_) input_files_->add(file);
}

void Links::note_named(std::string_view url, const LinkBase& base) {
  constexpr std::uint64_t kItemsPerName = 8;
  url = css::trimmed(url);
  if (resolver_ || url.starts_with('#') || report_.failed()) return;
  const Result<fs::path> path = local_path(url);
  if (!path) return;
  if (!report_.allowance(Limit::kParsedItems).spend(kItemsPerName)) report_.refuse(Limit::kParsedItems);
  add_input(base.folder / *path);
}

Status Links::check_save(const fs::path& file) const {
  const bool is_own = !own_file_.check_output(file);
  return is_own ? Status() : linked_files_.check_output(file);
}

Status Links::check_reading(const LinkBase& base) const {
  if (!reads_files_) return fail(ErrorCode::kIo, "reading linked files is turned off (--no-external)");
  if (base.is_image) return fail(ErrorCode::kIo, "an SVG that is shown as an image reads no files");
  return {};
}

Result<fs::path> Links::locate(std::string_view url, const LinkBase& base) const {
  if (resolver_) {
    DRUSE_TRY(check_reading(base));
    url = css::trimmed(url.substr(0, url.find('#')));
    if (url.empty() || url_scheme(url) == "data") return fail(ErrorCode::kIo, "it names no file");
    return fs::path(joined_url(base.folder.string(), url));
  }
  Result<fs::path> path = local_path(url);
  if (!path) return path;
  // Even if it may not be read. Without a folder, the likeliest is the working one.
  add_input(base.folder / *path);
  DRUSE_TRY(check_reading(base));
  if (base.folder.empty() && path->is_relative()) {
    return fail(ErrorCode::kIo, "the document has no folder (give it one with --resources-dir)");
  }

  // What lies outside gets the same answer whether or not it exists.
  LinkTarget target = provider_.resolve_file(base.folder / *path);
  const auto holds_file = [&](const fs::path& folder) { return is_under(target.real_path, folder); };
  if (std::ranges::none_of(allowed_, holds_file)) {
    return fail(ErrorCode::kIo, "it is outside the document's folder (allow it with --allow-dir)");
  }
  if (!target.is_regular_file) return fail(ErrorCode::kIo, "there is no such file");
  // The system cannot follow every link that leads here, such as "missing/../file".
  add_input(target.real_path);
  return std::move(target.real_path);
}

Result<std::string> Links::read(const fs::path& file, std::uint64_t max_bytes) {
  if (!resolver_) return provider_.read(file, max_bytes);
  Result<std::optional<std::string>> bytes = resolver_(file.string());
  DRUSE_TRY(bytes);
  if (!*bytes) return fail(kNotArrived, "it has not arrived yet");
  return std::move(**bytes);
}

Result<Resource> Links::load(std::string_view url, const LinkBase& base) {
  Resource resource;
  const bool embedded = url_scheme(url) == "data";
  if (!embedded) {
    Result<fs::path> file = locate(url, base);
    if (!file) return std::unexpected(std::move(file.error()));
    resource.file = std::move(*file);
    resource.folder = resolver_ ? resource.file : resource.file.parent_path();
  }
  Allowance& allowance = report_.allowance(Limit::kBytes);
  Result<std::string> bytes = embedded ? decode_data_url(url) : read(resource.file, allowance.left());
  if (bytes ? !allowance.spend(bytes->size()) : bytes.error().code == ErrorCode::kLimit)
    return std::unexpected(report_.refuse(Limit::kBytes));
  if (!bytes) return std::unexpected(std::move(bytes.error()));
  resource.bytes = std::move(*bytes);
  return resource;
}

}  // namespace druse::svg
