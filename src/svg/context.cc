#include "svg/context.h"

#include <cmath>
#include <numbers>
#include <utility>

#include "base/excerpt.h"
#include "base/format.h"
#include "css/ascii.h"
#include "svg/converter.h"

namespace druse::svg {
namespace {

template <typename Parse>
auto parse_attribute(const Context& context, AttributeId attribute, const Parse& parse) {
  const std::optional<std::string_view> text = context.element.attribute(attribute);
  const bool admitted = text && context.converter.report().admit_value(context.element, *text);
  auto value = admitted ? parse(*text) : std::nullopt;
  if (text && !value) context.warn_invalid(attribute);
  return value;
}

/// Reads an attribute that is written in CSS's syntax, in which it may use variables too.
template <typename Read>
auto read_attribute(const Context& context, AttributeId attribute, const Read& read) {
  return parse_attribute(context, attribute, [&](std::string_view text) {
    if (!css::mentions_variable(text)) return css::parse_whole(text, read);
    const std::string expanded =
        context.converter.file_of(context.element).styler->expand(text, context.style);
    return css::parse_whole(context.converter.report().admit_value(context.element, expanded) ? expanded : "",
                            read);
  });
}

Warning not_drawn_warning(const Element& element, std::string_view what, std::string_view reason) {
  return {formatted("{} not drawn: {}", what, reason), element.location(), true};
}

}  // namespace

Scene& Context::scene() const { return converter.scene(); }

Context Context::under(Node node) const {
  Context inner = *this;
  inner.parent = node;
  return inner;
}

Context Context::at(const Element& other, const Style& other_style) const {
  return {converter, other, other_style, parent, viewport, context_element, clipping, instanced};
}

Context Context::resource(const Element& target) const {
  converter.spend_reading(target);
  return {converter, target, converter.document_style(target), parent, viewport, context_element,
          false,     true};
}

double Context::resolve(const css::Length& length, Axis axis) const {
  if (length.has_percentage()) converter.note_viewport_read();
  if (axis == Axis::kX || !length.has_percentage()) return length.resolve(viewport.width);
  if (axis == Axis::kY) return length.resolve(viewport.height);
  return length.resolve(std::hypot(viewport.width, viewport.height) / std::numbers::sqrt2);
}

std::optional<css::Length> Context::length(AttributeId attribute) const {
  return read_attribute(*this, attribute,
                        [&](css::Reader& reader) { return css::read_length(reader, style.units); });
}

std::optional<double> Context::length(AttributeId attribute, Axis axis) const {
  return length(attribute).transform([&](const css::Length& value) { return resolve(value, axis); });
}

std::optional<double> Context::length(AttributeId attribute, Axis axis,
                                      const Shared<css::Length>& property) const {
  return property ? resolve(*property, axis) : length(attribute, axis);
}

std::optional<double> Context::size(AttributeId attribute, Axis axis,
                                    const Shared<css::Length>& property) const {
  const std::optional<double> value = length(attribute, axis, property);
  if (!value || *value >= 0) return value;
  warn_invalid(attribute);
  return std::nullopt;
}

std::optional<std::vector<css::Length>> Context::lengths(AttributeId attribute) const {
  return read_attribute(*this, attribute, [&](css::Reader& reader) {
    std::vector<css::Length> list;
    while (const std::optional<css::Length> value = css::read_length(reader, style.units)) {
      list.push_back(*value);
      reader.take_delimiter(',');
    }
    return std::optional(std::move(list));
  });
}

std::optional<double> Context::number(AttributeId attribute) const {
  return read_attribute(*this, attribute, css::read_number);
}

std::optional<std::size_t> Context::keyword(AttributeId attribute, std::string_view names) const {
  return read_attribute(*this, attribute, [&](css::Reader& reader) { return reader.take_one_of(names); });
}

std::optional<Units> Context::units(AttributeId attribute) const {
  return keyword(attribute, "userSpaceOnUse objectBoundingBox").transform([](std::size_t index) {
    return static_cast<Units>(index);
  });
}

std::optional<double> Context::reference_point(AttributeId attribute, Axis axis, const Rect& view) const {
  const auto side =
      css::Reader(element.attribute(attribute).value_or("")).take_one_of("left|top center right|bottom");
  if (!side) return length(attribute, axis);
  const double share = static_cast<double>(*side) / 2;
  return axis == Axis::kX ? view.x + share * view.width : view.y + share * view.height;
}

std::optional<Rect> Context::view_box() const {
  return parse_attribute(*this, AttributeId::kViewBox, parse_view_box);
}

std::optional<AspectRatio> Context::aspect_ratio() const {
  return parse_attribute(*this, AttributeId::kPreserveAspectRatio, parse_aspect_ratio);
}

const Element* Context::find(std::string_view url) const {
  const Result<const Element*> target = converter.find(element, url);
  if (target) return *target;
  converter.report().warn_of_missing(
      {formatted("reference {} is ignored: {}", excerpt(url), target.error().message), element.location()});
  return nullptr;
}

const Element* Context::find(std::string_view url, Tag tag, std::string_view name) const {
  const Element* target = find(url);
  if (target == nullptr || target->tag() == tag) return target;
  warn(formatted("reference {} is ignored: it is not a <{}>", excerpt(url), name));
  return nullptr;
}

void Context::warn(std::string message) const {
  converter.report().warn({std::move(message), element.location()});
}

void Context::warn_invalid(AttributeId attribute) const {
  const std::string_view value = css::trimmed(element.attribute(attribute).value_or(""));
  // These two ask for the default, which is what an invalid value gets.
  if (value.empty() || value == "auto") return;
  warn(formatted("{} {} is invalid, and is ignored", attribute_key(attribute), excerpt(value)));
}

void Context::not_drawn(std::string_view what, std::string_view reason) const {
  converter.report().warn(not_drawn_warning(element, what, reason));
}

void Context::missing(std::string_view what, std::string_view reason) const {
  converter.report().warn_of_missing(not_drawn_warning(element, what, reason));
}

double resolve_in(Units units, const css::Length& length, Axis axis, const Context& context) {
  return units == Units::kObjectBoundingBox ? length.resolve(1) : context.resolve(length, axis);
}

}  // namespace druse::svg
