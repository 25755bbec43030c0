#include "svg/text/html/replaced.h"

#include <cmath>

#include "css/ascii.h"
#include "svg/converter.h"
#include "svg/effects.h"
#include "svg/image.h"
#include "svg/structure.h"

namespace druse::svg::html {
namespace {

constexpr Size kDefaultObjectSize = {300, 150};

std::optional<double> ratio_of(Size size) {
  const double ratio = size.height > 0 ? size.width / size.height : 0;
  return std::isnormal(ratio) ? std::optional(ratio) : std::nullopt;
}

std::string_view source_of(const Element& image) {
  return css::trimmed(image.attribute_by_key("src").value_or(""));
}

/// Where `object-fit` puts an image. It is centred.
Rect fitted(Size natural, const Rect& box, ObjectFit fit) {
  if (fit == ObjectFit::kFill) return box;
  const auto [contain, cover] = std::minmax({box.width / natural.width, box.height / natural.height});
  double scale = fit == ObjectFit::kCover ? cover : contain;
  if (fit == ObjectFit::kNone || (fit == ObjectFit::kScaleDown && scale > 1)) scale = 1;
  return Rect{box.center().x, box.center().y}.inflated(natural.width * scale / 2, natural.height * scale / 2);
}

}  // namespace

bool is_replaced(const Element& element) {
  return element.tag() == Tag::kSvg ||
         (element.local_name() == "img" && element.namespace_uri() == kHtmlNamespace);
}

void measure_replaced(Passage& passage, Box& box) {
  const Context context = passage.context_of(*box.span);
  if (context.element.tag() != Tag::kSvg) {
    const std::string_view url = source_of(context.element);
    if (url.empty()) context.not_drawn("HTML <img>", "it has no src");
    const std::optional<NaturalSize> natural = url.empty() ? std::nullopt : natural_size(context, url);
    box.natural_size =
        natural ? Size{saturated(natural->size.width), saturated(natural->size.height)} : Size{};
    if (!box.ratio) box.ratio = ratio_of(*box.natural_size);
    return;
  }
  // These two attributes stand for the properties.
  const auto take = [&](Shared<css::Length>& property, AttributeId attribute) {
    if (const std::optional<css::Length> length = property ? std::nullopt : context.length(attribute))
      property = std::make_shared<const css::Length>(*length);
  };
  take(passage.open_style().width, AttributeId::kWidth);
  take(passage.open_style().height, AttributeId::kHeight);
  if (const std::optional<Rect> view = context.view_box(); view && !box.ratio)
    box.ratio = ratio_of({view->width, view->height});
  if (!box.ratio) box.natural_size = kDefaultObjectSize;
}

void paint_replaced(const Context& context, const Rect& content_box) {
  Scene& scene = context.scene();
  const auto place = [&](const Transform& transform) {
    const Node group = scene.add_group(context.parent);
    std::ignore = scene.set_transform(group, transform);
    return context.under(group);
  };
  if (context.element.tag() == Tag::kSvg) {
    convert_viewport(place(Transform::translate(content_box.x, content_box.y)), content_box.width,
                     content_box.height);
    return;
  }
  const std::string_view url = source_of(context.element);
  const std::optional<NaturalSize> natural = url.empty() ? std::nullopt : natural_size(context, url);
  if (!natural || !ratio_of(natural->size)) return;
  const auto [width, height] = natural->size;
  const Rect rect = fitted(natural->size, content_box, box_style(context.style).object_fit);
  // Pixels are stretched to fill the box. An SVG file gets it as its viewport, and keeps its proportions.
  if (natural->is_vector) {
    add_image(context, url, {rect.x, rect.y}, rect.width, rect.height);
  } else {
    add_image(place(box_transform(rect) * Transform::scale(1 / width, 1 / height)), url, {}, width, height);
  }
  if (rect.width > content_box.width || rect.height > content_box.height)
    clip_to_rect(scene, context.parent, content_box);
}

}  // namespace druse::svg::html
