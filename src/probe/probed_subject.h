#pragma once

#include <string>
#include <vector>

#include "druse/profile/probe.h"

namespace druse::profile {

/// Fewer draws than this cannot be the cause of a frame's cost.
constexpr std::uint64_t kFewDrawCalls = 16;

/// A probe as the experiments want it: hooks that change the next trials, and a timeline of their readings.
class ProbedSubject {
 public:
  /// The ratio at which a page is measured beside 1.
  static constexpr double kPixelRatio = 1.5;

  ProbedSubject(Probe& probe, Survey survey);

  const Survey& survey() const { return survey_; }
  /// The survey's, made unique.
  const std::vector<std::string>& pass_labels() const { return pass_labels_; }
  const Timeline& timeline() const { return timeline_; }

  /// Its scale reaches kPixelRatio only if `follows_pixel_ratio`. It refers to this object.
  Subject subject(bool follows_pixel_ratio, std::uint64_t draw_calls);
  Switch element_switch(std::uint32_t index);
  Switch user_switch(std::uint32_t index);
  void set_window(const Trial::Window& window) { trial_.window = window; }

  /// Runs the frames with the present changes. The timeline then holds them, and no others.
  [[nodiscard]] Result<TrialResult> run(std::vector<Timing> frames);
  /// The next trials are at this ratio, for which the survey is returned.
  [[nodiscard]] Result<Survey> set_pixel_ratio(double ratio);

 private:
  Result<Loop> run_loop(std::uint32_t frames, TimingMode timing, bool whole_frame_first);
  void add_to_timeline(const Timing& timing, const TrialResult::Frame& frame);

  Probe& probe_;
  Survey survey_;
  std::vector<std::string> pass_labels_;
  Timeline timeline_;
  Trial trial_;
  double pixel_ratio_ = 1;
  double wanted_pixel_ratio_ = 1;
  std::uint64_t frames_ = 0;
};

}  // namespace druse::profile
