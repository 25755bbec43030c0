#include "druse/inspect.h"

#include <gtest/gtest.h>

#include <map>
#include <numeric>
#include <random>

#include "base/format.h"
#include "inspect/element_costs.h"
#include "inspect/heat_map.h"
#include "renderer/back_ends.h"

namespace druse::inspect {
namespace {

Document parsed(const std::string& body) {
  return *Document::parse(R"(<svg xmlns="http://www.w3.org/2000/svg" width="64" height="32">)" + body +
                          "</svg>");
}

std::vector<Part> parts_of(const Document& document) {
  return visible_parts(document.scene(), {}, {0, 0, 64, 32});
}

/// `count` lines, in each of which `pattern` has its number, from 0, in place of {0}.
std::string lines(int count, std::string_view pattern) {
  std::string text;
  for (int index = 0; index < count; ++index) {
    std::string line(pattern);
    for (std::size_t at = line.find("{0}"); at != std::string::npos; at = line.find("{0}")) {
      line.replace(at, 3, std::to_string(index));
    }
    text += "\n" + line;
  }
  return text;
}

/// Searches a document on a pretended GPU, where a frame takes 1 ms, plus the price of each id in sight.
std::vector<profile::ElementCost> search(Document& document, const std::map<std::string, double>& prices_ms,
                                         std::uint32_t seed = 0) {
  const Scene& scene = document.scene();
  const auto in_sight = [&](Node node) {
    while (node && scene.visible(node)) node = scene.parent(node);
    return !node;
  };
  std::vector<std::pair<Node, double>> priced;
  priced.reserve(prices_ms.size());
  for (const auto& [id, price_ms] : prices_ms) priced.emplace_back(document.node(id), price_ms);

  std::mt19937 random(seed);
  double now_ms = 0;
  const auto frame = [&] {
    double frame_ms = 1;
    for (const auto& [node, price_ms] : priced) frame_ms += in_sight(node) ? price_ms : 0;
    now_ms += frame_ms * std::uniform_real_distribution(1.0, 1.1)(random);
    return Status();
  };
  profile::Meter meter({.frame = frame, .read_pixel = [] { return Status(); }},
                       {.clock = [&] { return now_ms; }});
  EXPECT_TRUE(meter.warm_up(100));
  const std::vector<Part> parts = parts_of(document);
  auto elements = find_costly_elements(meter, document, parts, 1000 * meter.typical_frame_ms());
  EXPECT_EQ(parts_of(document).size(), parts.size());
  return *elements;
}

constexpr std::string_view kGroup =
    R"(<g id="g{0}"><rect id="a{0}" width="9" height="9"/><rect id="b{0}" width="9" height="9"/></g>)";

TEST(ElementCosts, CostlyGroupAmongTwentyThatLookAlikeComesFirstAndNotItsWrapper) {
  Document document = parsed(R"(<rect width="64" height="32"/><g id="layer">)" + lines(20, kGroup) + "</g>");
  for (std::uint32_t costly = 0; costly < 20; costly += 3) {
    std::map<std::string, double> prices_ms;
    for (int group = 0; group < 20; ++group) prices_ms[formatted("g{}", group)] = 0.2;
    prices_ms[formatted("a{}", costly)] = prices_ms[formatted("b{}", costly)] = 2;
    const profile::ElementCost first = search(document, prices_ms, costly).at(0);
    EXPECT_EQ(first.id, formatted("g{}", costly));
    EXPECT_EQ(first.line, costly + 2);
    EXPECT_NEAR(first.cost.value_ms, 4.2 * 1.05, 0.3);
    EXPECT_TRUE(first.cost.significant);
  }
}

TEST(ElementCosts, GroupGivesWayToTheElementThatExplainsIt) {
  Document document = parsed(lines(3, kGroup));
  const auto elements = search(document, {{"b1", 6}, {"a1", 0.5}, {"a2", 1.5}, {"b2", 1.5}});
  EXPECT_EQ(elements.at(0).id, "b1");
  EXPECT_EQ(elements.at(1).id, "g2");
}

TEST(ElementCosts, FilteredGroupKeepsItsPlaceAndIsFoundWithoutAnId) {
  Document document = parsed(R"svg(<rect width="5" height="5"/>
      <g filter="blur(2px)"><rect id="inside" width="5" height="5"/></g>)svg");
  const auto elements = search(document, {{"inside", 5}});
  const auto group = std::ranges::find(elements, ":root > g:nth-child(2)", &profile::ElementCost::selector);
  ASSERT_NE(group, elements.end());
  EXPECT_NEAR(group->cost.value_ms, 5 * 1.05, 0.3);
}

TEST(ElementCosts, OneShapeIsFoundAmongAThousandSiblings) {
  Document document = parsed(lines(1000, R"(<rect id="r{0}" width="9" height="9"/>)"));
  EXPECT_EQ(search(document, {{"r617", 3}}).at(0).id, "r617");
}

TEST(ElementCosts, HiddenAndEmptyDocumentsHaveNone) {
  for (const char* body : {"", R"(<g display="none"><rect width="9" height="9"/></g>)"}) {
    Document document = parsed(body);
    EXPECT_TRUE(search(document, {}).empty());
  }
}

class HeatMapTest : public testing::TestWithParam<Backend> {};

DRUSE_TEST_ON(HeatMapTest, kTile, kCpu);

TileWork work_of(Document& document) {
  Renderer renderer = test::create_renderer(HeatMapTest::GetParam());
  return *TileWork::count(renderer, document.scene(), parts_of(document), {.width_px = 64, .height_px = 32});
}

constexpr std::string_view kVeil = R"(<rect x="-1" y="-1" width="66" height="34" fill-opacity="0.5"/>)";

TEST_P(HeatMapTest, SharesEachStageAmongTheTilesThatGiveItWork) {
  Document document = parsed(lines(2, kVeil) + R"svg(
      <filter id="f" filterUnits="userSpaceOnUse" x="48" y="16" width="16" height="16"><feOffset dx="1"/></filter>
      <rect x="50" y="20" width="4" height="4" filter="url(#f)" id="filtered"/>)svg");
  profile::Report report = {.timers = {.verdict = profile::Verdict::kTrusted},
                            .passes = {{"filter", {.median_ms = 10}}, {"shade", {.median_ms = 2}}}};
  const TileWork work = work_of(document);
  EXPECT_NE(document.scene().filter(document.node("filtered")), nullptr);
  const HeatMap map = work.heat_map(report);
  ASSERT_EQ(std::pair(map.columns, map.rows), std::pair(4U, 2U));
  EXPECT_EQ(map.tiles[0].layers, 2);
  EXPECT_EQ(map.tiles[7].layers, 3.5);
  EXPECT_LT(map.tiles[0].cost_ms, 2.0 / 8);
  EXPECT_GT(map.tiles[7].cost_ms, 10);
  const auto total_ms = [](const HeatMap& heat) {
    return std::accumulate(heat.tiles.begin(), heat.tiles.end(), 0.0,
                           [](double sum, const HeatMap::Tile& tile) { return sum + tile.cost_ms; });
  };
  EXPECT_NEAR(total_ms(map), 12, 1e-9);

  report.timers.verdict = profile::Verdict::kUntrusted;
  report.real_load.summary.median_ms = 3;
  EXPECT_NEAR(total_ms(work.heat_map(report)), 3, 1e-9);
}

TEST_P(HeatMapTest, VeilsAreLayersButThoseHiddenOrUnderACostlyFilterHardlyCount) {
  const auto layers = [](const std::string& body) {
    Document document = parsed(body);
    return work_of(document).effective_layers();
  };
  EXPECT_EQ(layers(lines(12, kVeil)), 12);
  EXPECT_EQ(layers(lines(12, kVeil) + R"(<rect x="-1" y="-1" width="66" height="34"/>)"), 1);
  EXPECT_LT(layers(R"svg(<g filter="blur(1px) sepia(1)">)svg" + lines(3, kVeil) + "</g>"), 1.5);
}

TEST(HeatMap, OnTheCpuEdgesTakeTheirShareOfShading) {
  Document document =
      parsed(R"(<path d="M2 2h9v9H2z"/><path d="M18 2)" + lines(40, "v9h.1v-9h.1") + R"(z"/>)");
  Renderer renderer;
  const TileWork work =
      *TileWork::count(renderer, document.scene(), parts_of(document), {.width_px = 64, .height_px = 32});
  profile::Report report = {.timers = {.verdict = profile::Verdict::kTrusted},
                            .passes = {{"shade", {.median_ms = 1}}}};
  EXPECT_EQ(work.heat_map(report).tiles[1].cost_ms, work.heat_map(report).tiles[0].cost_ms);
  report.timers.on_cpu = true;
  EXPECT_GT(work.heat_map(report).tiles[1].cost_ms, 2 * work.heat_map(report).tiles[0].cost_ms);
}

TEST(Inspection, OnTheCpuSpeaksOfNoGpu) {
  Document document = parsed(lines(2, kVeil));
  const Result<Inspection> found =
      inspect_document(document, {.width_px = 64, .height_px = 32, .budget_ms = 20, .find_elements = false});
  const profile::Report& report = found.value().report;
  EXPECT_EQ(report.setup.adapter, Renderer().adapter_name());
  EXPECT_EQ(report.timers.verdict, profile::Verdict::kTrusted);
  EXPECT_TRUE(std::ranges::contains(report.passes, "shade", &profile::PassCost::label));
  EXPECT_EQ(report.worst_frames.at(0).gpu_ms, 0);
  EXPECT_EQ(report.worst_frames.at(0).cpu_spans.size(), report.passes.size());
  EXPECT_EQ(found->heat_map.tiles.at(0).layers, 2);
  for (const std::string& text :
       {profile::to_text(report), profile::to_chrome_trace(report), to_html(*found).value()})
    EXPECT_FALSE(text.contains("GPU ") || text.contains(R"("GPU")") || text.contains("recording")) << text;
}

}  // namespace
}  // namespace druse::inspect
