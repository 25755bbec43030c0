// Small documents, and a pretended GPU that draws them.
#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include "druse/document.h"
#include "druse/profile/meter.h"
#include "inspect/parts.h"

namespace druse::inspect {

inline Document parsed(const std::string& body) {
  return *Document::parse(R"(<svg xmlns="http://www.w3.org/2000/svg" width="64" height="32">)" + body +
                          "</svg>");
}

inline std::vector<Part> parts_of(const Document& document) {
  return visible_parts(document.scene(), {}, {0, 0, 64, 32});
}

/// `count` lines, in each of which `pattern` has its number, from 0, in place of {0}.
inline std::string lines(int count, std::string_view pattern) {
  std::string text;
  for (int index = 0; index < count; ++index) {
    std::string line(pattern);
    for (std::size_t at = line.find("{0}"); at != std::string::npos; at = line.find("{0}")) {
      line.replace(at, 3, std::to_string(index));
    }
    text += "\n" + line;
  }
  return text;
}

/// How the loops of a pretended machine differ from their true time.
struct Noise {
  double jitter = 0.1;      ///< Each is slower by up to this share.
  double burst_chance = 0;  ///< So many are up to twice as slow again.
};

inline constexpr Noise kQuiet = {.jitter = 0.0001};
inline constexpr Noise kBusy = {.jitter = 0.3, .burst_chance = 0.15};

/// A warm meter with a clock of its own, on which a frame takes what `frame_ms` says.
class PretendedGpu {
 public:
  PretendedGpu(std::function<double()> frame_ms, Noise noise, std::uint32_t seed)
      : frame_ms_(std::move(frame_ms)), noise_(noise), random_(seed) {
    EXPECT_TRUE(meter.warm_up(100 * frame_ms_()));
    frames = 0;
  }

  double time_of(double frame_count) const { return frame_count * meter.typical_frame_ms(); }

  std::uint32_t frames = 0;         ///< Drawn since the warm-up.
  std::uint32_t most_frames = ~0U;  ///< Loops fail after so many.
  profile::Meter meter = profile::Meter(
      {.run_loop = [this](std::uint32_t count, profile::TimingMode, bool) { return run_loop(count); }},
      {.clock = [this] { return now_ms_; }});

 private:
  Result<profile::Loop> run_loop(std::uint32_t count) {
    frames += count + 1;
    if (frames > most_frames) return fail(ErrorCode::kLimit, "out of time");
    // The standard's distributions differ between libraries.
    const auto share = [this] { return static_cast<double>(random_()) / std::mt19937::max(); };
    double load_ms = frame_ms_() * (1 + noise_.jitter * share());
    if (share() < noise_.burst_chance) load_ms *= 1 + share();
    now_ms_ += load_ms * (count + 1);
    return profile::Loop{.load_ms = load_ms};
  }

  std::function<double()> frame_ms_;
  Noise noise_;
  std::mt19937 random_;
  double now_ms_ = 0;
};

}  // namespace druse::inspect
