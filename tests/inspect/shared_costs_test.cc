#include "inspect/shared_costs.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/format.h"
#include "documents.h"
#include "druse/filter.h"
#include "inspect/advice.h"
#include "inspect/cause_switches.h"
#include "renderer/back_ends.h"

namespace druse::inspect {
namespace {

using Names = std::multiset<std::string>;

Names causes_in(const Document& document) {
  Names names;
  for (const Cause& cause : list_causes(document, parts_of(document)))
    names.insert(formatted("{} {} x{}", to_string(cause.kind), cause.name, cause.users));
  return names;
}

constexpr std::string_view kEveryKind = R"svg(
    <style>.soft { filter: url(#blur) } .cut { clip-path: url(#disc); mask: url(#fade) }</style>
    <filter id="blur"><feGaussianBlur stdDeviation="1"/></filter>
    <clipPath id="disc"><circle cx="30" cy="16" r="12"/></clipPath>
    <mask id="fade"><rect width="64" height="32" fill="#888"/></mask>
    <pattern id="dots" width="4" height="4" patternUnits="userSpaceOnUse"><circle cx="2" cy="2" r="1"/></pattern>
    <marker id="tip" overflow="visible"><circle r="1" fill="red"/></marker>
    <defs><rect id="tile" class="soft" width="6" height="6" fill="blue"/></defs>
    <use href="#tile" x="2" y="2"/><use href="#tile" x="2" y="20"/>
    <rect class="cut soft" x="16" width="30" height="16" fill="green"/>
    <rect x="16" y="16" width="30" height="16" clip-path="url(#disc)"/>
    <g fill="url(#dots)" stroke="url(#dots)" stroke-width="2" stroke-dasharray="3 2" marker-mid="url(#tip)">
      <path d="M48 2h12v8h-12z"/><path class="note" d="M48 12h12v8h-12z"/>
    </g>
    <text class="note" x="44" y="31" font-size="12">ab<tspan id="more">c</tspan></text>)svg";

TEST(Causes, AreFoundThroughAttributesStyleSheetsInheritanceAndCopies) {
  EXPECT_EQ(causes_in(parsed(std::string(kEveryKind))),
            (Names{"filter #blur x3", "clip #disc x2", "mask #fade x1", "pattern #dots x2", "marker #tip x2",
                   "dashing dashing x2", "text text x1", "class .soft x3", "class .note x2"}));
}

TEST(Causes, ThatCssAloneDefinesAreNamedAsWritten) {
  EXPECT_EQ(
      causes_in(parsed(
          lines(2, R"svg(<rect width="9" height="9" style="filter: blur(1px) sepia(1);
                               clip-path: circle(); mask-image: linear-gradient(red, #0000)"/>)svg") +
          R"(<text y="9" style="text-shadow: 0 0 2px">a</text><svg><rect width="99" height="9"/></svg>)")),
      (Names{"filter blur(1px) sepia(1) x2", "clip clip-path x2", "mask mask-image x2",
             "filter text-shadow x1", "text text x1"}));
}

TEST(Causes, FollowEdits) {
  Document document = parsed(R"svg(
      <filter id="a"><feOffset/></filter><filter id="b"><feOffset/></filter>
      <clipPath id="c"><circle r="9"/></clipPath><clipPath id="d"><circle r="9"/></clipPath>
      <rect id="r" width="9" height="9" filter="url(#a)" clip-path="url(#c)"/>)svg");
  ASSERT_TRUE(document.find_id("r").set_style("filter", "url(#b)"));
  ASSERT_TRUE(document.find_id("r").set_style("clip-path", "url(#d)"));
  EXPECT_EQ(causes_in(document), (Names{"filter #b x1", "clip #d x1"}));
  ASSERT_TRUE(document.find_id("b").remove());
  EXPECT_EQ(causes_in(document), Names{"clip #d x1"});
}

TEST(Causes, AFilterWrittenAfreshForEachElementIsOneCause) {
  EXPECT_EQ(causes_in(parsed(lines(30, R"svg(
      <filter id="f{0}" x="{0}" y="0" width="9" height="9" filterUnits="userSpaceOnUse">
        <feGaussianBlur stdDeviation="2" result="effect{0}"/></filter>
      <rect x="{0}" width="4" height="4" filter="url(#f{0})"/>)svg") +
                             R"svg(
      <filter id="wide"><feGaussianBlur stdDeviation="9"/></filter><rect width="4" height="4" filter="url(#wide)"/>)svg")),
            (Names{"filter #f0 and 29 like it x30", "filter #wide x1"}));
}

TEST(Causes, LeaveOutClassesThatSayNothingNew) {
  EXPECT_EQ(causes_in(parsed(lines(3, R"(<rect class="all pair twin own{0}" width="9" height="9"/>)") +
                             R"(<rect class="all" width="9" height="9"/>)")),
            Names{"class .pair x3"});
}

class CauseSwitchesTest : public testing::TestWithParam<Backend> {};

DRUSE_TEST_ON(CauseSwitchesTest, kCpu, kTile, kSlug);

TEST_P(CauseSwitchesTest, DrawWhatTheDocumentWouldWithoutTheCauseAndThenRestoreIt) {
  const std::map<std::string, std::string> rules = {
      {"#blur", "* { filter: none !important }"},
      {"#disc", "* { clip-path: none !important }"},
      {"#fade", "* { mask: none !important }"},
      {"#dots", "g path { fill: rgb(50% 50% 50% / 50%); stroke: rgb(50% 50% 50% / 50%) }"},
      {"#tip", "* { marker: none }"},
      {"dashing", "* { stroke-dasharray: none }"},
      {"text", "text { display: none }"},
      {".soft", ".soft { display: none }"},
      {".note", ".note { display: none }"}};
  Renderer renderer = test::create_renderer(GetParam());
  const auto pixels = [&](Document& document) {
    return renderer.snapshot(document.scene(), {}, 64, 32)->pixels;
  };
  const auto most_difference = [](const auto& one, const auto& other) {
    int most = 0;
    for (std::size_t index = 0; index < one.size(); ++index)
      most = std::max(most, std::abs(one[index] - other[index]));
    return most;
  };
  Document document = parsed(std::string(kEveryKind));
  const auto whole = pixels(document);
  const std::vector<Cause> causes = list_causes(document, parts_of(document));
  {
    CauseSwitches switches(document.scene());
    for (const Cause& cause : causes) {
      Document without = parsed(std::string(kEveryKind) + "<style>" + rules.at(cause.name) + "</style>");
      switches.set(cause, false);
      EXPECT_NE(pixels(document), whole) << cause.name;
      // CSS rounds the plain colour to eight bits.
      EXPECT_LE(most_difference(pixels(document), pixels(without)), cause.name == "#dots" ? 1 : 0)
          << cause.name;
      switches.set(cause, true);
      EXPECT_EQ(pixels(document), whole) << cause.name;
    }
    // No frame sees the first two changes.
    for (const bool on : {false, true, false}) {
      for (const Cause& cause : causes) switches.set(cause, on);
    }
    EXPECT_NE(pixels(document), whole);
  }
  EXPECT_EQ(pixels(document), whole);
}

/// A shape takes 1 ms, and a filter 1 ms for each unit of its blur.
double frame_ms_of(const Scene& scene, Node node) {
  if (!scene.visible(node)) return 0;
  double total_ms = scene.is_shape(node) ? 1 : 0;
  if (const auto filter = scene.filter(node))
    total_ms += std::get<fe::GaussianBlur>(filter->primitives.at(0).operation).deviation.x;
  for (Node child = scene.first_child(node); child; child = scene.next_sibling(child))
    total_ms += frame_ms_of(scene, child);
  return total_ms;
}

/// The shared causes that the time of 250 frames finds, and the advice if the elements cost alike.
profile::Report ablated(Document& document, Noise noise = {}, std::uint32_t seed = 0) {
  Scene& scene = document.scene();
  PretendedGpu gpu([&] { return frame_ms_of(scene, scene.root()); }, noise, seed);
  profile::Report report = {.real_load = {.summary = {.median_ms = gpu.time_of(1)}}, .spread_evenly = true};
  const double start_ms = gpu.meter.now_ms();
  report.shared = *find_shared_costs(gpu.meter, scene, list_causes(document, parts_of(document)),
                                     SourceText(document), gpu.time_of(250));
  // Close results are measured again past the budget.
  EXPECT_LT(gpu.meter.now_ms() - start_ms, gpu.time_of(500));
  advise(report);
  return report;
}

std::string blur(std::string_view id, std::string_view deviation) {
  return formatted(R"(<filter id="{}"><feGaussianBlur stdDeviation="{}"/></filter>)", id, deviation);
}

constexpr std::string_view kPlain = R"(<rect width="9" height="9"/>)";

TEST(SharedCosts, AFilterComesBeforeTheClassAndTheTextThatUseIt) {
  Document document = parsed("\n" + blur("f", "8") + "<style>.raised { filter: url(#f) }</style>" +
                             lines(20, kPlain) + lines(5, R"(<rect class="raised" width="9" height="9"/>)") +
                             lines(5, R"(<text class="raised" y="9">a</text>)"));
  int right = 0;
  for (std::uint32_t seed = 0; seed < 100; ++seed) {
    const profile::Report report = ablated(document, kBusy, seed);
    right += report.shared.at(0).name == "#f" && report.diagnosis.advice.contains("#f") ? 1 : 0;
  }
  EXPECT_GE(right, 98);

  const profile::Report report = ablated(document, kQuiet);
  ASSERT_EQ(report.shared.size(), 3U);
  EXPECT_NEAR(report.shared[0].cost.value_ms, 80, 0.1);
  EXPECT_NEAR(report.shared[1].cost.value_ms, 5, 0.1);
  EXPECT_NEAR(report.shared[2].cost.value_ms, 5, 0.1);
  EXPECT_EQ(report.shared[0].source.line, 2U);
  EXPECT_TRUE(report.diagnosis.advice.starts_with(
      "Start with the filter #f: on 10 elements, it is 73% of the frame."));
  EXPECT_FALSE(report.spread_evenly);
}

TEST(SharedCosts, OneCostlyFilterIsSingledOutOfHundredsAndTheRestAreMeasuredTogether) {
  Document document = parsed(
      lines(100, blur("f{0}", "0.5{0}") + R"svg(<rect width="9" height="9" filter="url(#f{0})"/>)svg") +
      blur("costly", "300") + R"svg(<rect width="9" height="9" filter="url(#costly)"/>)svg");
  const profile::Report report = ablated(document, {.jitter = 0.03});
  ASSERT_EQ(report.shared.size(), 2U);
  EXPECT_EQ(report.shared[0].name, "#costly");
  EXPECT_TRUE(report.shared[1].name.ends_with(" and 99 more")) << report.shared[1].name;
  EXPECT_EQ(report.shared[1].users, 100U);
  EXPECT_TRUE(report.shared[0].cost.significant && report.shared[1].cost.significant);
}

TEST(SharedCosts, OneCostlyClassIsFoundAmongHundreds) {
  Document document =
      parsed(lines(200, R"(<rect class="c{0}" width="9" height="9"/><circle class="c{0}" r="4"/>)") +
             lines(300, R"(<rect class="dots" width="9" height="9"/>)"));
  const profile::Report report = ablated(document);
  EXPECT_EQ(report.shared.at(0).name, ".dots");
  EXPECT_TRUE(report.diagnosis.advice.starts_with(
      "The cost is spread evenly over the 300 elements of the class .dots"));
}

TEST(SharedCosts, ClassesThatDivideTheDrawingAreNoPlaceToStart) {
  Document document = parsed(
      lines(9, R"(<rect class="odd" width="9" height="9"/><rect class="even" width="9" height="9"/>)"));
  EXPECT_TRUE(ablated(document).diagnosis.advice.starts_with("The cost is spread evenly: no element"));
}

TEST(SharedCosts, NoiseMakesNoFindingOfWhatCostsNothing) {
  Document document = parsed(lines(3, R"svg(<clipPath id="c{0}"><circle r="9"/></clipPath>
      <rect width="9" height="9" clip-path="url(#c{0})"/>)svg"));
  int findings = 0;
  for (std::uint32_t seed = 0; seed < 400; ++seed) {
    for (const profile::SharedCost& cause : ablated(document, kBusy, seed).shared)
      findings += cause.cost.significant ? 1 : 0;
  }
  EXPECT_LE(findings, 1);
}

TEST(SharedCosts, AFailureAtAnyMomentLeavesTheDocumentAsItWas) {
  Document document = parsed(std::string(kEveryKind));
  Scene& scene = document.scene();
  Renderer renderer;
  const auto state = [&] {
    return std::pair(document.to_svg(), renderer.snapshot(scene, {}, 64, 32)->pixels);
  };
  const auto before = state();
  for (std::uint32_t most_frames = 0;; most_frames += 13) {
    PretendedGpu gpu([&] { return frame_ms_of(scene, scene.root()); }, kQuiet, 0);
    gpu.most_frames = most_frames;
    const bool finished = find_shared_costs(gpu.meter, scene, list_causes(document, parts_of(document)),
                                            SourceText(document), gpu.time_of(250))
                              .has_value();
    ASSERT_EQ(state(), before) << most_frames;
    if (finished) break;
  }
}

TEST(Advice, AFrameThatGoesIntoFiltersIsNotCalledGeometryBound) {
  const auto diagnosis_with = [](double filter_ms) {
    profile::Report report = {.real_load = {.summary = {.median_ms = 27}},
                              .passes = {{"filter", {.median_ms = filter_ms}}},
                              .hottest = "filter",
                              .diagnosis = {.bound = profile::Bound::kGeometry, .geometry_ms = 15}};
    advise(report);
    return report.diagnosis;
  };
  EXPECT_EQ(diagnosis_with(12).bound, profile::Bound::kGeometry);
  const profile::Diagnosis withheld = diagnosis_with(23);
  EXPECT_EQ(std::tuple(withheld.bound, withheld.geometry_ms, withheld.undivided_ms),
            std::tuple(profile::Bound::kUnclear, 4.0, 11.0));
}

}  // namespace
}  // namespace druse::inspect
