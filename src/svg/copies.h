#pragma once

#include <cstdint>
#include <unordered_map>

#include "svg/context.h"
#include "svg/dom/dom.h"
#include "svg/report.h"

namespace druse::svg {

/// Fails the load if the document's `use` elements alone take it past the limit on elements. It makes no
/// copies to find that out, so it takes time in proportion to the file. Hidden elements count too.
void check_copies(const Dom& dom, Report& report);

/// Finds out early that copies of masks, clips and markers inside each other will pass the limit on elements.
///
/// Only styles say which these are, so they cannot be counted ahead. Once the outermost has used up a share
/// of the limit, the rest of it is a dry run: content whose cost is known is counted and not converted. If
/// the total is far past the limit, the load fails. Otherwise the outermost is converted again, in full.
class CopyForecast {
 public:
  /// Converts the children of a mask, clipPath, marker or pattern.
  void convert(const Context& resource);
  /// What is being converted may cost less another time, as where a cycle is cut.
  void note_irregular_cost() { ++irregular_count_; }

 private:
  struct Cost {
    Size viewport;
    double items = 0;  ///< Of the latest conversion. The first also fills caches.
    int conversions = 0;
  };
  /// The conversion of an outermost resource.
  struct Run {
    std::uint64_t dry_below = 0;  ///< It is dry once fewer items than this are left.
    double skipped_items = 0;
    std::unordered_map<const Element*, Cost> costs = {};
  };

  void convert_outermost(const Context& resource);
  void convert_nested(const Context& resource);

  Run* run_ = nullptr;
  std::uint64_t irregular_count_ = 0;
};

}  // namespace druse::svg
