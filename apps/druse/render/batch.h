#pragma once

#include <functional>
#include <future>
#include <span>
#include <string>

#include "render/job.h"

namespace druse::cli {

/// Takes files through the steps of a RenderJob. While one is drawn, the next is loaded and the one before is
/// written, so at most two documents and two pictures are held. Under a memory limit it is one of each.
///
/// A later document may link to a file that a picture would replace. So such a picture waits in a Spool until
/// every document has been loaded, and the reports wait with it.
class Batch {
 public:
  /// Starts to load the first file, so that a device can be opened meanwhile. There must be one, and both
  /// arguments outlive the batch.
  Batch(const RenderSettings& settings, std::span<const std::string> files);

  /// Calls `report` for each file, in order and on this thread.
  void run(Renderer& renderer, const std::function<void(const Outcome&)>& report) &&;

 private:
  std::future<RenderJob> start_loading(const std::string& file) const;

  const RenderSettings& settings_;
  std::span<const std::string> files_;
  std::future<RenderJob> loading_;
};

}  // namespace druse::cli
