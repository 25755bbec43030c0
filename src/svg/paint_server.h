#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "svg/context.h"

namespace druse::svg {

struct ServedPaint {
  bool applies = false;  ///< False: the server cannot paint this object, and the fallback is used.
  std::optional<Paint> paint = std::nullopt;
};

/// The same paint for a shape whose space is reached from the paint's by `transform`.
Paint transformed(Paint paint, const Transform& transform);
std::size_t stop_count(const Paint& paint);

/// A gradient, pattern or filter, then the one that its `href` names, and so on. Each supplies what those
/// before it leave out.
class Templates {
 public:
  Templates(const Context& user, const Element& server);

  const std::vector<Context>& chain() const { return chain_; }
  /// The first value that `read` gets from a Context.
  template <typename Read>
  auto first(const Read& read) const {
    decltype(read(chain_.front())) value;
    for (auto next = chain_.begin(); !value && next != chain_.end(); ++next) value = read(*next);
    return value;
  }
  /// Only servers of the first one's kind count.
  std::optional<css::Length> length(AttributeId attribute) const;
  std::optional<Units> units(AttributeId attribute) const;
  /// The style that holds `gradientTransform` or `patternTransform`.
  const Style& transform_style() const;

 private:
  std::vector<Context> chain_;
};

}  // namespace druse::svg
