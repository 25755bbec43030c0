#pragma once

#include <string>
#include <vector>

#include "druse/profile/report.h"

// The words and rows that the terminal and HTML reports share. They hold text from users' files unescaped.
namespace druse::profile {

/// One row of a bar chart.
struct Bar {
  std::string label;
  double value_ms = 0;
  std::string value;  ///< The number as shown, or why there is none.
  std::string detail = {};
  bool faint = false;  ///< It cannot be told from nothing.
};

std::string milliseconds(double value_ms);

std::string describe_setup(const Setup& setup);
std::string describe_real_load(const Report& report);
/// Such as "at pixel ratio 1.5, 2.10 ms for 960 x 720 px".
std::string describe_pixel_ratio(const PixelRatioLoad& load);
/// What the timers read, or nothing if there are none.
std::string describe_timers(const TimerCheck& timers);
/// Such as "fill-bound".
std::string describe_bound(Bound bound);
/// Such as "fill or overdraw".
std::string describe_alternatives(const std::vector<Bound>& causes);
/// Nothing if no pass stands out.
std::string describe_hottest(const Report& report);

std::vector<Bar> pass_bars(const Report& report);
std::vector<Bar> element_bars(const Report& report);
std::vector<Bar> shared_bars(const Report& report);
/// Empty if nothing was varied.
std::vector<Bar> cause_bars(const Diagnosis& diagnosis);

}  // namespace druse::profile
