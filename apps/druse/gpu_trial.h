#pragma once

#include <cstdint>

namespace druse::cli {

/// Whether opening a GPU is likely to end a job sooner, when the CPU takes `each_ms` to draw each of the
/// `left` pictures that are still to come, `at_once` at a time.
constexpr bool gpu_would_pay(double each_ms, double left, double at_once = 1) {
  // Opening a device and compiling the shaders takes from 0.3 s up.
  constexpr double kOpeningMs = 500;
  // A submit and a readback, however little is drawn.
  constexpr double kRoundTripMs = 2;
  constexpr double kAssumedSpeedup = 2;
  const double cpu_ms = each_ms * left / at_once;
  return each_ms > kAssumedSpeedup * kRoundTripMs && kOpeningMs + cpu_ms / kAssumedSpeedup < cpu_ms;
}

/// Finds the faster back end for a run of frames that are alike. It starts on the CPU, tries the GPU once if
/// that looks worth it, and comes back if the GPU is slower.
class GpuTrial {
 public:
  bool wants_gpu() const { return stage_ == Stage::kTimingGpu || stage_ == Stage::kOnGpu; }

  /// Takes the time that a frame took to draw, where wants_gpu() said.
  void add_frame(double frame_ms, std::uint64_t frames_left) {
    // A back end's first frame also encodes the scene.
    if (frames_++ == 0) return;
    sum_ms_ += frame_ms;
    if (frames_ <= kTimedFrames) return;
    const double mean_ms = sum_ms_ / static_cast<double>(frames_ - 1);
    if (stage_ == Stage::kTimingCpu && gpu_would_pay(mean_ms, static_cast<double>(frames_left))) {
      *this = {};
      stage_ = Stage::kTimingGpu;
      cpu_ms_ = mean_ms;
    } else if (stage_ == Stage::kTimingGpu) {
      stage_ = mean_ms < cpu_ms_ ? Stage::kOnGpu : Stage::kOnCpu;
    }
  }
  /// There is no GPU, or it has failed.
  void give_up() { stage_ = Stage::kOnCpu; }

 private:
  enum class Stage : std::uint8_t { kTimingCpu, kTimingGpu, kOnGpu, kOnCpu };
  static constexpr std::uint64_t kTimedFrames = 4;

  Stage stage_ = Stage::kTimingCpu;
  std::uint64_t frames_ = 0;
  double sum_ms_ = 0;
  double cpu_ms_ = 0;
};

}  // namespace druse::cli
