#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "druse/scene.h"
#include "svg/dom/element.h"
#include "svg/style/style.h"
#include "svg/syntax/view_box.h"

namespace druse::svg {

class ContextElement;
class Converter;

/// Which size of the viewport a percentage refers to.
enum class Axis : std::uint8_t { kX, kY, kDiagonal };
/// A value of `gradientUnits`, `maskUnits` and the like.
enum class Units : std::uint8_t { kUserSpaceOnUse, kObjectBoundingBox };

/// An element at the place where it is being converted. It lives on the stack, and so does its style.
///
/// The attribute readers give nothing for an attribute that is absent, and warn about one that is invalid.
struct Context {
  Converter& converter;
  const Element& element;
  const Style& style;
  Node parent;  ///< Where the element's node goes.
  Size viewport;
  ContextElement* context_element = nullptr;  ///< What `context-fill` and `context-stroke` refer to.
  bool clipping = false;                      ///< Inside a clipPath, where only outlines count.
  bool instanced = false;                     ///< Reached through a reference, so it may be converted again.

  Scene& scene() const;
  /// The same element, for adding nodes under `node`.
  Context under(Node node) const;
  /// Another element in the same place. `other_style` must outlive the result.
  Context at(const Element& other, const Style& other_style) const;
  /// An element that this one refers to, such as a mask, with the style that it has where it stands.
  Context resource(const Element& target) const;

  double resolve(const css::Length& length, Axis axis) const;
  std::optional<css::Length> length(AttributeId attribute) const;
  std::optional<double> length(AttributeId attribute, Axis axis) const;
  /// The geometry property where CSS sets it, or else the attribute.
  std::optional<double> length(AttributeId attribute, Axis axis, const Shared<css::Length>& property) const;
  /// The same for a width, height or radius, which is invalid if negative.
  std::optional<double> size(AttributeId attribute, Axis axis,
                             const Shared<css::Length>& property = nullptr) const;
  std::optional<std::vector<css::Length>> lengths(AttributeId attribute) const;
  std::optional<double> number(AttributeId attribute) const;
  /// The value's position among `names`, as css::Reader::take_one_of() counts them.
  std::optional<std::size_t> keyword(AttributeId attribute, std::string_view names) const;
  std::optional<Units> units(AttributeId attribute) const;
  /// `refX` or `refY`, whose keywords name places in `view`.
  std::optional<double> reference_point(AttributeId attribute, Axis axis, const Rect& view) const;
  std::optional<Rect> view_box() const;
  std::optional<AspectRatio> aspect_ratio() const;

  /// The element that `url` names, in this file or a linked one. Warns if there is none.
  const Element* find(std::string_view url) const;
  /// The same, but also warns and gives null if its tag is not `tag`, which is spelled `name`.
  const Element* find(std::string_view url, Tag tag, std::string_view name) const;

  void warn(std::string message) const;
  void warn_invalid(AttributeId attribute) const;
  /// Warns: "`what` not drawn: `reason`".
  void not_drawn(std::string_view what, std::string_view reason) const;
  /// The same for lack of a linked file or a font: see Report::warn_of_missing().
  void missing(std::string_view what, std::string_view reason) const;
};

/// A length in `units`: in user space, or as a fraction of a bounding box.
double resolve_in(Units units, const css::Length& length, Axis axis, const Context& context);
/// Maps the unit square onto `box`.
constexpr Transform box_transform(const Rect& box) { return {box.width, 0, 0, box.height, box.x, box.y}; }

}  // namespace druse::svg
