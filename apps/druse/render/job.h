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

  /// In place of all the steps below: finds the bounds of each element that has an id.
  void query_elements();
  /// The same for the whole drawing.
  void query_drawing();
  /// Reads the document, and settles the picture's size.
  void load();
  std::uint64_t pixels() const {
    return std::uint64_t{outcome_.framing.width_px} * outcome_.framing.height_px;
  }
  /// A guess, for a renderer that draws nothing else. An icon is done before a second thread has started.
  std::uint32_t threads_worth_starting() const;
  /// Writes each band of the picture as it comes. If others wait for the renderer, the last band is kept for
  /// write(). A picture that would replace a file goes to `spool`, if there is one.
  void draw(Renderer& renderer, Spool* spool, bool others_wait);
  /// If draw() failed for a cause that the CPU would not have, this undoes it and returns true.
  bool forget_failure_of_gpu();
  /// A renderer that drew the document hears of this, so it must not be in use.
  void close_document() { document_.reset(); }
  void write();
  /// Whether the picture is in the spool. Then unspool() comes last.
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
  std::size_t most_held_bytes() const;
  Result<ImageWriter> start_writer(Spool* spool);
  Status draw_picture(Renderer& renderer, Spool* spool, bool keeps_last_rows);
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
