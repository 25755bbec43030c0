#include <gtest/gtest.h>

#include <filesystem>

#include "base/file.h"
#include "targets.h"

namespace druse::fuzz {
namespace {

class Findings : public testing::TestWithParam<Target> {};

// A target aborts where it finds a fault.
TEST_P(Findings, NoLongerFail) {
  int count = 0;
  for (const auto& entry :
       std::filesystem::directory_iterator("fuzz/findings" / std::filesystem::path(GetParam().name))) {
    const Result<std::string> input = read_file(entry.path());
    ASSERT_TRUE(input) << entry.path();
    GetParam().run(*input);
    ++count;
  }
  EXPECT_GT(count, 0);
}

INSTANTIATE_TEST_SUITE_P(Fuzz, Findings, testing::ValuesIn(kTargets),
                         [](const auto& test) { return std::string(test.param.name); });

}  // namespace
}  // namespace druse::fuzz
