#include "svg/loader.h"

#include "base/try.h"
#include "druse/input_files.h"
#include "svg/animation/player.h"
#include "svg/links/named_files.h"

namespace druse::svg {

Result<std::shared_ptr<Editor>> load_document(const Platform& platform, const std::filesystem::path& file,
                                              const LoadOptions& options) {
  if (options.input_files) options.input_files->add(file);
  const Result<std::string> bytes = platform.files.read(file, options.limits.bytes);
  if (!bytes && bytes.error().code == ErrorCode::kLimit)
    return std::unexpected(past_limit(Limit::kBytes, options.limits, {file.string()}));
  if (!bytes) return std::unexpected(bytes.error());
  Result<std::shared_ptr<Editor>> editor = parse_document(platform, *bytes, options, file.string(),
                                                          file.has_parent_path() ? file.parent_path() : ".");
  if (editor) (*editor)->converter().links().set_own_file(file);
  return editor;
}

Result<std::shared_ptr<Editor>> parse_document(const Platform& platform, std::string_view bytes,
                                               const LoadOptions& options, const std::string& name,
                                               const std::filesystem::path& folder) {
  auto editor = std::make_shared<Editor>(platform, options, folder);
  DRUSE_TRY(editor->load(bytes, name, folder));
  if (bytes.size() <= options.most_source_bytes) editor->loaded_file().bytes = bytes;
  editor->loaded_file().last_serial = editor->dom().capacity();
  Converter& converter = editor->converter();
  note_files_named_in_css(options.stylesheet, converter.document().base, converter.links());
  if (options.time_seconds) DRUSE_TRY(animation::seek(*editor, *options.time_seconds));
  DRUSE_TRY(converter.report().finish_load(name));
  return editor;
}

}  // namespace druse::svg
