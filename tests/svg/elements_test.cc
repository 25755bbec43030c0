// Shapes, structure and painting, as they come out in the scene.

#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "base/format.h"
#include "druse/path_data.h"
#include "loaded.h"
#include "svg/syntax/path_data.h"

namespace druse::svg {
namespace {

TEST(PathData, ShortFormsEqualTheirLongOnes) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"m1 2 3 4h1v1zl1 1", "M1 2L4 6L5 6L5 7ZM1 2L2 3"},
      {"M.5.5-1e1+2,\n3,4", "M0.5 0.5L-10 2L3 4"},
      {"M0 0c1 1 2 2 3 3s5 5 6 6", "M0 0C1 1 2 2 3 3C4 4 8 8 9 9"},
      {"M0 0q1 2 2 0t2 0S7 7 8 8", "M0 0Q1 2 2 0Q3-2 4 0C4 0 7 7 8 8"},
      {"M0 0a5 5 0 1110 0", "M0 0A5 5 0 1 1 10 0"},
      {"M0 0A0 5 0 0 0 1 1", "M0 0L1 1"},
  };
  for (const auto& [brief, full] : cases) {
    EXPECT_EQ(parse_path_data(brief).error, "") << brief;
    EXPECT_TRUE(parse_path_data(brief).path == parse_path_data(full).path) << brief;
  }
}

TEST(PathData, IsKeptUpToItsFirstError) {
  for (const std::string tail : {"L3", "Lx 3", "X", "A1 1 0 2 0 5 5", "L NaN 1", "L1e999 0"}) {
    const std::string text = "M0 0L1 1" + tail;
    const ParsedPath parsed = parse_path_data(text);
    EXPECT_EQ(parsed.path.size(), 2U) << tail;
    EXPECT_EQ(parsed.error, tail);
  }
  EXPECT_TRUE(parse_path_data("L1 1").path.empty());
  EXPECT_EQ(parse_path_data("M0 0H1z 2 2").error, "2 2");
}

TEST(PathData, FromAProgramIsValidToItsEndOrRefused) {
  EXPECT_TRUE(parse_path("M0 0h4v2h-4z").value() == Path::rect({0, 0, 4, 2}));
  EXPECT_EQ(to_string(parse_path("M0 0 X").error()), "line 1:6: the path data is not valid from \"X\"");
  EXPECT_EQ(to_string(parse_path("M0 0\nL1 1 L3").error()),
            "line 2:6: the path data is not valid from \"L3\"");
}

TEST(Shapes, HaveTheirBounds) {
  const std::vector<std::pair<std::string, Rect>> cases = {
      {"rect x='10%' y='10%' width='1in' height='4' rx='99'", {10, 20, 96, 4}},
      {"circle cx='1' r='2'", {-1, -2, 4, 4}},
      {"ellipse ry='3'", {-3, -3, 6, 6}},
      {"line x2='50%' y2='50%'", {0, 0, 50, 100}},
      {"polygon points='1,1 5,1 5,9 7'", {1, 1, 4, 8}},
  };
  for (const auto& [shape, expected] : cases)
    EXPECT_EQ(Loaded(formatted("<{} id='s'/>", shape)).bounds("s"), expected) << shape;
}

TEST(Shapes, WithoutSizeOrWithASingularTransformAreNotDrawn) {
  EXPECT_TRUE(Loaded(R"svg(<rect width="0" height="1"/><rect width="-1" height="1"/><circle/><path d="M1 1"/>
    <polygon points="1 1"/><circle r="1" transform="scale(0)"/><circle r="1" display="none"/>
    <defs><circle r="1"/></defs><flowRoot><circle r="1"/></flowRoot>)svg")
                  .shapes()
                  .empty());
}

TEST(Root, MissingAndPercentageSizesFollowTheViewBoxOrTheContent) {
  const std::vector<std::pair<std::string, Size>> cases = {
      {"width='72pt' height='1em'", {96, 16}},
      {"viewBox='5 5 40 20'", {40, 20}},
      {"viewBox='0 0 40 20' width='100%' height='50%'", {40, 20}},
      {"viewBox='0 0 40 20' width='80'", {80, 40}},
      {"viewBox='0 0 40 20' width='100%' style='height: 10px'", {20, 10}},
      {"", {30, 7}},
      {"width='50'", {50, 7}},
  };
  for (const auto& [attributes, expected] : cases) {
    const Loaded loaded(
        Document::parse(formatted("<svg {}><rect x='10' width='20' height='7'/></svg>", attributes)));
    EXPECT_TRUE(loaded.document().size() == expected) << attributes;
  }
}

