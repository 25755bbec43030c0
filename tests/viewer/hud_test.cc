#include "view/hud.h"

#include <gtest/gtest.h>

namespace druse::cli {
namespace {

/// A row with a bar, as it is laid out.
struct ShownRow {
  std::string text;
  Rect label, value, track, bar;
};

Rect box_of(const Element& element) { return element.bounds().value().value(); }

/// The rows of the whole frame, a pass of three quarters of it, and a pass of the rest.
std::vector<ShownRow> rows_of_frame(Hud& hud, std::uint64_t frame_ns, const std::string& first_label) {
  profile::Timeline timeline(1, {.max_sample_ms = 1e6});
  const profile::PassStamps passes[] = {{first_label, 0, frame_ns * 3 / 4},
                                        {"shade", frame_ns * 3 / 4, frame_ns}};
  timeline.add({.passes = passes});
  hud.show(describe_frames(timeline, {}, nullptr, Backend::kTile));

  std::vector<ShownRow> rows;
  Element group = const_cast<Document&>(hud.document()).find_id("panel").next_sibling();
  while (rows.size() < 3) {
    group = group.next_sibling();
    const Element label = group.first_child();
    const Element track = label.next_sibling().next_sibling().first_child();
    rows.push_back({label.text().value(), box_of(label), box_of(label.next_sibling()), box_of(track),
                    box_of(track.next_sibling())});
  }
  return rows;
}

TEST(Hud, BarsKeepTheirProportionsInFramesOfAnyLength) {
  Hud hud = Hud::create().value();
  for (const std::uint64_t frame_ns : {100'000U, 16'000'000U, 100'000'000U, 4'000'000'000U}) {
    const std::vector<ShownRow> rows = rows_of_frame(hud, frame_ns, "cull");
    EXPECT_GE(rows[0].bar.width, 0.39 * rows[0].track.width) << frame_ns;
    EXPECT_LT(rows[0].bar.width, rows[0].track.width) << frame_ns;
    EXPECT_NEAR(rows[1].bar.width, 0.75 * rows[0].bar.width, 0.01) << frame_ns;
    EXPECT_NEAR(rows[2].bar.width, 0.25 * rows[0].bar.width, 0.01) << frame_ns;
  }
}

TEST(Hud, NoLabelTouchesItsBarItsValueOrTheRowAbove) {
  Hud hud = Hud::create().value();
  for (const std::string& label :
       {std::string("jagged glyphs"), std::string(200, 'W'), "é" + std::string(99, 'y')}) {
    const std::vector<ShownRow> rows = rows_of_frame(hud, 100'000'000, label);
    EXPECT_EQ(rows[1].text.ends_with("…"), label.size() > 99);
    EXPECT_TRUE(rows[1].text.starts_with(label.substr(0, 13)));
    double above = 0;
    for (const ShownRow& row : rows) {
      EXPECT_GT(row.label.y, above);
      EXPECT_LT(row.label.right(), row.value.x);
      EXPECT_LT(std::max(row.label.bottom(), row.value.bottom()), row.track.y);
      above = row.track.bottom();
    }
  }
}

}  // namespace
}  // namespace druse::cli
