#include "base/file.h"

#include <gtest/gtest.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <vector>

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

TEST(File, MapsAndListsWhatWasWritten) {
  const auto folder = std::filesystem::temp_directory_path() / ("druse-map-" + std::to_string(getpid()));
  std::filesystem::create_directories(folder / "inner");
  FileSystem& files = host_file_system();
  ASSERT_TRUE(files.write(folder / "inner/full", "bytes"));
  ASSERT_TRUE(files.write(folder / "empty", ""));

  std::vector<std::filesystem::path> entries;
  EXPECT_TRUE(files.list(folder, entries));
  std::ranges::sort(entries);
  EXPECT_EQ(entries, (std::vector{folder / "empty", folder / "inner", folder / "inner/full"}));
  EXPECT_EQ(files.list(folder / "missing", entries).error().message, "No such file or directory");

  const MappedFile full = files.map(folder / "inner/full").value();
  EXPECT_EQ(files.map(folder / "empty").value().bytes, "");
  EXPECT_EQ(files.map(folder / "inner").error().code, ErrorCode::kIo);
  EXPECT_EQ(files.map(folder / "missing").error().code, ErrorCode::kIo);
  std::filesystem::remove_all(folder);
  EXPECT_EQ(full.bytes, "bytes");
}

}  // namespace
}  // namespace druse
