// What edits cost, in counters.

#include <malloc.h>

#include <deque>
#include <functional>
#include <string>

#include "allocation_counter.h"
#include "base/format.h"
#include "druse/document.h"
#include "renderer/rig.h"

namespace druse::test {
namespace {

/// A document that a renderer follows.
class Shown {
 public:
  struct Cost : Counters {
    std::uint64_t heap_allocations = 0;
    MemoryUse memory;
    bool drawn = false;
  };

  Shown(Backend backend, const std::string& body)
      : document_(Document::parse("<svg width='32' height='32'>" + body + "</svg>",
                                  {.fonts = std::make_shared<Fonts>(FontOptions{.system_fonts = false})})
                      .value()),
        renderer_(create_renderer(backend, {.reserved_scratch_bytes = 1U << 20U})) {
    EXPECT_TRUE(renderer_.render_and_wait(document_.scene(), view_, target_));
  }

  Element operator[](std::string_view id) { return document_.find_id(id); }
  View& view() { return view_; }
  Image picture() const { return target_.read().value(); }

  Cost frame(const std::function<Status()>& edit) {
    const std::uint64_t before = heap_allocations();
    EXPECT_TRUE(edit());
    const Frame drawn = renderer_.render_and_wait(document_.scene(), view_, target_).value();
    return {drawn.counters, heap_allocations() - before, drawn.memory, drawn.drawn};
  }

