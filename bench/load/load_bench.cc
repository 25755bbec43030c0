// Times loading, from bytes in memory to a finished scene. With no arguments it loads generated documents
// of 10,000 and 100,000 styled shapes, whose style sheets grow with them; otherwise, the files named.

#include <algorithm>
#include <array>
#include <cstdio>
#include <ctime>
#include <span>
#include <string>

#include "base/file.h"
#include "base/format.h"
#include "druse/document.h"

namespace {

using druse::formatted;

/// Groups of ten shapes, each with three rules of its own, under a few rules that every shape must be tested
/// for.
std::string styled_document(int shape_count) {
  std::string sheet =
      ":root {--ink: oklch(50% 0.1 250)} path {stroke: var(--ink)} g > :nth-child(3n) {opacity: .5}"
      "g:has(> .marked) ~ g path:not(.marked) {stroke-linejoin: round}";
  std::string body;
  for (int group = 0; group < shape_count / 10; ++group) {
    sheet += formatted(
        ".g{0} path {{fill: #{1:06x}}} .s{0} {{stroke-width: calc(1px + 1%)}} #p{0}-0 {{fill: red}}\n", group,
        group * 997 % 0x1000000);
    body += formatted("<g class='g{}' transform='translate({} {})'>\n", group, group % 100, group / 100);
    for (int shape = 0; shape < 10; ++shape) {
      body += formatted(
          "<path id='p{0}-{1}' class='s{0} {2}' style='fill-opacity: .{1}' d='M{1} 0l5 1c1 2 3 4 5 6z'/>\n",
          group, shape, shape == 7 ? "marked" : "plain");
    }
    body += "</g>\n";
  }
  return formatted("<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 100 100'><style>{}</style>{}</svg>",
                   sheet, body);
}

/// The median of seven loads, in processor time.
druse::Result<double> load_ms(const std::string& bytes) {
  std::array<double, 7> times_ms = {};
  for (double& elapsed_ms : times_ms) {
    const std::clock_t start = std::clock();
    const druse::Result<druse::Document> document = druse::Document::parse(bytes);
    elapsed_ms = 1e3 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
    if (!document) return std::unexpected(document.error());
  }
  std::ranges::sort(times_ms);
  return times_ms[times_ms.size() / 2];
}

bool report(const std::string& name, const druse::Result<std::string>& bytes) {
  const druse::Result<double> elapsed_ms = bytes.and_then(load_ms);
  if (elapsed_ms) {
    std::puts(formatted("{}: {:.1f} ms", name, *elapsed_ms).c_str());
  } else {
    std::fputs(formatted("{}: {}\n", name, to_string(elapsed_ms.error())).c_str(), stderr);
  }
  return elapsed_ms.has_value();
}

}  // namespace

int main(int count, char** arguments) {
  bool loaded = true;
  for (const char* file : std::span(arguments, count).subspan(1))
    loaded = report(file, druse::read_file(file)) && loaded;
  if (count == 1) {
    for (const int shapes : {10'000, 100'000})
      loaded = report(formatted("{} shapes", shapes), styled_document(shapes)) && loaded;
  }
  return loaded ? 0 : 1;
}
