#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "druse/profile/meter.h"
#include "druse/result.h"

namespace druse::profile {

enum class Bound : std::uint8_t {
  kFill,        ///< Cost follows the pixels, however many items there are.
  kOverdraw,    ///< Cost follows the pixels times the items piled on them.
  kGeometry,    ///< Cost follows the items, however small they are drawn.
  kSubmission,  ///< Cost follows the draw calls, or is the CPU's fixed cost of a submit.
  kUnclear,
};

/// "fill", "overdraw", "geometry", "submission" or "unclear".
std::string_view to_string(Bound bound);

/// One round of a cost, measured as its causes are varied. A cause that cannot be varied leaves the
/// cost as it was.
struct Variations {
  static constexpr double kScale = 0.25;
  static constexpr double kMiddleScale = 0.5;
  static constexpr std::uint32_t kDrawFactor = 2;

  double normal_ms = 0;
  double small_ms = 0;   ///< At kScale.
  double sparse_ms = 0;  ///< At `density`.
  double small_sparse_ms = 0;
  double more_draws_ms = 0;  ///< At kDrawFactor.
  /// The part of small_sparse_ms spent recording and submitting; of normal_ms, if the CPU sets its pace.
  double cpu_ms = 0;
  double middle_ms = 0;  ///< At kMiddleScale, or 0 if that was not tried.
  double density = 0.25;
};

/// What the experiments could vary, or knew without.
struct Varied {
  bool scale = true;
  bool density = true;
  bool draw_calls = true;
  /// Items whose cost follows their area are taken to overlap, where `layers_per_pixel` does not say.
  bool overlap = true;
};

/// A cost divided among its causes.
struct Diagnosis {
  Bound bound = Bound::kUnclear;
  std::string advice = {};
  double fill_ms = 0;
  double overdraw_ms = 0;
  double geometry_ms = 0;
  double submission_ms = 0;
  double other_ms = 0;  ///< What nothing that was varied changes.
  /// The cost that follows something that was varied, but has several possible causes which no experiment
  /// told apart. It is in none of the figures above.
  double undivided_ms = 0;
  std::vector<Bound> undivided_causes = {};
  std::vector<Variations> rounds = {};  ///< What was measured.
};

/// Names a cause only if it clearly leads, both over all rounds and in two single ones of three.
/// For `layers_per_pixel`, see Subject.
Diagnosis classify(std::span<const Variations> measured, double layers_per_pixel = 0,
                   const Varied& varied = {});

/// Varies the subject, and classifies its real load. `cpu_bound` is as in TimerCheck.
[[nodiscard]] Result<Diagnosis> diagnose_frame(Meter& meter, double budget_ms, bool cpu_bound = false);
/// The same for one pass, measured by its timer, or else by its switch among Subject::stages.
[[nodiscard]] Result<Diagnosis> diagnose_pass(Meter& meter, std::string_view label, bool use_timer,
                                              double budget_ms);

}  // namespace druse::profile
