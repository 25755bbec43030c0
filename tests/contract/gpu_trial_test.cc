#include "gpu_trial.h"

#include <gtest/gtest.h>

namespace druse::cli {
namespace {

/// How many of the frames are drawn on the GPU. Each back end's first takes a second more.
int frames_on_gpu(int frames, double cpu_ms, double gpu_ms) {
  GpuTrial trial;
  int on_gpu = 0;
  for (int index = 0; index < frames; ++index) {
    const bool gpu = trial.wants_gpu();
    const bool is_first = gpu ? on_gpu++ == 0 : index == 0;
    trial.add_frame((gpu ? gpu_ms : cpu_ms) + (is_first ? 1000 : 0), frames - index - 1);
  }
  return on_gpu;
}

TEST(GpuTrial, ShortOrLightWorkNeverOpensTheGpu) {
  EXPECT_EQ(frames_on_gpu(30, 20, 1), 0);
  EXPECT_EQ(frames_on_gpu(100'000, 1, 0.1), 0);
}

TEST(GpuTrial, LongWorkStaysOnTheGpuOnlyIfThatIsFaster) {
  EXPECT_EQ(frames_on_gpu(300, 20, 3), 295);
  EXPECT_EQ(frames_on_gpu(300, 20, 30), 5);
}

TEST(GpuTrial, AGpuThatFailedIsNotTriedAgain) {
  GpuTrial trial;
  while (!trial.wants_gpu()) trial.add_frame(100, 1000);
  trial.give_up();
  for (int index = 0; index < 20; ++index) trial.add_frame(100, 1000);
  EXPECT_FALSE(trial.wants_gpu());
}

TEST(GpuTrial, MoreCoresMakeABatchTooShortForIt) {
  EXPECT_TRUE(gpu_would_pay(50, 100, 2));
  EXPECT_FALSE(gpu_would_pay(50, 100, 16));
}

}  // namespace
}  // namespace druse::cli
