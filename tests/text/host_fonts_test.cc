// Fonts in the host's folders, and Fontconfig's rules about them.

#include <gtest/gtest.h>
#include <unistd.h>

#include <cstdlib>
#include <optional>

#include "base/file.h"
#include "base/format.h"
#include "typeset.h"

namespace druse::svg {
namespace {

namespace fs = std::filesystem;

/// The width of `a` tells the fonts apart: 5 px in Boxes, 9 in Arial, 11 in Ящики and 12 in Noto Sans.
class HostFonts : public testing::Test {
 protected:
  HostFonts() {
    fs::create_directories(folder_);
    if (const char* file = std::getenv("FONTCONFIG_FILE")) earlier_settings_ = file;
    setenv("FONTCONFIG_FILE", (folder_ / "fonts.conf").c_str(), /*overwrite=*/1);
  }
  ~HostFonts() override {
    earlier_settings_ ? setenv("FONTCONFIG_FILE", earlier_settings_->c_str(), 1)
                      : unsetenv("FONTCONFIG_FILE");
    fs::remove_all(folder_);
  }

  const fs::path& folder() const { return folder_; }

  double width(std::string_view families, std::string_view rules, FontOptions options = {}) const {
    EXPECT_TRUE(write_file(folder_ / "fonts.conf",
                           formatted("<fontconfig><dir>{}</dir><cachedir>{}</cachedir>{}</fontconfig>",
                                     test_file("installed").string(), folder_.string(), rules)));
    const Typeset text(formatted("<text font-family='{}'>a</text>", families),
                       std::make_shared<Fonts>(std::move(options)));
    EXPECT_EQ(text.warnings(), "") << families;
    return text.widths().at(0);
  }

 private:
  fs::path folder_ = fs::path(testing::TempDir()) / formatted("druse-host-fonts-{}", getpid());
  std::optional<std::string> earlier_settings_;
};

std::string alias(std::string_view family, std::string_view kind, std::string_view other) {
  return formatted("<alias><family>{0}</family><{1}><family>{2}</family></{1}></alias>", family, kind, other);
}

TEST_F(HostFonts, AreFoundThroughLinkedFoldersOnceEach) {
  fs::create_directory_symlink(test_file("installed"), folder() / "linked");
  fs::create_directory_symlink(test_file("installed"), folder() / "again");
  fs::create_directory_symlink(folder(), folder() / "circle");
  fs::create_symlink("loop", folder() / "loop");
  const auto fonts = std::make_shared<Fonts>(FontOptions{.system_fonts = false, .dirs = {folder()}});
  const Typeset text("<text font-family='Arial'>a</text>", fonts);
  EXPECT_EQ(text.widths(), Numbers{9});
  EXPECT_EQ(text.warnings(), "");
  EXPECT_EQ(fonts->list().size(), Fonts(box_fonts()).list().size());
}

TEST_F(HostFonts, AnAliasStandsInForAMissingFamilyButADefaultDoesNot) {
  EXPECT_EQ(width("Brand, Boxes", alias("Brand", "prefer", "Arial")), 9);
  EXPECT_EQ(width("Brand, Boxes", alias("Brand", "accept", "Arial")), 9);
  EXPECT_EQ(width("Brand, Boxes", alias("Brand", "default", "Arial")), 5);
  EXPECT_EQ(width("Boxes", alias("Boxes", "prefer", "Arial")), 5);
  EXPECT_EQ(width("ЯЩИКИ", ""), 11);
}

TEST_F(HostFonts, AStrongRuleReplacesAnInstalledFamilyButNotTheUsersOwn) {
  constexpr std::string_view kRule =
      "<match><test name='family'><string>Arial</string></test>"
      "<edit name='family' mode='prepend' binding='strong'><string>Boxes</string></edit></match>";
  EXPECT_EQ(width("Arial", kRule), 5);
  EXPECT_EQ(width("Arial", kRule, {.files = {test_file("installed/arial.ttf")}}), 9);
}

TEST_F(HostFonts, AGenericFamilyIsTheCallersThenTheSystemsThenTheBrowsers) {
  const std::string chosen = alias("sans-serif", "prefer", "Boxes");
  EXPECT_EQ(width("sans-serif", ""), 9);
  EXPECT_EQ(width("sans-serif", chosen), 5);
  EXPECT_EQ(width("sans-serif", alias("sans-serif", "prefer", "DejaVu Sans") + chosen), 5);
  EXPECT_EQ(width("sans-serif", alias("sans-serif", "prefer", "Noto Sans") + chosen), 12);
  EXPECT_EQ(width("sans-serif", chosen, {.sans_serif_family = "Ящики"}), 11);
  EXPECT_EQ(width("system-ui", chosen + alias("system-ui", "prefer", "Ящики")), 11);
  EXPECT_EQ(width("system-ui", chosen), 5);
}

}  // namespace
}  // namespace druse::svg
