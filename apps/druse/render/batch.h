#pragma once

#include <functional>
#include <span>
#include <string>

#include "back_end.h"
#include "render/outcome.h"
#include "render/settings.h"

namespace druse::cli {

using Reporter = std::function<void(const Outcome&)>;

/// Takes each file through the steps of a RenderJob, several files at once, and gives the back end that drew
/// them. There must be a file. `report` is called for each in order, on one thread at a time.
///
/// A later document may link to a file that a picture would replace. So such a picture waits in a Spool until
/// every document has been loaded, and the reports wait with it.
Result<BackEnd> draw_files(const RenderSettings& settings, std::span<const std::string> files,
                           const Reporter& report);

}  // namespace druse::cli
