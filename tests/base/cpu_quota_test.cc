#include "base/native/cpu_quota.h"

#include <gtest/gtest.h>
#include <unistd.h>

#include <fstream>
#include <string>

namespace druse {
namespace {

class CpuQuota : public testing::Test {
 protected:
  void TearDown() override { std::filesystem::remove_all(root_); }

  void write(const std::string& name, const std::string& text) const {
    std::filesystem::create_directories((root_ / name).parent_path());
    std::ofstream(root_ / name) << text;
  }

  std::filesystem::path root_ = testing::TempDir() + "druse-cgroups-" + std::to_string(getpid());
};

TEST_F(CpuQuota, IsNothingWithoutALimit) {
  EXPECT_EQ(cpu_quota_cores(root_), std::nullopt);
  write("proc/self/cgroup", "1:cpu:/\n0::/\n");
  write("sys/fs/cgroup/cpu.max", "max 100000\n");
  write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n");
  write("sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
  EXPECT_EQ(cpu_quota_cores(root_), std::nullopt);
}

TEST_F(CpuQuota, IsTheLeastOfAGroupAndItsAncestorsRoundedUp) {
  write("proc/self/cgroup", "0::/pod/app\n");
  write("sys/fs/cgroup/pod/app/cpu.max", "800000 100000\n");
  EXPECT_EQ(cpu_quota_cores(root_), 8);
  write("sys/fs/cgroup/pod/cpu.max", "250000 100000\n");
  EXPECT_EQ(cpu_quota_cores(root_), 3);
}

TEST_F(CpuQuota, IsFoundAtTheRootOfAVersion1Container) {
  write("proc/self/cgroup", "5:cpuset:/docker/a\n4:cpu,cpuacct:/docker/a\n");
  write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "50000\n");
  write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
  EXPECT_EQ(cpu_quota_cores(root_), 1);
}

}  // namespace
}  // namespace druse
