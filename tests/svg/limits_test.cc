// Each limit at its edge, and the deadline.

#include <gtest/gtest.h>

#include <algorithm>

#include "base/format.h"
#include "loaded.h"

namespace druse::svg {
namespace {

constexpr std::string_view kCircle = "<circle r='1'/>";
constexpr std::string_view kTwoPixels =
    "data:image/gif;base64,R0lGODlhAgABAIAAAAAAAP///ywAAAAAAgABAAACAgQKADs=";

TEST(Limits, EachAdmitsUpToItsValueAndNamesItselfPastIt) {
  const std::string plain = svg_text(kCircle);
  struct Case {
    std::string_view limit;
    std::uint64_t needed;
    std::string bytes;
  };
  const std::vector<Case> cases = {
      {"bytes", plain.size(), plain},
      {"bytes", gzip(plain).size() + plain.size(), gzip(plain)},
      {"bytes", svg_text("<image href='data:,%3Csvg/>'/>").size() + 6,
       svg_text("<image href='data:,%3Csvg/>'/>")},
      // Once where it is declared, and at each of three uses.
      {"entity_bytes", 400,
       "<!DOCTYPE svg [<!ENTITY e '" + repeated("x", 100) + "'>]>" +
           svg_text("<desc id='&e;'>&e;&e;</desc>")},
      {"entity_bytes", 200,
       "<!DOCTYPE svg [<!ATTLIST g a CDATA '" + repeated("x", 100) + "'>]>" + svg_text("<g/><g/>")},
      {"variable_bytes", 10, svg_text("<g style='--a: lime; fill: var(--a)'/>")},
      {"elements", 3, svg_text("<g/><g/>")},
      {"elements", 4, svg_text("<!-- --><?a b?><g/>")},
      // The defs, and five times a use with its copy of a group of two.
      {"elements", 21, svg_text("<defs><g id='a'><g/><g/></g></defs>" + repeated("<use href='#a'/>", 5))},
      {"nesting", 3, svg_text("<g><g/></g>")},
      {"nesting", 5, svg_text("<g id='a'/><use id='b' href='#a'/><use href='#b'/>")},
      {"segments", 7, svg_text("<path d='M0 0h1v1h1'/><polyline points='0 0 1 1 2 0'/>")},
      // Fifty along each line, and one more for where its pattern may start.
      {"dashes", 104, svg_text(repeated("<path d='M0 0h100' stroke='red' stroke-dasharray='1 1'/>", 2))},
      {"markers", 50,
       svg_text("<marker id='m'><g/></marker><path marker-mid='url(#m)' d='M0 0" + repeated("h1", 51) +
                "'/>")},
      // To find the rule and to test it, for each of two elements.
      {"selector_steps", 4, svg_text("<style>g {fill: red}</style><g/><g/>")},
      {"image_pixels", 2, svg_text(formatted("<image href='{}'/>", kTwoPixels))},
  };
  for (const LoadLimitField& field : kLoadLimitFields) {
    EXPECT_TRUE(std::ranges::contains(cases, field.name, &Case::limit)) << field.name;
    for (const Case& item : cases) {
      if (item.limit != field.name) continue;
      SCOPED_TRACE(item.bytes);
      LoadLimits limits;
      limits.*field.member = item.needed;
      EXPECT_EQ(Loaded(Document::parse(item.bytes, {.limits = limits})).warnings(), "");
      limits.*field.member = item.needed - 1;
      const std::string message = load_error(item.bytes, ErrorCode::kLimit, {.limits = limits});
      EXPECT_TRUE(message.starts_with("a.svg")) << message;
      EXPECT_TRUE(message.ends_with(
          formatted("past the limit of {} {} (raise it with {})", item.needed - 1, field.unit, field.flag)))
          << message;
    }
  }
}

TEST(Limits, CopiesAreCountedBeforeAnyIsMade) {
  // The first element would be refused for its segments.
  std::string body = "<path id='a0' d='M0 0h1v1'/>";
  for (int level = 1; level < 40; ++level)
    body += formatted("<g id='a{0}'><use href='#a{1}'/><use href='#a{1}'/></g>", level, level - 1);
  const LoadOptions options = {.limits = {.segments = 1}};
  EXPECT_TRUE(load_error(svg_text(body), ErrorCode::kLimit, options).contains("--max-elements"));
  EXPECT_EQ(Loaded("<defs>" + body + "</defs><use href='#a2'/>").shapes().size(), 4U);
}

TEST(Limits, TheLargestValuesAdmitEverything) {
  LoadLimits limits;
  for (const LoadLimitField& field : kLoadLimitFields) limits.*field.member = UINT64_MAX;
  EXPECT_EQ(Loaded(Document::parse(gzip(svg_text(kCircle)), {.limits = limits})).shapes().size(), 1U);
}

TEST(Limits, AnEntityMayBeFarLongerThanWhatUsesIt) {
  const std::string doctype = "<!DOCTYPE svg [<!ENTITY s 'fill:lime" + repeated(" ", 2000) + "'>]>";
  const Loaded loaded(Document::parse(doctype + svg_text(repeated("<circle r='1' style='&s;'/>", 600))));
  EXPECT_EQ(loaded.fill_colors(), std::vector(600, kLime));
}

TEST(Limits, AKilometreOfMillimetreDashesCountsForNone) {
  const Loaded loaded("<path id='a' d='M0 0h1e6' stroke='red' stroke-dasharray='1'/>",
                      {.limits = {.dashes = 0}});
  EXPECT_EQ(loaded.stroke("a").style.dashes, std::vector{1.0});
}

TEST(Limits, TheDeepestNestingAllowedFitsTheStack) {
  const int depth = static_cast<int>(LoadLimits{}.nesting) - 2;
  EXPECT_EQ(
      Loaded(repeated("<svg>", depth) + std::string(kCircle) + repeated("</svg>", depth)).shapes().size(),
      1U);
}

TEST(LoadDeadline, EndsALoadWhenItsTimeIsUpOrItIsCancelled) {
  EXPECT_TRUE(load_error(svg_text(kCircle), ErrorCode::kLimit, {.deadline = Deadline::after(0)})
                  .contains("--timeout"));
  const Deadline cancelled = Deadline::cancellable();
  cancelled.cancel();
  EXPECT_TRUE(
      load_error(svg_text(kCircle), ErrorCode::kCancelled, {.deadline = cancelled}).starts_with("a.svg"));
}

TEST(LoadDeadline, EndsWorkThatNoLimitWould) {
  std::string body = "<g id='a0'/>";
  for (int level = 1; level < 40; ++level)
    body += formatted("<g id='a{0}'><use href='#a{1}'/><use href='#a{1}'/></g>", level, level - 1);
  const LoadOptions options = {.deadline = Deadline::after(0.05), .limits = {.elements = UINT64_MAX}};
  EXPECT_TRUE(load_error(svg_text(body), ErrorCode::kLimit, options).contains("--timeout"));
}

TEST(LoadDeadline, DoesNotBindLaterEditsOrSeeks) {
  const Deadline deadline = Deadline::cancellable();
  Result<Document> document = Document::parse(svg_text(kCircle), {.deadline = deadline});
  ASSERT_TRUE(document);
  deadline.cancel();
  EXPECT_TRUE(document->root().insert("<g>" + repeated(kCircle, 200) + "</g>"));
  EXPECT_TRUE(document->seek(1));
}

}  // namespace
}  // namespace druse::svg
