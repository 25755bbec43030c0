#include "svg/loader.h"

#include "base/try.h"
#include "svg/animation/player.h"

namespace druse::svg {

Result<std::shared_ptr<Editor>> load_document(const Platform& platform, const std::filesystem::path& file,
                                              const LoadOptions& options) {
  const Result<std::string> bytes = platform.files.read(file, options.limits.bytes);
  if (!bytes && bytes.error().code == ErrorCode::kLimit)
    return std::unexpected(past_limit(Limit::kBytes, options.limits, {file.string()}));
  if (!bytes) return std::unexpected(bytes.error());
  return parse_document(platform, *bytes, options, file.string(),
                        file.has_parent_path() ? file.parent_path() : ".");
}

Result<std::shared_ptr<Editor>> parse_document(const Platform& platform, std::string_view bytes,
                                               const LoadOptions& options, const std::string& name,
                                               const std::filesystem::path& folder) {
  auto editor = std::make_shared<Editor>(platform, options, folder);
  DRUSE_TRY(editor->load(bytes, name, folder));
  if (options.time_seconds) DRUSE_TRY(animation::seek(*editor, *options.time_seconds));
  DRUSE_TRY(editor->converter().report().finish_load(name));
  return editor;
}

}  // namespace druse::svg
