// The work of a load grows as the document does. The limits are its counters.

#include <functional>
#include <string>
#include <vector>

#include "../svg/loaded.h"
#include "base/format.h"
#include "svg/edit/editor.h"

namespace druse::svg {
namespace {

/// What a load has spent.
struct LoadWork {
  Status status;
  std::uint64_t selector_steps;
  std::uint64_t items;
};

LoadWork work_of(std::string_view body, const LoadLimits& limits = {}) {
  Editor editor(host_platform(), {.limits = limits}, {});
  Report& report = editor.converter().report();
  const std::uint64_t items = report.allowance(Limit::kItems).left();
  Status status = editor.load(svg_text(body), "a.svg", {});
  return {std::move(status), limits.selector_steps - report.allowance(Limit::kSelectorSteps).left(),
          items - report.allowance(Limit::kItems).left()};
}

/// `body` makes that many shapes, all of them lime.
void expect_linear(const std::function<std::string(int)>& body) {
  SCOPED_TRACE(body(2));
  const LoadWork few = work_of(body(100));
  const LoadWork many = work_of(body(1000));
  ASSERT_TRUE(few.status && many.status);
  EXPECT_LE(many.selector_steps, 15 * few.selector_steps);
  EXPECT_LE(many.items, 15 * few.items);
  EXPECT_EQ(Loaded(body(100)).fill_colors(), std::vector(100, kLime));
}

TEST(LoadGrowth, IconsThatEachHaveASheet) {
  for (const std::string sheet : {
           ".a {{fill: lime}} .b {{fill: red}}",
           ".a {{fill: lime; stroke: rgb({0} 0 0); enable-background: new 0 0 {0} {0}}}",
           ".a, .own{0} {{fill: lime !important}}",
           "svg {{& .a:not(.b) {{fill: lime}}}}",
           "@layer {{.a {{fill: lime}}}}",
           "@media all {{@scope (svg) {{.a {{fill: lime; --n: {0}}}}}}}",
           "@scope {{.a {{fill: lime}}}}",
           "@scope (#i{0}) {{.a {{fill: lime}}}}",
           "#i{0} {{.a {{fill: lime}}}}",
           "[data-icon='{0}'] .a {{fill: lime}}",
           ".a[data-v{0}] {{fill: lime}}",
       }) {
    expect_linear([&](int count) {
      return numbered("<svg id='i{0}' data-icon='{0}'><style><![CDATA[" + sheet +
                          "]]></style><circle r='1' class='a' data-v{0}=''/></svg>",
                      count);
    });
  }
}

TEST(LoadGrowth, ARuleForEachShape) {
  for (const std::string selector : {
           ":nth-child({0})",
           "circle.a:nth-last-child({0})",
           "g > circle:nth-of-type({0})",
           ":nth-last-of-type({0})",
           ":nth-child(5000n + {0})",
           ":nth-child({0} of .a)",
           ".a[data-n='n{0}-']",
           "[data-n='N{0}-' i]",
           "[data-n^='n{0}-']",
           "[data-n$='n{0}-']",
           "[data-n*='n{0}-']",
           "[data-n~='n{0}-']",
           "[data-n|='n{0}']",
           ".a.c{0}",
           ":is(.c{0})",
           ".c{1} + circle, .c1",
       }) {
    expect_linear([&](int count) {
      return "<style>" + numbered(selector + "{{fill: lime}}", count) + "</style><g>" +
             numbered("<circle r='1' class='a c{0}' data-n='n{0}-'/>", count) + "</g>";
    });
  }
  expect_linear([](int count) {
    return "<style>" + numbered("g:nth-child({0}) > circle {{fill: lime}}", count) + "</style><a>" +
           repeated("<g><circle r='1'/></g>", count) + "</a>";
  });
}

TEST(LoadGrowth, ARepeatedSelectorKeepsTheOrderOfTheCascade) {
  for (const std::string_view sheet : {
           ".a {fill: red} .b {fill: red} .a {fill: lime}",
           ".a {fill: red} .a {fill: red} .b {fill: lime} .a {stroke: red}",
           ".a {fill: lime} .a {fill: bogus} .a {fill: wrong}",
           ".a {fill: lime !important} .a {fill: red}",
           "@layer {.a {fill: lime !important}} @layer {.a {fill: red !important}}",
           ".a {fill: lime} @layer {.a {fill: red}}",
           "svg {.a {fill: lime}} g {.a {fill: red}}",
           "circle {fill: lime}</style><style>@namespace 'other'; circle {fill: red}",
           ".a {fill: lime} @scope (g) {.a {fill: red}}",
       }) {
    EXPECT_EQ(Loaded(formatted("<style>{}</style><circle r='1' class='a b'/>", sheet)).fill_colors(),
              std::vector{kLime})
        << sheet;
  }
}

std::string doubling_masks(int levels) {
  return "<mask id='m0'><circle r='1'/></mask>" +
         numbered("<mask id='m{0}'><circle r='1' mask='url(#m{1})'/><circle r='1' mask='url(#m{1})'/></mask>",
                  levels) +
         formatted("<circle r='1' mask='url(#m{})'/>", levels);
}

TEST(LoadGrowth, DoublingMasksAreRefusedLongBeforeTheyAreAllMade) {
  const LoadWork work = work_of(doubling_masks(40), {.elements = 100'000});
  ASSERT_FALSE(work.status);
  EXPECT_TRUE(work.status.error().message.contains("--max-elements"));
  EXPECT_LT(work.items, 5000 * kItemsPerElement);
}

TEST(LoadGrowth, DoublingMasksThatJustFitAreAllMade) {
  const std::uint64_t items = work_of(doubling_masks(10)).items;
  const LoadWork tight = work_of(doubling_masks(10), {.elements = items / kItemsPerElement});
  EXPECT_TRUE(tight.status);
  // Styles that the dry run computed are kept.
  EXPECT_GE(tight.items, items - items / 100);
}

}  // namespace
}  // namespace druse::svg
