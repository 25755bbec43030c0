#include "druse/deadline.h"

#include <gtest/gtest.h>

namespace druse {
namespace {

TEST(Deadline, TheDefaultNeverEnds) {
  const Deadline never;
  never.cancel();
  EXPECT_TRUE(never.check());
}

TEST(Deadline, EndsWithALimitWhenItsTimeIsUp) {
  EXPECT_TRUE(Deadline::after(1e6).check());
  EXPECT_EQ(Deadline::after(0).check().error().code, ErrorCode::kLimit);
}

TEST(Deadline, CancellingOneCopyEndsAll) {
  const std::vector<Deadline> copies(2, Deadline::cancellable());
  EXPECT_TRUE(copies[1].check());
  copies[0].cancel();
  EXPECT_EQ(copies[1].check().error().code, ErrorCode::kCancelled);
}

}  // namespace
}  // namespace druse
