#include "druse/runtime_directory.h"

#include <gtest/gtest.h>
#include <unistd.h>

#include <atomic>
#include <cstdlib>
#include <filesystem>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "druse/device.h"

namespace druse {
namespace {

class RuntimeDirectoryTest : public testing::Test {
 protected:
  ~RuntimeDirectoryTest() override { set_variable(original_); }

  static std::optional<std::string> variable() {
    const char* value = std::getenv(kName);
    return value != nullptr ? std::optional<std::string>(value) : std::nullopt;
  }
  static void set_variable(const std::optional<std::string>& value) {
    ASSERT_EQ(value ? setenv(kName, value->c_str(), 1) : unsetenv(kName), 0);
  }
  static std::vector<std::string> whole_environment() {
    std::vector<std::string> entries;
    for (char** entry = environ; *entry != nullptr; ++entry) entries.emplace_back(*entry);
    return entries;
  }

 private:
  static constexpr const char* kName = "XDG_RUNTIME_DIR";
  std::optional<std::string> original_ = variable();
};

TEST_F(RuntimeDirectoryTest, DevicesOpenQuietlyAndLeaveTheEnvironmentAsItWas) {
  const std::vector<std::optional<std::string>> unusable = {
      std::nullopt, "", ".", "/no/such/folder", "/proc", "/proc/self/exe", "/tmp" + std::string(100, '/')};
  for (const auto& value : unusable) {
    SCOPED_TRACE(value.value_or("unset"));
    set_variable(value);
    const auto before = whole_environment();
    testing::internal::CaptureStderr();
    EXPECT_FALSE(list_adapters().empty());
    EXPECT_TRUE(Device::create());
    EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
    EXPECT_EQ(whole_environment(), before);
  }
}

TEST_F(RuntimeDirectoryTest, AUsableFolderIsKept) {
  set_variable("/tmp");
  const ScopedRuntimeDirectory scope;
  EXPECT_EQ(variable(), "/tmp");
}

TEST_F(RuntimeDirectoryTest, ThePrivateFolderLastsUntilTheLastScopeEnds) {
  set_variable(std::nullopt);
  std::optional<ScopedRuntimeDirectory> first(std::in_place);
  const std::string folder = variable().value();
  std::optional<ScopedRuntimeDirectory> second(std::in_place);
  first.reset();
  EXPECT_EQ(variable(), folder);
  EXPECT_EQ(std::filesystem::status(folder).permissions(), std::filesystem::perms::owner_all);
  second.reset();
  EXPECT_EQ(variable(), std::nullopt);
  EXPECT_FALSE(std::filesystem::exists(folder));
}

TEST_F(RuntimeDirectoryTest, VariablesSetInsideAScopeOutlastIt) {
  constexpr const char* kOther = "DRUSE_TEST_VARIABLE";
  for (const char* value : {"added", "replaced"}) {
    set_variable("/no/such/folder");
    {
      const ScopedRuntimeDirectory scope;
      setenv(kOther, value, 1);
    }
    EXPECT_STREQ(std::getenv(kOther), value);
    EXPECT_EQ(variable(), "/no/such/folder");
  }
  unsetenv(kOther);
}

TEST_F(RuntimeDirectoryTest, EachThreadInAScopeSeesAFolder) {
  set_variable("/no/such/folder");
  std::atomic<int> failures = 0;
  const auto enter_scopes = [&] {
    for (int i = 0; i < 200; ++i) {
      const ScopedRuntimeDirectory scope;
      if (!std::filesystem::is_directory(variable().value_or(""))) ++failures;
    }
  };
  std::thread other(enter_scopes);
  enter_scopes();
  other.join();
  EXPECT_EQ(failures, 0);
  EXPECT_EQ(variable(), "/no/such/folder");
}

}  // namespace
}  // namespace druse
