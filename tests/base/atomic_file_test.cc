#include "druse/atomic_file.h"

#include <grp.h>
#include <gtest/gtest.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <fstream>

#include "base/file.h"

namespace druse {
namespace {

namespace fs = std::filesystem;

constexpr uid_t kOwner = 4001;
constexpr uid_t kColleague = 4002;
constexpr gid_t kTeam = 4003;

class AtomicFiles : public testing::Test {
 protected:
  void SetUp() override {
    fs::create_directory(folder_);
    fs::permissions(folder_, fs::perms::all);
    ASSERT_TRUE(write_file(file_, "the old contents"));
  }
  void TearDown() override { fs::remove_all(folder_); }

  struct stat status() const {
    struct stat result = {};
    stat(file_.c_str(), &result);
    return result;
  }
  std::ptrdiff_t file_count() const { return std::distance(fs::directory_iterator(folder_), {}); }
  /// Whether a user who is in the file's group, and does not own it, could replace it.
  bool write_as_colleague() const {
    const pid_t child = fork();
    if (child == 0) {
      if (setgroups(1, &kTeam) != 0 || setgid(kColleague) != 0 || setuid(kColleague) != 0) _exit(2);
      _exit(write_file(file_, "new") ? 0 : 1);
    }
    int result = -1;
    waitpid(child, &result, 0);
    EXPECT_LT(WEXITSTATUS(result), 2);
    return result == 0;
  }

  fs::path folder_ = fs::temp_directory_path() / ("druse-atomic-" + std::to_string(getpid()));
  fs::path file_ = folder_ / "out.mp4";
};

TEST_F(AtomicFiles, NothingChangesUntilTheCommit) {
  ASSERT_TRUE(AtomicFile::create(file_).value().write("dropped"));
  AtomicFile output = AtomicFile::create(file_).value();
  ASSERT_TRUE(output.write("new"));
  EXPECT_EQ(read_file(file_).value(), "the old contents");
  ASSERT_TRUE(output.commit());
  EXPECT_EQ(read_file(file_).value(), "new");
  EXPECT_EQ(file_count(), 1);
  EXPECT_EQ(output.write("more").error().code, ErrorCode::kInvalidArgument);
  EXPECT_EQ(output.commit().error().code, ErrorCode::kInvalidArgument);
}

TEST_F(AtomicFiles, AnotherWriterCanFillTheStagingPath) {
  AtomicFile output = AtomicFile::create(file_).value();
  std::ofstream(output.staging_path()) << "new";
  EXPECT_EQ(read_file(file_).value(), "the old contents");
  ASSERT_TRUE(output.commit());
  EXPECT_EQ(read_file(file_).value(), "new");
}

TEST_F(AtomicFiles, AReadOnlyFileIsRefusedEvenIfItBecameSoMeanwhile) {
  {
    AtomicFile output = AtomicFile::create(file_).value();
    chmod(file_.c_str(), 0444);
    EXPECT_FALSE(output.commit());
  }
  fs::create_symlink("out.mp4", folder_ / "link");
  EXPECT_FALSE(AtomicFile::create(folder_ / "link"));
  EXPECT_EQ(to_string(AtomicFile::create(file_).error()),
            file_.string() + ": cannot write the file: it is read-only");
  EXPECT_EQ(read_file(file_).value(), "the old contents");
  EXPECT_EQ(file_count(), 2);
}

TEST_F(AtomicFiles, AFolderIsRefusedAtOnce) {
  EXPECT_EQ(AtomicFile::create(folder_).error().code, ErrorCode::kIo);
}

TEST_F(AtomicFiles, SymbolicLinksAreWrittenThroughEvenToANewFile) {
  fs::create_symlink("out.mp4", folder_ / "link");
  fs::create_symlink("absent", folder_ / "dangling");
  fs::create_symlink("loop", folder_ / "loop");
  ASSERT_TRUE(write_file(folder_ / "link", "new"));
  ASSERT_TRUE(write_file(folder_ / "dangling", "first"));
  EXPECT_FALSE(write_file(folder_ / "loop", "never"));
  EXPECT_EQ(read_file(file_).value(), "new");
  EXPECT_EQ(read_file(folder_ / "absent").value(), "first");
  for (const char* link : {"link", "dangling", "loop"}) EXPECT_TRUE(fs::is_symlink(folder_ / link));
}

TEST_F(AtomicFiles, HardLinksStayOneFile) {
  fs::create_hard_link(file_, folder_ / "twin");
  for (const std::string& bytes : {std::string("new"), std::string(300'000, 'x'), std::string()}) {
    ASSERT_TRUE(write_file(file_, bytes));
    EXPECT_EQ(read_file(folder_ / "twin").value(), bytes);
  }
  EXPECT_EQ(status().st_nlink, 2);
  EXPECT_EQ(file_count(), 2);
}

TEST_F(AtomicFiles, TheModeAndExtendedAttributesAreKept) {
  chmod(file_.c_str(), 0640);
  const bool has_attributes = setxattr(file_.c_str(), "user.tag", "red", 3, 0) == 0;
  ASSERT_TRUE(write_file(file_, "new"));
  EXPECT_EQ(status().st_mode & ALLPERMS, 0640);
  EXPECT_EQ(getxattr(file_.c_str(), "user.tag", nullptr, 0), has_attributes ? 3 : -1);
}

TEST_F(AtomicFiles, TheOwnerIsKeptByRootAndByAUserWhoMayNotChown) {
  if (chown(file_.c_str(), kOwner, kTeam) != 0) GTEST_SKIP() << "needs root";
  chmod(file_.c_str(), 0644);
  ASSERT_TRUE(write_file(file_, "root's"));
  EXPECT_FALSE(write_as_colleague());
  EXPECT_EQ(read_file(file_).value(), "root's");

  chmod(file_.c_str(), 0664);
  EXPECT_TRUE(write_as_colleague());
  EXPECT_EQ(read_file(file_).value(), "new");
  EXPECT_EQ(status().st_uid, kOwner);
  EXPECT_EQ(status().st_gid, kTeam);
  EXPECT_EQ(status().st_mode & ALLPERMS, 0664);
  EXPECT_EQ(file_count(), 1);
}

}  // namespace
}  // namespace druse
