#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include "druse/document.h"
#include "svg/edit/editor.h"
#include "svg/platform.h"

namespace druse::svg {

/// Document::load(), on any platform.
[[nodiscard]] Result<std::shared_ptr<Editor>> load_document(const Platform& platform,
                                                            const std::filesystem::path& file,
                                                            const LoadOptions& options);
/// Document::parse(), on any platform. `folder` is the document's, or empty.
[[nodiscard]] Result<std::shared_ptr<Editor>> parse_document(const Platform& platform, std::string_view bytes,
                                                             const LoadOptions& options,
                                                             const std::string& name,
                                                             const std::filesystem::path& folder);

}  // namespace druse::svg
