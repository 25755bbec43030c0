#include "druse/result.h"

#include <gtest/gtest.h>

namespace druse {
namespace {

TEST(Result, MessageNamesOnlyTheKnownPartsOfItsPlace) {
  EXPECT_EQ(to_string(Error{ErrorCode::kParse, "bad", {"a.svg", 3, 7}}), "a.svg:3:7: bad");
  EXPECT_EQ(to_string(Warning{"odd", {"a.svg", 3}}), "a.svg:3: odd");
  EXPECT_EQ(to_string(Error{ErrorCode::kIo, "gone", {"a.svg"}}), "a.svg: gone");
  EXPECT_EQ(to_string(Error{ErrorCode::kGpu, "lost"}), "lost");
}

}  // namespace
}  // namespace druse
