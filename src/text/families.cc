#include "text/families.h"

#include <algorithm>
#include <array>
#include <string>
#include <utility>

#include "text/matching.h"
#include "text/unicode.h"

namespace druse::text {
namespace {

/// A family key, or a part of one, and its generic family.
using Meaning = std::pair<std::string_view, std::string_view>;

struct MetricGroup {
  std::string_view generic;
  std::array<std::string_view, 4> keys;
};

/// Diagram tools name the first two of each, and the others are free.
constexpr auto kMetricGroups = std::to_array<MetricGroup>({
    {"sans-serif", {"arial", "helvetica", "liberationsans", "arimo"}},
    {"serif", {"timesnewroman", "times", "liberationserif", "tinos"}},
    {"monospace", {"couriernew", "courier", "liberationmono", "cousine"}},
});

const MetricGroup* metric_group(std::string_view key) {
  for (const MetricGroup& group : kMetricGroups) {
    if (std::ranges::contains(group.keys, key)) return &group;
  }
  return nullptr;
}

}  // namespace

std::string_view generic_family(std::string_view name) {
  constexpr auto kKeywords = std::to_array<Meaning>({
      {"serif", "serif"},
      {"sans-serif", "sans-serif"},
      {"monospace", "monospace"},
      {"cursive", "cursive"},
      {"fantasy", "fantasy"},
      {"sans", "sans-serif"},
      {"system-ui", "sans-serif"},
      {"ui-sans-serif", "sans-serif"},
      {"ui-rounded", "sans-serif"},
      {"ui-serif", "serif"},
      {"math", "serif"},
      {"mono", "monospace"},
      {"ui-monospace", "monospace"},
  });
  const std::string key = family_key(name);
  for (const auto& [keyword, generic] : kKeywords) {
    if (key == keyword) return generic;
  }
  return {};
}

std::span<const std::string_view> same_metrics(std::string_view family) {
  const MetricGroup* group = metric_group(family_key(family));
  return group != nullptr ? group->keys : std::span<const std::string_view>();
}

std::string_view design_of(std::string_view family) {
  // In this order, for "DejaVu Sans Mono" and "Microsoft Sans Serif".
  constexpr auto kWords = std::to_array<Meaning>(
      {{" mono ", "monospace"}, {" code ", "monospace"}, {" sans ", "sans-serif"}, {" serif ", "serif"}});
  if (const MetricGroup* group = metric_group(family_key(family))) return group->generic;
  const std::string words = " " + fold_case(family) + " ";
  for (const auto& [word, generic] : kWords) {
    if (words.contains(word)) return generic;
  }
  return {};
}

}  // namespace druse::text