TEST(Root, ItsBackgroundFillsTheViewportBehindTheContent) {
  const Loaded loaded(
      Document::parse(svg_text("<circle r='1'/>", "viewBox='-5 -5 10 10' style='background: lime'")));
  EXPECT_EQ(loaded.fill_colors(), (std::vector{kLime, kBlack}));
  EXPECT_EQ(loaded.bounds(loaded.shapes()[0]), (Rect{0, 0, 100, 200}));
  EXPECT_TRUE(loaded.document().user_transform() == (Transform{10, 0, 0, 10, 50, 100}));
}

TEST(Viewport, FitsItsViewBoxAndRebasesPercentages) {
  const std::vector<std::pair<std::string, Rect>> cases = {{"none", {5, 0, 40, 20}},
                                                           {"xMidYMid", {15, 0, 20, 20}},
                                                           {"xMaxYMin meet", {25, 0, 20, 20}},
                                                           {"xMinYMax slice", {5, -20, 40, 40}}};
  for (const auto& [aspect_ratio, expected] : cases) {
    const Loaded loaded(
        formatted("<svg x='5' width='40' height='20' viewBox='0 0 2 2' preserveAspectRatio='{}'>"
                  "<rect id='r' width='100%' height='100%'/></svg>",
                  aspect_ratio));
    EXPECT_EQ(loaded.bounds("r"), expected) << aspect_ratio;
  }
}

TEST(Use, PlacesAndStylesItsTarget) {
  const Loaded loaded(R"svg(
    <defs fill="red"><rect id="r" width="1" height="1"/><rect id="r" width="9" height="9"/></defs>
    <symbol id="s" viewBox="0 0 1 1" refX="center"><use href="#r"/></symbol>
    <use id="plain" href="#r" xlink:href="#s" x="2" transform="scale(3)" fill="lime"/>
    <use id="sized" xlink:href="#s" x="50" width="10" height="10"/>)svg");
  EXPECT_EQ(loaded.bounds("plain"), (Rect{6, 0, 3, 3}));
  EXPECT_EQ(loaded.bounds("sized"), (Rect{45, 0, 10, 10}));
  EXPECT_EQ(loaded.fill_colors(), (std::vector{kLime, kBlack}));
}

TEST(Use, AThousandInstancesAndTheOriginalShareOneGeometry) {
  for (const char* shape : {"<path d='M0 0H1V1'/>", "<circle r='1em'/>"}) {
    const Loaded loaded(formatted("<g id='g'>{}</g>{}", shape, repeated("<use href='#g'/>", 1000)));
    const std::vector<Node> shapes = loaded.shapes();
    ASSERT_EQ(shapes.size(), 1001U);
    ASSERT_TRUE(loaded.scene().geometry(shapes[0]));
    for (const Node node : shapes)
      ASSERT_TRUE(loaded.scene().geometry(node) == loaded.scene().geometry(shapes[0])) << shape;
  }
}

TEST(Use, InstancesWhoseOutlinesDifferDoNotShare) {
  const Loaded loaded(
      "<defs><circle id='c' r='1em'/></defs><use href='#c'/><use id='big' href='#c' font-size='30'/>");
  EXPECT_EQ(loaded.bounds("big"), (Rect{-30, -30, 60, 60}));
}

TEST(Use, SelectorsSeeOnlyTheCopy) {
  const Loaded loaded(R"(<style>.outer circle, g ~ g > circle, :root circle {fill: red}
    #inner:only-child > :first-child + circle {fill: lime}</style>
    <g class="outer"><g/><g id="inner"><circle r="1"/><circle r="1"/></g></g>
    <g class="outer"><use id="copy" href="#inner"/></g>)");
  EXPECT_EQ(loaded.fill_colors("inner"), (std::vector{kRed, kRed}));
  EXPECT_EQ(loaded.fill_colors("copy"), (std::vector{kBlack, kLime}));
}

