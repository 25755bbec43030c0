#pragma once

#include <optional>
#include <string>

#include "druse/document.h"
#include "druse/image.h"
#include "druse/renderer.h"
#include "render/outcome.h"
#include "render/settings.h"

namespace druse::cli {

/// One input on its way to a PNG. Each step does nothing once an earlier one has failed. The steps may run on
/// different threads, so they print no message.
class RenderJob {
 public:
  /// `settings` outlives the job.
  RenderJob(const RenderSettings& settings, std::string file);

  void load();
  /// In place of the two steps below: finds the bounds of each element that has an id.
  void query();
  /// On the renderer's thread. It closes the document, which the renderer has to hear of. It writes
  /// each band of the picture but the last, which it keeps for write() unless memory is limited.
  void draw(Renderer& renderer);
  void write();

  const Outcome& outcome() const { return outcome_; }

 private:
  /// Runs a step unless the job has failed, and notes its time and its error.
  template <typename Step>
  void run(double& elapsed_ms, const Step& step);

  Status load_document();
  Result<Framing> choose_framing() const;
  std::string output() const;
  Status draw_picture(Renderer& renderer);
  Status write_rows(const Image& rows);
  Status write_picture();

  const RenderSettings& settings_;
  Outcome outcome_;
  Deadline deadline_;  ///< From the start of loading to the end of drawing.
  std::optional<Document> document_;
  std::optional<PngWriter> png_;  ///< Has taken all the rows above `last_rows_`.
  Image last_rows_;
};

}  // namespace druse::cli
