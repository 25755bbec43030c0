#pragma once

#include <memory>
#include <optional>
#include <string>

#include "druse/document.h"
#include "druse/image.h"
#include "druse/renderer.h"
#include "render/destination.h"
#include "render/outcome.h"
#include "render/settings.h"

namespace druse::cli {

/// One input on its way to a picture. Each step does nothing once an earlier one has failed. The steps may
/// run on different threads, so they print no message.
class RenderJob {
 public:
  /// `settings` outlives the job.
  RenderJob(const RenderSettings& settings, std::string file);

  void load();
  /// In place of the two steps below: finds the bounds of each element that has an id.
  void query();
  /// On the renderer's thread. It closes the document, which the renderer has to hear of. It writes
  /// each band of the picture but the last, which it keeps for write() unless memory is limited.
  /// A picture that would replace a file goes to `spool`, if there is one.
  void draw(Renderer& renderer, Spool* spool);
  void write();
  /// Whether the picture is in the spool. Then unspool() comes last, on the renderer's thread.
  bool is_spooled() const { return destination_ && destination_->is_spooled(); }
  void unspool();

  const Outcome& outcome() const { return outcome_; }

 private:
  /// Runs a step unless the job has failed, and notes its time and its error.
  template <typename Step>
  void run(double& elapsed_ms, const Step& step);

  Status load_document();
  Result<Framing> choose_framing() const;
  std::string output() const;
  Result<ImageWriter> start_writer(Spool* spool);
  Status draw_picture(Renderer& renderer, Spool* spool);
  Status finish_picture();
  Status commit();

  const RenderSettings& settings_;
  Outcome outcome_;
  Deadline deadline_;  ///< From the start of loading to the end of drawing.
  std::optional<Document> document_;
  std::unique_ptr<Destination> destination_;
  std::optional<ImageWriter> writer_;  ///< Has taken all the rows above `last_rows_`.
  Image last_rows_;
};

}  // namespace druse::cli
