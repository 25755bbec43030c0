#include "cpu/random_scene.h"

namespace druse::test {
namespace {

TEST(CpuAndTile, AgreeOnRandomScenes) {
  Renderer cpu = create_renderer(Backend::kCpu);
  Renderer tile = create_renderer(Backend::kTile);
  for (std::uint32_t seed = 0; seed < 150; ++seed) {
    SCOPED_TRACE(seed);
    const RandomScene random(seed);
    const Disagreement found(cpu.snapshot(random.scene, random.view, 101, 90).value(),
                             tile.snapshot(random.scene, random.view, 101, 90).value());
    // Each flattens curves in its own steps, within 0.05 px, which is 13 levels on an edge. That can also
    // move an edge past a sample, and a pixel without anti-aliasing with it.
    EXPECT_LT(found.mean, 1);
    EXPECT_LT(found.share_past_8, 0.01);
    EXPECT_LT(found.share_past_64, 0.001);
  }
}

}  // namespace
}  // namespace druse::test
