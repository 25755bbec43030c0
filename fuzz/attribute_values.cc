// The input is the value of every property, and of each attribute that has a syntax of its own.

#include <algorithm>

#include "checks.h"
#include "css/ascii.h"
#include "svg/animation/easing.h"
#include "svg/animation/value.h"
#include "svg/links/url.h"
#include "svg/style/property.h"
#include "svg/style/styler.h"
#include "svg/syntax/number_list.h"
#include "svg/syntax/transform.h"
#include "svg/syntax/view_box.h"
#include "targets.h"

namespace druse::fuzz {
namespace {

void read_as_properties(std::string_view input) {
  const svg::Style initial;
  svg::Style style;
  const svg::ValueContext context = {style, initial, initial, input.size() % 2 == 0};
  static const std::vector<const svg::Property*> kProperties = svg::all_properties();
  static const std::vector<const svg::Shorthand*> kShorthands = svg::all_shorthands();
  for (const svg::Property* property : kProperties) property->apply(input, context, style);
  for (const svg::Shorthand* shorthand : kShorthands) svg::is_valid_declaration({shorthand->name, input});
  if (style.clip_path && style.clip_path->shape) style.clip_path->shape->outline({1, 2, 3, 4});
  if (style.transform) style.transform->resolve({3, 4});
  style.stroke_width.resolve(3);
}

/// The part before a semicolon is blended with the part after it.
void read_as_animated_values(std::string_view input) {
  using svg::animation::Value;
  const std::string_view first = css::take_until(input, ';');
  for (const std::string_view name :
       {"x", "fill", "opacity", "stroke-dasharray", "d", "transform", "filter", "scale"}) {
    const auto syntax = svg::animation::Syntax::of(name, {}, {}, true);
    const Value from = Value::parse(first, syntax);
    const Value to = Value::parse(input, syntax);
    blend(from, to, 0.25, syntax).to_text(syntax);
    distance(from, to, syntax);
  }
  css::Reader reader(first);
  if (const auto easing = svg::animation::Easing::read(reader)) (*easing)(0.25);
}

}  // namespace

void attribute_values(std::string_view input) {
  read_as_properties(input);
  read_as_animated_values(input);
  svg::parse_transform(input);
  svg::parse_numbers(input);
  svg::parse_aspect_ratio(input);
  svg::url_fragment(input);
  std::ignore = svg::decode_data_url(input);
  if (const std::optional<Rect> box = svg::parse_view_box(input))
    require(box->width >= 0 && box->height >= 0, "a viewBox has no negative size");
  if (const std::optional<Color> color = parse_color(input)) {
    for (const float channel : {color->red, color->green, color->blue, color->alpha})
      require(channel >= 0 && channel <= 1, "a colour's channels run from 0 to 1");
  }
}

}  // namespace druse::fuzz
