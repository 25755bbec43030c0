#include "base/file.h"

#include <gtest/gtest.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>

namespace druse {
namespace {

TEST(File, AWriteThatFailsHalfwayLeavesTheOldFileAndNoOther) {
  const auto folder = std::filesystem::temp_directory_path() / ("druse-file-" + std::to_string(getpid()));
  std::filesystem::create_directory(folder);
  ASSERT_TRUE(write_file(folder / "out.png", "old"));

  rlimit usual = {};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit small = {1000, usual.rlim_max};
  std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &small);
  const Status written = write_file(folder / "out.png", std::string(100'000, 'x'));
  setrlimit(RLIMIT_FSIZE, &usual);

  ASSERT_FALSE(written);
  EXPECT_TRUE(to_string(written.error()).contains("out.png"));
  EXPECT_EQ(read_file(folder / "out.png").value(), "old");
  EXPECT_EQ(std::filesystem::remove_all(folder), 2);
}

}  // namespace
}  // namespace druse
