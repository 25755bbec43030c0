// Times edits of documents of 10,000 and 100,000 shapes, from the call until the scene shows them.

#include <algorithm>
#include <array>
#include <cstdio>
#include <ctime>
#include <functional>
#include <string>

#include "base/format.h"
#include "druse/document.h"

namespace {

using druse::Element;
using druse::formatted;
using druse::Status;

std::string crowd(int shape_count) {
  std::string body;
  for (int index = 0; index < shape_count; ++index) {
    body += formatted("<path id='p{}' d='M{} {}l5 1c1 2 3 4 5 6z'/>\n", index, index % 300, index / 300);
  }
  return formatted("<svg width='400' height='400'><style>.hot {{fill: red}}</style><g id='all'>{}</g></svg>",
                   body);
}

/// The median of nine loops, in processor time.
druse::Result<double> edit_microseconds(const std::function<Status(int)>& edit) {
  constexpr int kEdits = 1000;
  std::array<double, 9> times = {};
  for (double& elapsed : times) {
    const std::clock_t start = std::clock();
    for (int index = 0; index < kEdits; ++index) {
      if (const Status done = edit(index); !done) return std::unexpected(done.error());
    }
    elapsed = 1e6 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC / kEdits;
  }
  std::ranges::sort(times);
  return times[times.size() / 2];
}

Status report(druse::Document& document) {
  Element one = document.find_id("p5000");
  Element all = document.find_id("all");
  const auto shift = [](int index) { return druse::Transform::translate(index, 0); };
  const std::vector<std::pair<std::string, std::function<Status(int)>>> edits = {
      {"set_transform, one shape", [&](int index) { return one.set_transform(shift(index)); }},
      {"set_transform, the group of all", [&](int index) { return all.set_transform(shift(index)); }},
      {"transform attribute, the group of all",
       [&](int index) { return all.set_attribute("transform", formatted("translate({})", index)); }},
      {"class, one shape", [&](int index) { return one.set_class("hot", index % 2 == 0); }},
      {"path data, one shape",
       [&](int index) { return one.set_attribute("d", formatted("M0 0H{}V9z", index)); }},
      {"insert and remove a shape",
       [&](int) {
         return all.insert("<circle r='3'/>", one).and_then([](Element added) { return added.remove(); });
       }},
  };
  for (const auto& [name, edit] : edits) {
    const druse::Result<double> elapsed = edit_microseconds(edit);
    if (!elapsed) return std::unexpected(elapsed.error());
    std::puts(formatted("  {}: {:.2f} us", name, *elapsed).c_str());
  }
  return {};
}

}  // namespace

int main() {
  for (const int shapes : {10'000, 100'000}) {
    std::puts(formatted("{} shapes", shapes).c_str());
    druse::Result<druse::Document> document = druse::Document::parse(crowd(shapes));
    if (const Status done = document.and_then(report); !done) {
      std::fputs((to_string(done.error()) + "\n").c_str(), stderr);
      return 1;
    }
  }
  return 0;
}
