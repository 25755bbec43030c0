#include "druse/profile/html.h"

#include <gtest/gtest.h>

#include <cmath>

namespace druse::profile {
namespace {

/// Without the style and the script, which name every class.
std::string main_of(const std::vector<HtmlSection>& sections) {
  const std::string page = to_html(sections);
  return page.substr(page.find("<main>"), page.find("</main>") - page.find("<main>"));
}

std::size_t occurrences(std::string_view text, std::string_view part) {
  std::size_t count = 0;
  for (std::size_t at = text.find(part); at != std::string_view::npos; at = text.find(part, at + 1)) ++count;
  return count;
}

/// Every part is there, and every string is `text`.
HtmlSection section_saying(const std::string& text) {
  const SourceLines source = {.file = text, .line = 8, .first_line = 7, .lines = {"before", text, "after"}};
  const Estimate cost = {.value_ms = 1, .low_ms = 0.5, .high_ms = 2, .significant = true};
  const FrameRecord frame = {
      .number = 7, .cpu_ms = 1, .gpu_ms = 4, .cpu_spans = {{text, 0, 1}}, .passes = {{text, 1, 2}}};
  HtmlSection section = {.picture_png = {1, 2, 3, 4},
                         .heat = {{text, text, 1, 1, 1, 1, {1}, text}},
                         .baseline = Comparison{{text}, {text}, {{Change::Kind::kPass, text, 0.5, 2, true}}}};
  Report& report = section.report;
  report.setup = {text, text, text, 40, 20};
  report.real_load.summary.median_ms = 3;
  report.timers = {.verdict = Verdict::kTrusted, .reasons = {text}};
  report.passes = {{.label = text, .summary = {.median_ms = 2}, .source = source}};
  report.hottest = text;
  report.diagnosis = {.bound = Bound::kFill, .advice = text, .fill_ms = 2};
  report.hottest_diagnosis = report.diagnosis;
  report.elements = {{text, text, text, 8, cost, source}};
  report.shared = {{text, text, 2, cost, source}};
  report.pixel_ratios = {{1.5, 60, 30, report.real_load}};
  report.counters.draw_calls = 12;
  report.worst_frames = report.recent_frames = {frame};
  report.warnings = report.notes = {text};
  return section;
}

TEST(HtmlReport, TextFromUsersAddsNoMarkup) {
  const auto page_saying = [](const std::string& text) {
    return to_html(std::vector{section_saying(text), section_saying(text)});
  };
  const std::string plain = page_saying("word");
  const std::string hostile = page_saying(std::string("</script><b x='1' y=\"2\">{}&\xE2\x80\xAE") + '\0');
  for (const char* special : {"<", ">", "\"", "'"})
    EXPECT_EQ(occurrences(hostile, special), occurrences(plain, special)) << special;
  EXPECT_TRUE(hostile.contains("&lt;/script&gt;&lt;b x=&#39;1&#39; y=&quot;2&quot;&gt;{}&amp;\uFFFD\uFFFD"));
  EXPECT_FALSE(hostile.contains('\0'));
}

TEST(HtmlReport, HasAPanelForEachPartWithDataAndNoOther) {
  const std::string full = main_of({section_saying("word")});
  for (const std::string title :
       {"Difference from the baseline", "Shared causes", "Elements", "Passes", "Causes",
        "Device pixel ratios", "Where the work is", "Frame times", "Worst frames", "Counters", "Notes"})
    EXPECT_TRUE(full.contains("<h3>" + title + "</h3>")) << title;
  EXPECT_LT(full.find("fill-bound"), full.find("<h3>"));
  EXPECT_TRUE(full.contains("base64,AQIDBA==\""));
  EXPECT_FALSE(main_of({HtmlSection()}).contains("<h3>"));
  EXPECT_TRUE(to_html({}).ends_with("</html>\n"));
}

TEST(HtmlReport, MarksTheSourceLineAndTheRegression) {
  const std::string page = main_of({section_saying("word")});
  EXPECT_TRUE(page.contains(R"(<span data-line="7">before</span><mark data-line="8">word</mark>)"));
  EXPECT_TRUE(
      page.contains(R"(regression</span></span><small>0.500 ms → 2.00 ms</small><span class="figure">4.0×)"));
}

TEST(HtmlReport, SpansLieOnTheirAxisAndUntrustedOnesAreMarked) {
  HtmlSection section = section_saying("word");
  EXPECT_TRUE(main_of({section}).contains(R"(left:25.00%;width:50.00%" title="word: 2.00 ms")"));
  EXPECT_FALSE(main_of({section}).contains("untrusted"));
  section.report.timers.verdict = Verdict::kUntrusted;
  const std::string page = main_of({section});
  EXPECT_EQ(occurrences(page, "lane untrusted"), 1);
  EXPECT_TRUE(page.contains("GPU 4.00 ms (untrusted)") && page.contains("Untrusted readings"));
}

TEST(HtmlReport, ColdCellsAreNotDrawnAndABrokenLayerIsLeftOut) {
  HtmlSection section = {
      .heat = {{.name = "Short", .columns = 9, .rows = 9, .cell_width = 1, .cell_height = 1, .values = {1}}}};
  section.report.cost_grid = {.columns = 3, .rows = 2, .costs_ms = {0, 4, 4, 2, 0.01, NAN}};
  const std::string page = main_of({section});
  EXPECT_TRUE(page.contains(
      R"(><path style="--heat:0.500" d="M0 1H1v1H0"/><path style="--heat:1.000" d="M1 0H3v1H1"/></svg>)"));
  EXPECT_EQ(occurrences(page, "<path"), 2);
  EXPECT_FALSE(page.contains("Short"));
}

TEST(HtmlReport, ACostThatIsEverywhereDoesNotVeilThePicture) {
  HtmlSection section;
  section.report.cost_grid = {.columns = 4, .rows = 1, .costs_ms = {4, 4.1, 4, 5}};
  const std::string page = main_of({section});
  EXPECT_TRUE(page.contains(R"(><path style="--heat:0.250" d="M3 0H4v1H3"/></svg>)"));
  EXPECT_EQ(occurrences(page, "<path"), 1);
}

TEST(HtmlReport, SeveralPointsAreListedAndLinked) {
  const std::string page = main_of({section_saying("street"), section_saying("city")});
  EXPECT_TRUE(page.contains(R"(<a href="#point-1">city</a>)") &&
              page.contains(R"(<article id="point-1"><h2>city)"));
  EXPECT_TRUE(page.contains("heat-0") && page.contains("heat-1"));
}

}  // namespace
}  // namespace druse::profile