TEST(Use, ASymbolHasItsOwnPlaceSizeAndTransform) {
  const Loaded loaded(R"svg(<symbol id="s" x="1" width="4" height="4" viewBox="0 0 1 1" transform="scale(2)">
    <rect width="1" height="1"/></symbol><use id="u" href="#s" y="5"/>)svg");
  EXPECT_EQ(loaded.bounds("u"), (Rect{2, 5, 8, 8}));
}

TEST(Display, ContentsKeepsAGroupsChildrenButNotItsTransform) {
  const Loaded loaded(R"svg(<g id="g" display="contents" transform="scale(9)" fill="lime"><circle r="1"/></g>
    <circle r="1" display="contents"/>)svg");
  EXPECT_EQ(loaded.fill_colors(), std::vector{kLime});
  EXPECT_EQ(loaded.bounds("g"), (Rect{-1, -1, 2, 2}));
}

TEST(References, CyclesEndWithAWarning) {
  for (const char* body : {
           "<g id='a'><use href='#a'/></g>",
           "<g id='a'><use href='#b'/></g><g id='b'><use href='#a'/></g>",
           "<clipPath id='a' clip-path='url(#a)'/><circle r='1' clip-path='url(#a)'/>",
           "<g mask='url(#a)'><mask id='a'><circle r='1' mask='url(#a)'/></mask><circle r='1'/></g>",
           ("<g fill='url(#a)'><pattern id='a' width='1' height='1'><circle r='1'/></pattern><circle "
            "r='1'/></g>"),
           "<g marker-end='url(#a)'><marker id='a'><path d='M0 0H1'/></marker><path d='M0 0H1'/></g>",
           "<linearGradient id='a' href='#a'/><circle r='1' fill='url(#a)'/>",
       }) {
    EXPECT_TRUE(Loaded(body).warned("itself")) << body;
  }
}

TEST(Switch, DrawsTheFirstChildWhoseConditionsHold) {
  const Loaded loaded(R"(<switch><title/>
    <circle r="1" requiredExtensions="urn:editor"/><circle r="1" systemLanguage=""/><circle r="1" systemLanguage="en"/>
    <circle r="1" systemLanguage="fr, de-AT" requiredFeatures="anything" fill="lime"/><circle r="1"/></switch>)",
                      {.languages = {"de"}});
  EXPECT_EQ(loaded.fill_colors(), std::vector{kLime});
}

TEST(Stroke, TakesItsStyleAndScalesDashesByPathLength) {
  const Loaded loaded(
      R"(<path id="p" d="M0 0H50" pathLength="10" stroke="red" stroke-width="3" stroke-opacity="50%"
    stroke-linecap="round" stroke-linejoin="miter-clip" stroke-miterlimit="2" stroke-dasharray="1, 2 3"
    stroke-dashoffset="-1" vector-effect="non-scaling-stroke"/>)");
  EXPECT_TRUE(loaded.stroke("p") ==
              (Stroke{kRed, 0.5, {3, LineCap::kRound, LineJoin::kMiterClip, 2, {5, 10, 15}, -5, true}}));
}

constexpr std::string_view kStops =
    "<stop stop-color='red'/><stop offset='2' stop-color='blue' stop-opacity='.5'/>";

TEST(Gradient, InheritsFromTemplatesAndMapsOntoTheBoundingBox) {
  const Loaded loaded(formatted(R"svg(
    <radialGradient id="base" spreadMethod="reflect" gradientTransform="scale(2)" x1="9">{}</radialGradient>
    <linearGradient id="g" href="#base" y2="50%"/>
    <rect id="r" x="1" y="2" width="10" height="20" fill="url(#g)"/>)svg",
                                kStops));
  const LinearGradient expected = {
      {0, 0}, {1, 0.5}, {{0, kRed}, {1, kBlue.with_alpha(0.5)}}, Spread::kReflect, {20, 0, 0, 40, 1, 2}};
  EXPECT_TRUE(loaded.fill("r").paint == Paint(expected));
}

