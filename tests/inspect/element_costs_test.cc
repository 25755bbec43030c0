#include "inspect/element_costs.h"

#include <map>
#include <set>

#include "base/format.h"
#include "documents.h"

namespace druse::inspect {
namespace {

using Prices = std::map<std::string, double>;

/// Searches for the time of 300 frames, each of which takes 1 ms, plus the price of each id in sight.
ElementCosts search(Document& document, const Prices& prices_ms, Noise noise = {}, std::uint32_t seed = 0) {
  const Scene& scene = document.scene();
  std::vector<std::pair<Node, double>> priced;
  priced.reserve(prices_ms.size());
  for (const auto& [id, price_ms] : prices_ms) priced.emplace_back(document.node(id), price_ms);
  const auto frame_ms = [&] {
    double total_ms = 1;
    for (auto [node, price_ms] : priced) {
      while (node && scene.visible(node)) node = scene.parent(node);
      total_ms += node ? 0 : price_ms;
    }
    return total_ms;
  };
  PretendedGpu gpu(frame_ms, noise, seed);
  const std::vector<Part> parts = parts_of(document);
  auto costs = find_costly_elements(gpu.meter, document, parts, SourceText(document), gpu.time_of(300));
  EXPECT_EQ(parts_of(document).size(), parts.size());
  return *costs;
}

std::set<std::string> findings_of(const ElementCosts& costs) {
  std::set<std::string> ids;
  for (const profile::ElementCost& element : costs.elements) {
    if (element.cost.significant) ids.insert(element.id);
  }
  return ids;
}

/// For the groups of kGroup, in which one shape has most of the cost.
Prices equal_prices(int groups) {
  Prices prices_ms;
  for (int group = 0; group < groups; ++group) {
    prices_ms[formatted("a{}", group)] = 0.8;
    prices_ms[formatted("g{}", group)] = 0.2;
  }
  return prices_ms;
}

constexpr std::string_view kGroup =
    R"(<g id="g{0}"><rect id="a{0}" width="9" height="9"/><rect id="b{0}" width="9" height="9"/></g>)";

TEST(ElementCosts, CostlyGroupAmongTwentyThatLookAlikeComesFirstAndNotItsWrapper) {
  Document document = parsed(R"(<rect width="64" height="32"/><g id="layer">)" + lines(20, kGroup) + "</g>");
  for (std::uint32_t costly = 0; costly < 20; costly += 3) {
    std::map<std::string, double> prices_ms;
    for (int group = 0; group < 20; ++group) prices_ms[formatted("g{}", group)] = 0.2;
    prices_ms[formatted("a{}", costly)] = prices_ms[formatted("b{}", costly)] = 2;
    const profile::ElementCost first = search(document, prices_ms, {}, costly).elements.at(0);
    EXPECT_EQ(first.id, formatted("g{}", costly));
    EXPECT_EQ(first.line, costly + 2);
    EXPECT_NEAR(first.cost.value_ms, 4.2 * 1.05, 0.3);
    EXPECT_TRUE(first.cost.significant);
  }
}

TEST(ElementCosts, WrapperNeverHidesAFindingOnABusyMachine) {
  Document document = parsed(R"(<rect width="64" height="32"/><g id="layer">)" + lines(20, kGroup) + "</g>");
  Prices prices_ms;
  for (int group = 0; group < 20; ++group) prices_ms[formatted("g{}", group)] = 0.2;
  prices_ms["g7"] = 4;
  int found = 0;
  for (std::uint32_t seed = 0; seed < 100; ++seed) {
    const auto ids = findings_of(search(document, prices_ms, {.jitter = 0.6, .burst_chance = 0.4}, seed));
    EXPECT_FALSE(ids.contains("g7") && ids.contains("layer")) << seed;
    found += ids.contains("g7") ? 1 : 0;
  }
  // This much noise blurs the cost in about three runs of ten.
  EXPECT_GE(found, 65);
}

TEST(ElementCosts, GroupGivesWayToTheElementThatExplainsIt) {
  Document document = parsed(lines(3, kGroup));
  const auto elements = search(document, {{"b1", 6}, {"a1", 0.5}, {"a2", 1.5}, {"b2", 1.5}}).elements;
  EXPECT_EQ(elements.at(0).id, "b1");
  EXPECT_EQ(elements.at(1).id, "g2");
}

TEST(ElementCosts, FilteredGroupKeepsItsPlaceAndIsFoundWithoutAnId) {
  Document document = parsed(R"svg(<rect width="5" height="5"/>
      <g filter="blur(2px)"><rect id="inside" width="5" height="5"/></g>)svg");
  const auto elements = search(document, {{"inside", 5}}).elements;
  const auto group = std::ranges::find(elements, ":root > g:nth-child(2)", &profile::ElementCost::selector);
  ASSERT_NE(group, elements.end());
  EXPECT_NEAR(group->cost.value_ms, 5 * 1.05, 0.3);
}

TEST(ElementCosts, OneShapeIsFoundAmongAThousandSiblings) {
  Document document = parsed(lines(1000, R"(<rect id="r{0}" width="9" height="9"/>)"));
  EXPECT_EQ(search(document, {{"r617", 3}}).elements.at(0).id, "r617");
}

TEST(ElementCosts, HiddenAndEmptyDocumentsHaveNone) {
  for (const char* body : {"", R"(<g display="none"><rect width="9" height="9"/></g>)"}) {
    Document document = parsed(body);
    EXPECT_TRUE(search(document, {}).elements.empty());
  }
}

TEST(ElementCosts, IdenticalElementsAreNoFindingsThoughAQuietMachineResolvesTheirCost) {
  for (const int count : {4, 20, 200}) {
    Document document = parsed(R"(<g id="layer">)" + lines(count, kGroup) + "</g>");
    const ElementCosts costs = search(document, equal_prices(count), kQuiet);
    EXPECT_GT(costs.elements.at(0).cost.low_ms, 0) << count;
    EXPECT_EQ(findings_of(costs), std::set<std::string>()) << count;
    EXPECT_TRUE(costs.spread_evenly) << count;
  }
}

TEST(ElementCosts, CostIsSpreadEvenlyInOneLayerOverABackdrop) {
  Document document = parsed(R"(<rect width="64" height="32"/><g id="layer">)" + lines(20, kGroup) + "</g>");
  EXPECT_TRUE(search(document, equal_prices(20)).spread_evenly);
}

TEST(ElementCosts, NoiseMakesNoFindingAmongIdenticalElements) {
  Document document = parsed(lines(60, kGroup));
  const Prices prices_ms = equal_prices(60);
  int with_findings = 0;
  int even = 0;
  for (std::uint32_t seed = 0; seed < 200; ++seed) {
    const ElementCosts costs = search(document, prices_ms, seed % 2 == 0 ? kBusy : Noise(), seed);
    with_findings += findings_of(costs).empty() ? 0 : 1;
    even += costs.spread_evenly ? 1 : 0;
  }
  EXPECT_EQ(with_findings, 0);
  EXPECT_GE(even, 190);
}

TEST(ElementCosts, NoiseThatCouldHideAnyCostIsNoSignOfEvenness) {
  Document document = parsed(lines(60, kGroup));
  int even = 0;
  for (std::uint32_t seed = 0; seed < 20; ++seed)
    even +=
        search(document, equal_prices(60), {.jitter = 30, .burst_chance = 0.5}, seed).spread_evenly ? 1 : 0;
  EXPECT_LE(even, 2);
}

TEST(ElementCosts, ThreeCostlyOnesAmongManyThatLookAlikeAreAllFindings) {
  Document document = parsed(lines(200, kGroup));
  for (std::uint32_t seed = 0; seed < 10; ++seed) {
    Prices prices_ms = equal_prices(200);
    const std::set<std::string> costly = {formatted("g{}", seed), formatted("g{}", 70 + 3 * seed),
                                          formatted("g{}", 199 - 7 * seed)};
    for (const std::string& id : costly) prices_ms[id] = 150;
    const ElementCosts costs = search(document, prices_ms, {.jitter = 0.05}, seed);
    EXPECT_EQ(findings_of(costs), costly) << seed;
    EXPECT_FALSE(costs.spread_evenly);
  }
}

TEST(ElementCosts, AFewLargeOnesAmongManySmallOnesAllStandOut) {
  Document document = parsed(lines(50, R"(<rect width="1" height="1"/>)") +
                             lines(5, R"(<rect id="r{0}" width="64" height="32"/>)"));
  EXPECT_EQ(
      findings_of(search(document, {{"r0", 3}, {"r1", 3}, {"r2", 3}, {"r3", 3}, {"r4", 3}}, kQuiet)).size(),
      5U);
}

TEST(ElementCosts, ACostlyOneIsAFindingOnABusyMachine) {
  Document document = parsed(lines(20, kGroup));
  Prices prices_ms = equal_prices(20);
  prices_ms["g13"] = 40;
  int right = 0;
  for (std::uint32_t seed = 0; seed < 100; ++seed)
    right += findings_of(search(document, prices_ms, kBusy, seed)) == std::set<std::string>{"g13"} ? 1 : 0;
  EXPECT_GE(right, 95);
}

}  // namespace
}  // namespace druse::inspect