 private:
  Document document_;
  Renderer renderer_;
  Target target_ = renderer_.create_target(32, 32).value();
  View view_;
};

std::string crowd(int count) {
  std::string body =
      "<style>.hot {fill: red}</style><clipPath id='c'><circle r='60'/></clipPath><g id='all' "
      "clip-path='url(#c)'>";
  for (int index = 0; index < count; ++index) body += formatted("<circle cx='{}' cy='30' r='1'/>", index);
  return body + "<path id='one' d='M0 0H9V9z' stroke='blue'/></g>";
}

TEST(EditCost, TypedSettersAllocateNothingFromTheFirstCall) {
  Document document = Document::parse("<svg width='32' height='32'>" + crowd(10) + "</svg>").value();
  Element one = document.find_id("one");
  Element all = document.find_id("all");
  const std::uint64_t before = heap_allocations();
  const bool done = one.set_transform(Transform::translate(3, 0)) && one.set_opacity(0.5) &&
                    one.set_fill(kRed) && one.set_stroke(kGreen) && all.set_transform(Transform::scale(2)) &&
                    all.set_opacity(0.5);
  EXPECT_EQ(heap_allocations(), before);
  EXPECT_TRUE(done);
  EXPECT_EQ(one.bounds().value(), (Rect{6, 0, 18, 18}));
}

class FrameCost : public testing::TestWithParam<Backend> {};

DRUSE_TEST_ON(FrameCost, kTile, kCpu);

TEST_P(FrameCost, DoesNotDependOnTheRestOfTheDocument) {
  struct Case {
    std::function<Status(Shown&)> edit;
    std::uint64_t path_encodes;
  };
  const std::vector<Case> cases = {
      {[](Shown& shown) { return shown["one"].set_transform(Transform::translate(3, 0)); }, 0},
      {[](Shown& shown) { return shown["all"].set_transform(Transform::translate(1, 0)); }, 0},
      {[](Shown& shown) { return shown["all"].set_attribute("transform", "translate(2)"); }, 0},
      {[](Shown& shown) { return shown["all"].set_style("opacity", ".5"); }, 0},
      {[](Shown& shown) { return shown["one"].set_attribute("fill", "lime"); }, 0},
      {[](Shown& shown) { return shown["one"].set_class("hot"); }, 0},
      {[](Shown& shown) { return shown["one"].set_attribute("d", "M0 0H12V9z"); }, 1},
      {[](Shown& shown) {
         return shown["all"].insert("<circle cx='20' r='5'/>").transform([](const Element&) {});
       },
       1},
      {[](Shown& shown) { return shown["one"].remove(); }, 0},
  };
  Shown small(GetParam(), crowd(100));
  Shown large(GetParam(), crowd(5000));
  for (std::size_t index = 0; index < cases.size(); ++index) {
    SCOPED_TRACE(index);
    const Image earlier = large.picture();
    const Shown::Cost few = small.frame([&] { return cases[index].edit(small); });
    const Shown::Cost many = large.frame([&] { return cases[index].edit(large); });
    EXPECT_NE(large.picture(), earlier);
    EXPECT_EQ(many.path_encodes, cases[index].path_encodes);
    EXPECT_EQ(many.buffer_write_bytes, few.buffer_write_bytes);
    EXPECT_LT(many.heap_allocations, 200U);
  }
}

TEST_P(FrameCost, ReachesUsersOfAResourceAndNothingElse) {
  const std::string users = R"svg(<linearGradient id="g"><stop id="stop"/><stop offset="1"/></linearGradient>
    <defs><path id="p" d="M0 0H9V9z" fill="url(#g)"/></defs><use href="#p"/><use href="#p" x="10"/><use href="#p" x="20"/>
    <text id="label" y="22">abba</text>)svg";
  Shown shown(GetParam(), crowd(2000) + users);
  const auto cost = [&](const std::function<Status()>& edit) {
    const Image earlier = shown.picture();
    const Shown::Cost spent = shown.frame(edit);
    EXPECT_NE(shown.picture(), earlier);
    EXPECT_LT(spent.buffer_write_bytes, 4096U);
    return spent;
  };
  EXPECT_EQ(cost([&] { return shown["stop"].set_attribute("stop-color", "red"); }).path_encodes, 0U);
  EXPECT_EQ(cost([&] { return shown["p"].set_attribute("d", "M0 0H9V12z"); }).path_encodes, 1U);
  EXPECT_EQ(cost([&] { return shown["label"].set_fill(kRed); }).path_encodes, 0U);
  EXPECT_EQ(cost([&] { return shown["label"].set_text("baa"); }).path_encodes, 0U);
  EXPECT_FALSE(shown.frame([&] { return shown["p"].set_attribute("d", "M0 0H9V12z"); }).drawn);
}

/// Set DRUSE_EDIT_FRAMES for a longer run.
TEST_P(FrameCost, InsertsRemovalsAndZoomsLeaveMemoryBounded) {
  const char* const wanted = std::getenv("DRUSE_EDIT_FRAMES");
  const int frames = wanted != nullptr ? std::stoi(wanted) : 600;
  Shown shown(GetParam(), "<pattern id='p' width='.5' height='.5'><circle r='2'/></pattern><g id='tiles'/>");
  std::deque<Element> tiles;
  // The peaks of the first and the second half.
  std::array<std::uint64_t, 2> resident_bytes = {};
  std::array<std::uint64_t, 2> heap_bytes = {};
  for (int index = 0; index < frames; ++index) {
    const std::string markup = formatted(
        "<g id='t{0}' clip-path='url(#c{0})'><clipPath id='c{0}'><circle r='30'/></clipPath><text "
        "y='20'>{0:05}</text>"
        "<rect width='{1}' height='9' fill='url(#p)' stroke='red' stroke-dasharray='2'/></g>",
        index, 9 + index * 1e-4);
    shown.view().transform = Transform::scale(1 + index % 16);
    const Shown::Cost cost = shown.frame([&] {
      tiles.push_back(shown["tiles"].insert(markup).value());
      if (tiles.size() <= 4) return Status();
      Element oldest = tiles.front();
      tiles.pop_front();
      return oldest.remove();
    });
    const std::size_t half = index < frames / 2 ? 0 : 1;
    resident_bytes[half] = std::max(resident_bytes[half], cost.memory.resident_bytes);
    if (index % 16 == 0) heap_bytes[half] = std::max<std::uint64_t>(heap_bytes[half], mallinfo2().uordblks);
  }
  EXPECT_GT(ink(shown.picture()), 0);
  EXPECT_EQ(resident_bytes[1], resident_bytes[0]);
  EXPECT_LT(heap_bytes[1], heap_bytes[0] + (64U << 10U));
  RecordProperty("resident_bytes", formatted("{} {}", resident_bytes[0], resident_bytes[1]));
  RecordProperty("heap_bytes", formatted("{} {}", heap_bytes[0], heap_bytes[1]));
}

}  // namespace
}  // namespace druse::test
