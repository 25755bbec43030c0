#include "svg/use.h"

#include "base/excerpt.h"
#include "base/format.h"
#include "svg/converter.h"
#include "svg/effects.h"
#include "svg/painting.h"
#include "svg/structure.h"
#include "svg/switch.h"

namespace druse::svg {
namespace {

/// An `svg` or `symbol` takes its size from the `use`.
void instantiate_viewport(const Context& use, const Element& target) {
  Converter& converter = use.converter;
  if (!converter.spend_element(target)) return;
  const auto style = std::make_unique<const Style>(converter.style(target, use.style));
  const bool hidden = target.tag() != Tag::kSymbol && style->display == Display::kNone;
  if (hidden || !passes_conditions(target, converter.options())) return;
  const Context context = use.at(target, *style);
  const Node node = convert_viewport(context, use.size(AttributeId::kWidth, Axis::kX),
                                     use.size(AttributeId::kHeight, Axis::kY));
  if (!node) return;
  apply_transform(context, node);
  apply_effects(context, node);
  converter.record(node, context);
}

}  // namespace

Node convert_use(const Context& context) {
  const std::optional<std::string_view> url = context.element.href();
  if (!url) return {};
  const Result<const Element*> found = context.converter.find(context.element, *url);
  if (!found || (*found)->contains(context.element)) {
    context.not_drawn(formatted("<use> of {}", excerpt(*url)),
                      found ? "it contains itself" : found.error().message);
    return {};
  }
  const Element& target = **found;
  if (context.clipping && target.tag() == Tag::kUse) {
    context.warn("a <use> in a clipPath must name a shape or text directly, and is ignored");
    return {};
  }
  const Reference reference(context, context.element);
  if (!reference) return {};

  Scene& scene = context.scene();
  const Node group = scene.add_group(context.parent);
  std::ignore = scene.set_transform(
      group, Transform::translate(context.length(AttributeId::kX, Axis::kX, context.style.x).value_or(0),
                                  context.length(AttributeId::kY, Axis::kY, context.style.y).value_or(0)));
  ContextElement context_element(context);
  const auto host = std::make_unique<Style>(context.style);
  host->shadow_root = &target;
  Context inner = context.under(group).at(context.element, *host);
  inner.context_element = &context_element;
  inner.instanced = true;
  if ((target.tag() == Tag::kSvg || target.tag() == Tag::kSymbol) && !context.clipping) {
    instantiate_viewport(inner, target);
  } else {
    context.converter.convert(target, inner);
  }
  context_element.finish(group);
  return group;
}

}  // namespace druse::svg
