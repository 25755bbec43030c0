#include "svg/loader.h"

#include "base/try.h"
#include "druse/input_files.h"
#include "svg/animation/player.h"

namespace druse::svg {
namespace {

/// Conversion passes over what is not drawn, such as the photograph in a hidden layer that was traced.
void note_linked_images(Editor& editor) {
  Converter& converter = editor.converter();
  for (const Element* element = &editor.dom().root(); element != nullptr; element = element->following()) {
    if (element->tag() == Tag::kImage || (element->is_element() && element->local_name() == "feImage"))
      converter.links().note_input(element->href().value_or(""), converter.file_of(*element).base);
  }
}

}  // namespace

Result<std::shared_ptr<Editor>> load_document(const Platform& platform, const std::filesystem::path& file,
                                              const LoadOptions& options) {
  if (options.input_files) options.input_files->add(file);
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
  if (options.input_files) note_linked_images(*editor);
  if (options.time_seconds) DRUSE_TRY(animation::seek(*editor, *options.time_seconds));
  DRUSE_TRY(editor->converter().report().finish_load(name));
  return editor;
}

}  // namespace druse::svg