TEST(Gradient, EachInheritsFromItsOwnAncestorsWhetherOrNotTheySetAnything) {
  const Loaded loaded(R"svg(<style>stop {stop-color: currentColor} #ruled {color: lime}</style>
    <g color="red">
      <defs><linearGradient id="plain"><stop/></linearGradient></defs>
      <defs color="blue"><linearGradient id="under"><stop/></linearGradient></defs>
      <defs><linearGradient id="ruled"><stop/></linearGradient>
            <linearGradient id="own" color="blue"><stop/></linearGradient>
            <linearGradient id="again"><stop/></linearGradient></defs>
    </g>
    <defs><linearGradient id="outside"><stop/></linearGradient></defs>
    <circle r="1" fill="url(#plain)"/><circle r="1" fill="url(#under)"/><circle r="1" fill="url(#ruled)"/>
    <circle r="1" fill="url(#own)"/><circle r="1" fill="url(#again)"/><circle r="1" fill="url(#outside)"/>)svg");
  EXPECT_EQ(loaded.fill_colors(), (std::vector{kRed, kBlue, kLime, kBlue, kRed, kBlack}));
}

TEST(Gradient, DegenerateOnesAreSolidOrFallBack) {
  const Loaded loaded(formatted(R"svg(
    <radialGradient id="point" r="0">{0}</radialGradient><linearGradient id="g">{0}</linearGradient>
    <linearGradient id="empty"/>
    <circle r="1" fill="url(#point)"/><path d="M0 0H9" fill="url(#g) lime"/>
    <circle r="1" fill="url(#missing) lime"/><circle r="1" fill="url(#empty) red"/>)svg",
                                kStops));
  EXPECT_EQ(loaded.fill_colors(), (std::vector{kBlue.with_alpha(0.5), kLime, kLime, Color::transparent()}));
}

TEST(Gradient, InLinearRgbIsLighterHalfway) {
  const Loaded loaded(
      R"svg(<linearGradient id="g" color-interpolation="linearRGB"><stop/><stop offset="1" stop-color="#fff"/>
    </linearGradient><circle id="c" r="1" fill="url(#g)"/>)svg");
  const auto& stops = std::get<LinearGradient>(loaded.fill("c").paint).stops;
  EXPECT_EQ(stops[stops.size() / 2].offset, 0.5);
  EXPECT_NEAR(stops[stops.size() / 2].color.red, 0.7354, 1e-3);
}

TEST(Pattern, UsersWithTheSameCellShareItsContent) {
  const Loaded loaded(
      R"svg(<pattern id="p" width="0.5" height="0.5" viewBox="0 0 1 1"><circle r="1"/></pattern>
    <g fill="url(#p)"><rect id="a" width="8" height="8"/><rect id="b" x="20" width="8" height="8"/>
    <rect id="c" width="4" height="4"/></g>)svg");
  const auto pattern = [&](std::string_view id) { return std::get<PatternPaint>(loaded.fill(id).paint); };
  EXPECT_TRUE(pattern("b") == (PatternPaint{pattern("a").content, {4, 4}, Transform::translate(20, 0)}));
  EXPECT_FALSE(pattern("c").content == pattern("a").content);
  EXPECT_EQ(loaded.bounds(pattern("a").content), (Rect{-4, -4, 8, 8}));
}

TEST(Pattern, WithoutContentFallsBack) {
  EXPECT_EQ(Loaded("<pattern id='p' width='1' height='1'/><circle r='1' fill='url(#p) lime'/>").fill_colors(),
            std::vector{kLime});
}

/// The position and direction in degrees of each marker on a path.
std::vector<std::array<long, 3>> marker_poses(std::string_view data, std::string_view orient = "auto") {
  const Loaded loaded(
      formatted("<marker id='m' orient='{}'><circle r='1'/></marker><path d='{}' style='marker: url(#m)'/>",
                orient, data));
  std::vector<std::array<long, 3>> poses;
  for (const Node shape : loaded.shapes()) {
    const Transform pose = loaded.scene().world_transform(shape);
    const long degrees = std::lround(std::atan2(pose.b, pose.a) * 180 / std::numbers::pi);
    poses.push_back({std::lround(pose.e), std::lround(pose.f), (degrees + 360) % 360});
  }
  poses.erase(poses.begin());  // The path itself.
  return poses;
}

