// The bounds past which the excess is left out, each at its edge.

#include <gtest/gtest.h>

#include <functional>

#include "base/format.h"
#include "loaded.h"

namespace druse::svg {
namespace {

std::string styled_circle(const std::string& sheet) { return "<style>" + sheet + "</style><circle r='1'/>"; }

std::string filtered_circle(const std::string& primitives) {
  return "<filter id='f'>" + primitives + "</filter><circle r='1' filter='url(#f)'/>";
}

TEST(FixedBounds, EachIsSilentAtItsValueAndWarnsPastIt) {
  struct Case {
    int bound;
    std::function<std::string(int)> body;
  };
  const std::vector<Case> cases = {
      {32,
       [](int n) {
         return styled_circle(repeated("@media all {", n - 1) + "g {fill:red}" + repeated("}", n - 1));
       }},
      {32, [](int n) { return styled_circle(repeated(":not(", n - 1) + "g" + repeated(")", n - 1) + "{}"); }},
      {64, [](int n) { return styled_circle(repeated("g ", n) + "{fill:red}"); }},
      {256, [](int n) { return styled_circle(repeated("@import 'data:text/css,g{}';", n)); }},
      {256,
       [](int n) {
         return "<linearGradient id='g0'><stop/><stop/></linearGradient>" +
                numbered("<linearGradient id='g{0}' href='#g{1}'/>", n - 1) +
                formatted("<circle r='1' fill='url(#g{})'/>", n - 1);
       }},
      {1024, [](int n) { return filtered_circle(repeated("<feOffset/>", n)); }},
      {1024, [](int n) { return "<circle r='1' filter='" + repeated("sepia() ", n) + "'/>"; }},
      {1024,
       [](int n) {
         return filtered_circle(
             formatted("<feConvolveMatrix order='{} 1' kernelMatrix='{}'/>", n, repeated("1 ", n)));
       }},
      {64,
       [](int n) {
         return "<circle r='1'>" + numbered("<set attributeName='a{0}' to='1'/>", n) + "</circle>";
       }},
  };
  const LoadOptions options = {.time_seconds = 0};
  for (const auto& [bound, body] : cases) {
    SCOPED_TRACE(body(2));
    EXPECT_EQ(Loaded(body(bound), options).warnings(), "");
    const Loaded past(body(bound + 1), options);
    EXPECT_NE(past.warnings(), "");
    EXPECT_EQ(past.shapes().size(), 1U);
  }
}

TEST(FixedBounds, OnlyTheTopmostAnimationsOfAValueCount) {
  for (const int count : {255, 256, 257}) {
    const Loaded loaded(
        "<rect id='a' width='1' height='1'>" +
            repeated("<animate attributeName='x' values='1' dur='9' additive='sum'/>", count) + "</rect>",
        {.time_seconds = 1});
    EXPECT_EQ(loaded.bounds("a").x, std::min(count, 256));
  }
}

TEST(FixedBounds, OneWarningStandsForAllPastTheFirst200) {
  EXPECT_FALSE(Loaded(numbered("<unknown{0}/>", 200)).warned("further warnings"));
  const Loaded past(numbered("<unknown{0}/>", 201));
  EXPECT_TRUE(past.warned("further warnings"));
  EXPECT_EQ(Loaded(numbered("<unknown{0}/>", 999)).document().warnings().size(), 201U);
}

}  // namespace
}  // namespace druse::svg
