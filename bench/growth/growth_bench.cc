// Runs each kind of load and edit at one size and at ten times that size, and prints the ratio of their
// costs. It fails if one is over 15. Arguments choose the kinds that have one of them in their name.

#include <malloc.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <ctime>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/format.h"
#include "base/try.h"
#include "druse/document.h"

namespace {

using druse::Document;
using druse::Element;
using druse::formatted;
using druse::Result;
using druse::Status;

constexpr double kMostRatio = 15;

struct Kind {
  std::string name;
  std::string_view unit;
  int size;
  std::function<Result<double>(int size)> cost;
};

/// `pattern` for each number from 1, with that number for {0}.
std::string numbered(std::string_view pattern, int count) {
  std::string text;
  for (int number = 1; number <= count; ++number)
    text += std::vformat(pattern, std::make_format_args(number));
  return text;
}

druse::LoadOptions with_fonts() {
  return {.fonts = std::make_shared<druse::Fonts>(
              druse::FontOptions{.system_fonts = false, .dirs = {DRUSE_BENCH_FONTS}})};
}

/// The median of seven runs, in processor time.
Result<double> median_seconds(const std::function<Status()>& run, const std::function<void()>& prepare = {}) {
  std::array<double, 7> times = {};
  for (double& elapsed : times) {
    if (prepare) prepare();
    const std::clock_t start = std::clock();
    DRUSE_TRY(run());
    elapsed = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
  }
  std::ranges::sort(times);
  return times[times.size() / 2];
}

Kind load(std::string_view name, int size, const std::function<std::string(int)>& body) {
  return {formatted("Load: {}", name), "ms", size, [body](int count) {
            const std::string text = "<svg width='1000' height='1000'>" + body(count) + "</svg>";
            const druse::LoadOptions options = with_fonts();
            std::optional<Result<Document>> document;
            const auto run = [&] {
              return document.emplace(Document::parse(text, options)).transform([](const Document&) {});
            };
            const auto prepare = [&] {
              document.reset();
              // Otherwise a small load would use the pages of the one before, and only a large one pay for
              // new ones.
              malloc_trim(0);
            };
            return median_seconds(run, prepare).transform([](double seconds) { return 1e3 * seconds; });
          }};
}

Kind icons(std::string_view name, const std::string& sheet) {
  return load(name, 2000, [sheet](int count) {
    return numbered(
        "<svg id='i{0}'><style>" + sheet + "</style><rect x='{0}' width='9' height='9' class='st0'/></svg>",
        count);
  });
}

Kind rule_each(const std::string& selector) {
  return load(formatted("a rule `{}` for each shape", std::vformat(selector, std::make_format_args("i"))),
              1000, [selector](int count) {
                return "<style>" + numbered(selector + "{{fill: red}}", count) + "</style><g>" +
                       numbered("<rect class='a' data-n='n{0}-' width='9' height='9'/>", count) + "</g>";
              });
}

using Edit = std::function<Status(Document&, int index)>;

/// `text` has the shapes `s1`, `s2` and so on in place of its `*`.
Kind edit(std::string_view name, const std::string& text, const Edit& change) {
  return {formatted("Edit: {}", name), "µs", 2000, [text, change](int count) -> Result<double> {
            constexpr int kEdits = 500;
            std::string whole = text;
            whole.replace(whole.find('*'), 1,
                          numbered("<rect id='s{0}' x='{0}' width='9' height='9'/>", count));
            Result<Document> document = Document::parse(whole);
            DRUSE_TRY(document);
            const auto run = [&]() -> Status {
              for (int index = 0; index < kEdits; ++index) DRUSE_TRY(change(*document, index));
              return {};
            };
            return median_seconds(run).transform([](double seconds) { return 1e6 * seconds / kEdits; });
          }};
}

std::string styled(std::string_view sheet) {
  return formatted("<svg viewBox='0 0 99 99'><style>{}</style><g id='all'>*</g></svg>", sheet);
}

Status append_and_remove(Document& document, int /*index*/) {
  return document.find_id("all").insert("<circle r='3'/>").and_then([](Element added) {
    return added.remove();
  });
}

Status toggle_class(Document& document, int index) {
  return document.find_id("s999").set_class("hot", index % 2 == 0);
}

Status move_one(Document& document, int index) {
  return document.find_id("s999").set_attribute("y", std::to_string(index % 2 * 500));
}

/// The most heap that is in use over that many edits, each to a new value.
Kind font_edits(const std::string& property, const std::function<std::string(int)>& value) {
  return {formatted("Peak heap: edits of `{}`", property), "KiB", 800,
          [property, value](int count) -> Result<double> {
            const auto in_use = [] { return static_cast<double>(mallinfo2().uordblks + mallinfo2().hblkhd); };
            const double before = in_use();
            Result<Document> document = Document::parse(
                "<svg width='99' height='99'><text id='t' font-family='Variable'>aaa</text></svg>",
                with_fonts());
            DRUSE_TRY(document);
            double peak = before;
            for (int index = 0; index < count; ++index) {
              DRUSE_TRY(document->find_id("t").set_attribute(property, value(index)));
              peak = std::max(peak, in_use());
            }
            return (peak - before) / 1024;
          }};
}

std::vector<Kind> kinds() {
  return {
      icons("icons that repeat a sheet", ".st0{{fill:red}}.st1{{fill:blue}}"),
      icons("icons whose sheets differ in values", ".st0{{fill:rgb({0} 0 0)}}.st1{{opacity:.{0}}}"),
      icons("icons whose sheets differ in selectors", ".st0,.own{0}{{fill:red}}#i{0} .st0{{stroke:blue}}"),
      icons("icons with a `@scope` each", "@scope{{.st0{{fill:rgb({0} 0 0)}}}}"),
      rule_each(":nth-child({0})"),
      rule_each("rect:nth-last-of-type({0})"),
      rule_each(":nth-child({0} of .a)"),
      rule_each(".a[data-n='n{0}-']"),
      rule_each("[data-n^='n{0}-']"),
      load("labels on one path", 200,
           [](int count) {
             std::string text =
                 "<path id='p' fill='none' d='M0 0" + numbered("q10 -5 20 0q10 5 20 0", count) + "'/>";
             for (int index = 0; index < count; ++index)
               text +=
                   formatted("<text><textPath href='#p' startOffset='{}'>ab</textPath></text>", 40 * index);
             return text;
           }),
      edit("append under `:first-child`", styled("circle:first-child {fill: red}"), append_and_remove),
      edit("append under `+`", styled(".a + .b {fill: red}"), append_and_remove),
      edit("append under `:empty`", styled("g:empty {fill: red}"), append_and_remove),
      edit("append under `:nth-child(odd)`", styled(":nth-child(odd) {fill: red}"), append_and_remove),
      edit("class under a `:has` that matches nothing", styled(".card:has(.hot) {fill: red}"), toggle_class),
      edit("class under a `:has` that it switches", styled("g:has(.hot) {opacity: .5}"), toggle_class),
      edit("`data-` attribute on the root", styled(""),
           [](Document& document, int index) {
             return document.root().set_attribute("data-n", std::to_string(index));
           }),
      edit("attribute in a group that is used once",
           "<svg viewBox='0 0 99 99'><defs><g id='all'>*</g></defs><use href='#all'/></svg>", move_one),
      edit("attribute that resizes a root with no `viewBox`",
           "<svg><rect width='100%' height='100%'/><g>*</g></svg>", move_one),
      font_edits("font-weight", [](int index) { return formatted("{}", 400 + index / 16.0); }),
      font_edits("font-size", [](int index) { return formatted("{}", 8 + index / 16.0); }),
  };
}

/// At the kind's size and at ten times that. The two take turns, since a shared host is slow for seconds at a
/// time.
Result<std::array<double, 2>> least_costs(const Kind& kind) {
  constexpr int kRounds = 5;
  std::array<double, 2> least = {};
  for (int round = 0; round < kRounds; ++round) {
    for (std::size_t index = 0; index < least.size(); ++index) {
      const Result<double> cost = kind.cost(index == 0 ? kind.size : 10 * kind.size);
      DRUSE_TRY(cost);
      least[index] = round == 0 ? *cost : std::min(least[index], *cost);
    }
  }
  return least;
}

}  // namespace

int main(int argc, char** argv) {
  const std::span<char*> words = std::span(argv, static_cast<std::size_t>(argc)).subspan(1);
  std::puts("| Kind | Size | Cost | At ten times the size | Ratio |\n| --- | --- | --- | --- | --- |");
  bool is_linear = true;
  for (const Kind& kind : kinds()) {
    if (!words.empty() &&
        std::ranges::none_of(words, [&](const char* word) { return kind.name.contains(word); }))
      continue;
    const Result<std::array<double, 2>> costs = least_costs(kind);
    if (!costs) {
      std::fputs(formatted("{}: {}\n", kind.name, to_string(costs.error())).c_str(), stderr);
      return 1;
    }
    const auto [few, many] = *costs;
    std::puts(formatted("| {0} | {1} | {2:.1f} {4} | {3:.1f} {4} | {5:.1f} |", kind.name, kind.size, few,
                        many, kind.unit, many / few)
                  .c_str());
    is_linear = is_linear && many <= kMostRatio * few;
  }
  return is_linear ? 0 : 1;
}