TEST(Marker, TurnsHalfwayAtEachVertex) {
  using Poses = std::vector<std::array<long, 3>>;
  EXPECT_EQ(marker_poses("M0 0H9V9"), (Poses{{0, 0, 0}, {9, 0, 45}, {9, 9, 90}}));
  EXPECT_EQ(marker_poses("M0 0H9V9H0Z"),
            (Poses{{0, 0, 315}, {9, 0, 45}, {9, 9, 135}, {0, 9, 225}, {0, 0, 315}}));
  EXPECT_EQ(marker_poses("M0 0A5 5 0 0 1 10 0"), (Poses{{0, 0, 270}, {10, 0, 90}}));
  EXPECT_EQ(marker_poses("M0 0L0 0V9"), (Poses{{0, 0, 90}, {0, 0, 90}, {0, 9, 90}}));
  EXPECT_EQ(marker_poses("M0 0H9", "auto-start-reverse"), (Poses{{0, 0, 180}, {9, 0, 0}}));
  EXPECT_EQ(marker_poses("M0 0H9", "0.25turn"), (Poses{{0, 0, 90}, {9, 0, 90}}));
}

TEST(Marker, ScalesWithTheStrokeTakesContextPaintAndKeepsPaintOrder) {
  const Loaded loaded(R"svg(<marker id="m" viewBox="0 0 10 10" refX="10" markerWidth="2" markerHeight="2">
      <rect width="10" height="10" fill="context-stroke"/></marker>
    <path d="M0 0H50" fill="blue" stroke="lime" stroke-width="3" marker-end="url(#m)" paint-order="fill markers"/>)svg");
  EXPECT_EQ(loaded.fill_colors(), (std::vector{kBlue, kLime, Color::transparent()}));
  EXPECT_EQ(loaded.bounds(loaded.shapes()[1]), (Rect{44, 0, 6, 6}));
  EXPECT_EQ(loaded.scene().stroke(loaded.shapes()[0]), nullptr);
  EXPECT_NE(loaded.scene().stroke(loaded.shapes()[2]), nullptr);
}

TEST(ContextPaint, AGradientSpansTheWholeUse) {
  const Loaded loaded(formatted(R"svg(<linearGradient id="g">{}</linearGradient>
    <defs><g id="two" fill="context-fill"><rect width="1" height="1" transform="translate(9)"/><rect width="1" height="1"/></g></defs>
    <use id="u" href="#two" fill="url(#g)"/>)svg",
                                kStops));
  EXPECT_TRUE(std::get<LinearGradient>(loaded.fill("u").paint).transform == (Transform{10, 0, 0, 1, -9, 0}));
}

TEST(Document, WarnsThatScriptsAreNotRun) {
  EXPECT_TRUE(Loaded("<defs><script/></defs>").warned("scripts are not run"));
}

TEST(Document, NamesTheElementBehindEachNode) {
  const Loaded loaded(
      "<g id='1st'>\n<title/><circle r='1'/></g><defs><g id='unused'/></defs><circle id='c' r='1'/><g "
      "id='c'/>");
  EXPECT_EQ(loaded.document().ids(), (std::vector<std::string>{"1st", "c"}));
  const ElementInfo info = loaded.document().element_info(loaded.shapes()[0]).value_or(ElementInfo{});
  EXPECT_EQ(info.tag, "circle");
  EXPECT_EQ(info.line, 2U);
  EXPECT_EQ(info.selector, R"(#\000031st > circle:nth-child(2))");
  EXPECT_EQ(loaded.document().element_info(loaded.shapes()[1]).value_or(ElementInfo{}).selector,
            ":root > circle:nth-child(3)");
  EXPECT_FALSE(loaded.document().element_info(loaded.scene().root()));
}

TEST(Document, OnlyIdKeepsOneElementWhereItStands) {
  const std::string_view body =
      "<circle id='c' r='1'/><g fill='lime' transform='translate(5)'><circle r='9'/><use id='u' "
      "href='#c'/></g>";
  const Loaded loaded(body, {.only_id = "u"});
  EXPECT_EQ(loaded.fill_colors(), std::vector{kLime});
  EXPECT_EQ(loaded.bounds("u"), (Rect{4, -1, 2, 2}));
  EXPECT_EQ(load_error(svg_text(body), ErrorCode::kInvalidArgument, {.only_id = "x"}),
            "a.svg: no element has the id \"x\"");
}

}  // namespace
}  // namespace druse::svg
