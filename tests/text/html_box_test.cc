// Positions, borders and images in HTML labels.

#include <gtest/gtest.h>

#include "label.h"
#include "scene/store.h"

namespace druse::svg {
namespace {

bool is_under_a_clip(const Typeset& text, Node node) {
  for (; node; node = text.scene().parent(node)) {
    const scene::Attachments* attachments = text.scene().store().attachments(node);
    if (attachments != nullptr && attachments->clip) return true;
  }
  return false;
}

TEST(HtmlPosition, AnAbsoluteBoxStandsInThePaddingBoxOfItsContainer) {
  const auto box = [](std::string_view style) {
    return red_boxes(
        "position: relative; margin-left: 10px; width: 50px; height: 30px; padding: 5px; border: 2px solid",
        formatted("<div>a<div class='r' style='position: absolute; {}'>AB</div></div>", style));
  };
  EXPECT_EQ(box("left: 50%; top: 4px"), (Rects{{42, 6, 20, 10}}));
  EXPECT_EQ(box("right: 0; bottom: 0"), (Rects{{52, 32, 20, 10}}));
  EXPECT_EQ(box("inset: 1px 2px"), (Rects{{14, 3, 56, 38}}));
  EXPECT_EQ(box("inset: 0; margin: auto; width: 20px; height: 10px"), (Rects{{32, 17, 20, 10}}));
  EXPECT_EQ(box("left: 50%; top: 50%; transform: translate(-50%, -50%)"), (Rects{{32, 17, 20, 10}}));
  EXPECT_EQ(box("position: fixed; right: 0; top: 0"), (Rects{{80, 0, 20, 10}}));
  EXPECT_EQ(box(""), (Rects{{17, 17, 20, 10}}));
  EXPECT_EQ(box("display: inline"), (Rects{{22, 7, 20, 10}}));
}

TEST(HtmlPosition, PositionedBoxesLeaveTheFlowAlone) {
  EXPECT_EQ(places("", "a <span style='position: absolute; left: 50px'>b</span> c"),
            (Places{{0, 8}, {10, 8}, {50, 8}}));
  EXPECT_EQ(places("", "a<span style='position: relative; top: 3px; right: 1px'>b</span>c"),
            (Places{{0, 8}, {4, 11}, {10, 8}}));
  EXPECT_EQ(places("", "<div style='position: relative; left: 4px'>a</div>b"), (Places{{0, 18}, {4, 8}}));
  EXPECT_EQ(places("",
                   "a<span style='position: relative'>b<b style='position: absolute; left: 100%; top: "
                   "100%'>c</b></span>")
                .back(),
            (std::pair<double, double>(10, 18)));
}

TEST(HtmlPosition, ZIndexOrdersPainting) {
  const auto layer = [](std::string_view color, std::string_view z_index) {
    return formatted("<div style='position: absolute; inset: 0; background: {}; z-index: {}'/>", color,
                     z_index);
  };
  EXPECT_EQ(label("", layer("red", "2") + layer("lime", "auto") + layer("blue", "-1") + "<p id='text'>a</p>")
                .fill_colors(),
            (std::vector{kBlue, kBlack, kLime, kRed}));
  // A stacking context keeps its own.
  EXPECT_EQ(label("", "<div style='opacity: 0.5'>" + layer("red", "2") + "</div>" + layer("lime", "1"))
                .fill_colors(),
            (std::vector{kRed, kLime}));
}

TEST(HtmlPosition, OnlyAContainingBlockClipsAnAbsoluteBox) {
  const std::string_view content = "<div style='position: absolute'>a</div>";
  const Typeset free = label("overflow: auto; height: 2px", content);
  EXPECT_FALSE(is_under_a_clip(free, free.shapes().at(0)));
  const Typeset held = label("overflow: auto; height: 2px; position: relative", content);
  EXPECT_TRUE(is_under_a_clip(held, held.shapes().at(0)));
}

TEST(HtmlBorder, EachSideHasItsOwnWidthAndColour) {
  const Typeset text = label(
      "width: 20px; border-left: 4px solid red; border-bottom: thin solid; border-bottom-color: lime; "
      "border-top-width: 9px",
      "a");
  EXPECT_EQ(text.boxes(), (Rects{{0, 10, 24, 1}, {0, 0, 4, 11}, {4, 3, 5, 5}}));
  EXPECT_EQ(text.fill_colors(), (std::vector{kLime, kRed, kBlack}));
}

TEST(HtmlBorder, StylesSplitALineOrBreakIt) {
  EXPECT_EQ(red_boxes("height: 10px; border: 9px double red", ""), (Rects{{0, 0, 100, 28}, {6, 6, 88, 16}}));
  const Typeset dashed = label("width: 56px; border-top: 4px dashed", "");
  EXPECT_EQ(dashed.scene().stroke(dashed.shapes().at(0))->style.dashes, (Numbers{8, 4}));
  const std::vector<Color> shades = label("height: 10px; border: 2px inset red", "").fill_colors();
  ASSERT_EQ(shades.size(), 4U);
  EXPECT_LT(shades[0].red, shades[2].red);
}

TEST(HtmlBorder, EachCornerHasItsOwnRadii) {
  const auto curve_ends = [](std::string_view radii) {
    const Typeset text = label(formatted("height: 20px; background: red; {}", radii), "");
    Places ends;
    for (const Segment& segment : *text.scene().path(text.shapes().at(0))) {
      if (segment.degree() < 2) continue;
      for (const Point end : {segment.points[0], segment.end()}) ends.emplace_back(end.x, end.y);
    }
    return ends;
  };
  EXPECT_EQ(curve_ends("border-radius: 0 10% 4px 0 / 0 5px 6px"),
            (Places{{90, 0}, {100, 5}, {100, 14}, {96, 20}}));
  // Radii that are too large shrink together.
  EXPECT_EQ(curve_ends("border-bottom-left-radius: 80px 40px"), (Places{{40, 20}, {0, 0}}));
}

TEST(HtmlBorder, AShadowIsOffsetSpreadAndBlurred) {
  EXPECT_EQ(red_boxes("margin: 10px; height: 10px; box-shadow: 3px 4px 0 2px red", ""),
            (Rects{{11, 12, 84, 14}}));
  const Typeset blurred = label("height: 10px; box-shadow: 0 0 4px", "");
  EXPECT_NE(blurred.scene().filter(blurred.shapes().at(0)), nullptr);
}

TEST(HtmlBorder, AnOutlineLiesOutsideAndTakesNoRoom) {
  for (const char* radius : {"0", "3px"}) {
    EXPECT_EQ(
        red_boxes(
            formatted("margin: 10px; outline: 2px solid red; outline-offset: 1px; border-radius: {}", radius),
            "a"),
        (Rects{{7, 7, 86, 16}}));
  }
}

TEST(HtmlLabel, AnEditInsideItLaysItOutAgain) {
  Result<Document> document = Document::parse(
      svg_text(label_markup("",
                            "<svg xmlns='http://www.w3.org/2000/svg' id='icon' width='20' height='8'>"
                            "<rect id='mark' width='4' height='4'/></svg><span id='text'>a</span>")),
      {.font_size = 10, .fonts = std::make_shared<Fonts>(box_fonts())});
  ASSERT_TRUE(document);
  ASSERT_TRUE(document->find("#icon")->set_attribute("width", "30"));
  ASSERT_TRUE(document->find("#mark")->set_attribute("x", "2"));
  const Loaded edited(std::move(document));
  EXPECT_EQ(edited.bounds("text"), (Rect{30, 3, 5, 5}));
  EXPECT_EQ(edited.bounds("mark"), (Rect{2, 0, 4, 4}));
}

TEST(HtmlImage, TakesItsSizeFromItsFileAndItsAttributes) {
  const auto box = [](std::string_view attributes) {
    return label("", formatted("a<img {} src='data:image/svg+xml,&lt;svg "
                               "xmlns=\"http://www.w3.org/2000/svg\" width=\"20\" "
                               "height=\"10\">&lt;rect width=\"20\" height=\"10\"/>&lt;/svg>'/>",
                               attributes))
        .boxes()
        .back();
  };
  EXPECT_EQ(box(""), (Rect{5, 0, 20, 10}));
  EXPECT_EQ(box("height='20'"), (Rect{5, 0, 40, 20}));
  EXPECT_EQ(box("style='display: block; max-width: 10%'"), (Rect{0, 10, 10, 5}));
  EXPECT_EQ(box("width='40' height='40' style='object-fit: none'"), (Rect{15, 15, 20, 10}));
}

TEST(HtmlImage, PixelsAreStretchedUnlessTheyAreToFit) {
  const auto boxes = [](std::string_view style) {
    return label("",
                 formatted("<img width='40' height='20' style='{}' "
                           "src='data:image/gif;base64,R0lGODlhAQABAIAAAAAAAP///ywAAAAAAQABAAACAUwAOw=='/>",
                           style))
        .boxes();
  };
  EXPECT_EQ(boxes(""), (Rects{{0, 0, 40, 20}}));
  EXPECT_EQ(boxes("object-fit: contain"), (Rects{{10, 0, 20, 20}}));
}

TEST(HtmlImage, AnSvgElementIsABoxThatInheritsPaints) {
  const Typeset text =
      label("fill: lime; color: red",
            "a<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 2 1' width='20' style='margin-left: 3px'>"
            "<rect width='1' height='1'/></svg>b");
  EXPECT_EQ(text.boxes(), (Rects{{0, 5, 5, 5}, {28, 5, 5, 5}, {8, 0, 10, 10}}));
  EXPECT_EQ(text.fill_colors(), (std::vector{kRed, kRed, kLime}));
}

}  // namespace
}  // namespace druse::svg
