#include "contract_rules.h"

#include <gtest/gtest.h>

#include <algorithm>

namespace druse::cli {
namespace {

using Rules = std::vector<std::string>;

/// A pan that does the most that the contract allows, on a grey picture of 400 pixels.
Evidence lawful_pan() {
  const Image grey = {20, 20, std::vector<std::uint8_t>(1600, 128)};
  return {.kind = WorkloadKind::kPan,
          .worst = {{.submits = 1, .buffer_writes = 1, .buffer_write_bytes = 1023}},
          .pictures = {grey, grey}};
}

TEST(ContractRules, OneMoreOfAnyLimitedCounterBreaksARule) {
  EXPECT_EQ(broken_rules(lawful_pan()), Rules{});
  const Rules unlimited = {"draw_calls", "dispatches", "pipeline_switches", "pool_overflows"};
  for (const CounterField& field : kCounterFields) {
    Evidence evidence = lawful_pan();
    ++(evidence.worst.counters.*field.member);
    EXPECT_EQ(broken_rules(evidence).empty(), std::ranges::contains(unlimited, field.name)) << field.name;
  }
  Evidence allocating = lawful_pan();
  allocating.worst.heap_allocations = 1;
  EXPECT_EQ(broken_rules(allocating), Rules{"heap allocations 1, at most 0"});
}

TEST(ContractRules, StillFramesWriteNothingAndOnlyARedrawSubmits) {
  Evidence evidence = lawful_pan();
  evidence.kind = WorkloadKind::kRedraw;
  EXPECT_EQ(broken_rules(evidence), Rules{"buffer writes 1, at most 0"});
  evidence.worst = {};
  EXPECT_EQ(broken_rules(evidence), Rules{"nothing was submitted"});
  evidence.kind = WorkloadKind::kIdle;
  EXPECT_EQ(broken_rules(evidence), Rules{});
  evidence.worst.counters.submits = 1;
  EXPECT_EQ(broken_rules(evidence), Rules{"submits 1, at most 0"});
}

TEST(ContractRules, TheCpuLeavesNothingToAGpuAndDamagesPixelsOnlyWhenSomethingChanges) {
  Evidence evidence = lawful_pan();
  evidence.on_cpu = true;
  EXPECT_EQ(broken_rules(evidence), (Rules{"submits 1, at most 0", "buffer writes 1, at most 0",
                                           "buffer bytes 1023, at most 0", "nothing was drawn"}));
  evidence.worst = {.damaged_pixels = 400};
  EXPECT_EQ(broken_rules(evidence), Rules{});
  evidence.kind = WorkloadKind::kIdle;
  EXPECT_EQ(broken_rules(evidence), Rules{"damaged pixels 400, at most 0"});
}

TEST(ContractRules, BytesMayGrowOnlyWithTheShapesEdited) {
  Evidence evidence = lawful_pan();
  evidence.kind = WorkloadKind::kAnimate;
  evidence.worst.counters.buffer_write_bytes = 50'000;
  evidence.edited_shapes = 100;
  EXPECT_EQ(broken_rules(evidence), Rules{});
  evidence.edited_shapes = 1;
  EXPECT_EQ(broken_rules(evidence), Rules{"buffer bytes 50000, at most 1535"});
}

TEST(ContractRules, PicturesAreIdenticalUnlessCachedPixelsWereReused) {
  Evidence evidence = lawful_pan();
  ++evidence.pictures.warm.pixels[0];
  EXPECT_EQ(broken_rules(evidence), Rules{"pixels unlike a new renderer's 1, at most 0"});
  evidence.has_filters_or_patterns = true;
  EXPECT_EQ(broken_rules(evidence), Rules{});
  std::fill_n(evidence.pictures.warm.pixels.begin(), 3 * 4, 255);
  EXPECT_EQ(broken_rules(evidence), Rules{"pixels unlike a new renderer's 3, at most 2"});
}

}  // namespace
}  // namespace druse::cli
