#include "svg/root_size.h"

#include "svg/syntax/view_box.h"

namespace druse::svg {
namespace {

/// The attribute is the picture's own size. CSS usually fits it to some page, so it only stands in.
std::optional<double> side(std::optional<std::string_view> attribute, const Shared<css::Length>& property,
                           const css::Units& units) {
  const std::optional<css::Length> length = css::parse_whole(attribute.value_or(""), css::read_length, units);
  if (length && !length->has_percentage() && !length->is_negative()) return length->resolve(0);
  if (property && !property->has_percentage()) return property->resolve(0);
  return std::nullopt;
}

bool states_a_side(const Element& root, const css::Units& units) {
  return side(root.attribute(AttributeId::kWidth), nullptr, units) ||
         side(root.attribute(AttributeId::kHeight), nullptr, units);
}

}  // namespace

bool states_size(const Element& root) {
  return states_a_side(root, {}) || !root.attribute(AttributeId::kViewBox);
}

RootSize root_size(const Element& root, const Style& style) {
  RootSize size = {side(root.attribute(AttributeId::kWidth), style.width, style.units),
                   side(root.attribute(AttributeId::kHeight), style.height, style.units)};
  const std::optional<Rect> view_box = root.attribute(AttributeId::kViewBox).and_then(parse_view_box);
  if (!view_box || view_box->empty()) return size;
  if (!size.width)
    size.width =
        size.height ? finite_side(*size.height * view_box->width / view_box->height) : view_box->width;
  if (!size.height)
    size.height = *size.width == view_box->width
                      ? view_box->height
                      : finite_side(*size.width * view_box->height / view_box->width);
  return size;
}

Size window_size(const Element& root, const Style& initial, Size window) {
  const Size own = root_size(root, initial).viewport();
  if (states_a_side(root, initial.units) || (window.width <= 0 && window.height <= 0)) return own;
  if (window.width <= 0) window.width = window.height * own.width / own.height;
  if (window.height <= 0) window.height = window.width * own.height / own.width;
  return window;
}

}  // namespace druse::svg
