#include "svg/structure.h"

#include "svg/bounds.h"
#include "svg/cache.h"
#include "svg/converter.h"
#include "svg/effects.h"
#include "svg/switch.h"

namespace druse::svg {
namespace {

/// An outermost `svg` is a CSS box, which turns about its centre.
Transform root_transform(const Style& style, Size size) {
  Style centered = style;
  if (!centered.transform_origin) {
    centered.transform_origin =
        std::make_shared<Position>(css::Length::percent(50), css::Length::percent(50));
  }
  return style_transform(centered, {0, 0, size.width, size.height});
}

Size size_reaching(const std::optional<Rect>& content, const RootSize& stated) {
  const bool shows = content && content->right() > 0 && content->bottom() > 0;
  if (!shows) return stated.viewport();
  return {stated.width.value_or(finite_side(content->right())),
          stated.height.value_or(finite_side(content->bottom()))};
}

struct View {
  std::optional<Rect> box;
  std::optional<AspectRatio> aspect_ratio;
};

/// What a URL's fragment puts in place of the root's own attributes.
View named_view(const Context& root, std::string_view fragment) {
  if (const Element* named = root.element.dom().find(fragment);
      named != nullptr && named->local_name() == "view") {
    const Context view = root.at(*named, root.style);
    return {view.view_box(), view.aspect_ratio()};
  }
  View view;
  css::Reader parts = css::Reader(fragment).take_function("svgView").value_or(css::Reader(""));
  while (const css::Token part = parts.next()) {
    if (part.is_function("viewBox")) view.box = parse_view_box(part.contents);
    if (part.is_function("preserveAspectRatio")) view.aspect_ratio = parse_aspect_ratio(part.contents);
  }
  return view;
}

}  // namespace

Node convert_group(const Context& context) {
  const Node group = context.scene().add_group(context.parent);
  context.converter.convert_children(context.under(group));
  return group;
}

Node convert_nested_svg(const Context& context) {
  return convert_viewport(context, std::nullopt, std::nullopt);
}

Node convert_viewport(const Context& context, std::optional<double> width, std::optional<double> height) {
  Rect port = {
      context.length(AttributeId::kX, Axis::kX).value_or(0),
      context.length(AttributeId::kY, Axis::kY).value_or(0),
      width.value_or(context.size(AttributeId::kWidth, Axis::kX).value_or(context.viewport.width)),
      height.value_or(context.size(AttributeId::kHeight, Axis::kY).value_or(context.viewport.height))};
  const Rect view = context.view_box().value_or(Rect{0, 0, port.width, port.height});
  if (port.empty() || view.empty()) return {};
  // For its inner group and its clip.
  context.converter.report().spend_items(context.element, 2 * kItemsPerElement);
  Scene& scene = context.scene();
  const Node outer = scene.add_group(context.parent);
  Context content = context.under(scene.add_group(outer));
  content.viewport = {view.width, view.height};

  const AspectRatio aspect_ratio = context.aspect_ratio().value_or(AspectRatio{});
  if (context.element.tag() == Tag::kSymbol) {
    const Transform fit = aspect_ratio.fit(view, {0, 0, port.width, port.height});
    if (const auto x = content.reference_point(AttributeId::kRefX, Axis::kX, view))
      port.x -= fit.apply({*x, 0}).x;
    if (const auto y = content.reference_point(AttributeId::kRefY, Axis::kY, view))
      port.y -= fit.apply({0, *y}).y;
  }
  const Transform transform = aspect_ratio.fit(view, port);
  const std::optional<Transform> inverse = transform.inverse();
  if (!inverse) return outer;
  std::ignore = scene.set_transform(content.parent, transform);
  if (context.style.overflow == Overflow::kHidden)
    clip_to_rect(scene, content.parent, inverse->map_bounds(port));
  context.converter.convert_children(content);
  return outer;
}

Root convert_root(Converter& converter, const SourceFile& file, Node parent, const Embedding& embedding) {
  Scene& scene = converter.scene();
  const Element& element = file.dom.root();
  const Style& style = converter.document_style(element);
  RootSize stated = root_size(element, style);
  if (!stated.width) stated.width = embedding.size.width;
  if (!stated.height) stated.height = embedding.size.height;
  Root root = {stated.viewport()};
  const Rect port = {0, 0, root.size.width, root.size.height};

  const Node node = root.node = scene.add_group(parent);
  Context context = {converter, element, style, node, root.size};
  context.instanced = file.base.is_image;
  const View named = named_view(context, embedding.fragment);
  const Rect view = named.box.value_or(context.view_box().value_or(port));
  if (port.empty() || view.empty()) {
    context.not_drawn("the document", "its width, height or viewBox is zero");
    return root;
  }
  if (style.display == Display::kNone || !passes_conditions(element, converter.options())) return root;
  context.viewport = {view.width, view.height};
  root.user_transform =
      named.aspect_ratio.value_or(context.aspect_ratio().value_or(AspectRatio{})).fit(view, port);
  std::ignore = scene.set_transform(node, root_transform(style, root.size) * root.user_transform);
  converter.convert_children(context);
  const std::uint64_t earlier_reads = converter.cache().object_bounds.read_count;
  apply_effects(context, node);
  converter.record(node, context);
  if (!context.instanced) {
    converter.placements().of(element).fits_content =
        !stated.width || !stated.height || style.filter ||
        converter.cache().object_bounds.read_count != earlier_reads;
  }

  if (!stated.width || !stated.height)
    root.size = size_reaching(stroke_bounds(context, node, scene.transform(node)), stated);
  if (const Color background = style.background_color.resolve(style); background.alpha > 0) {
    root.background = scene.add_shape(parent, Path::rect({0, 0, root.size.width, root.size.height}), node);
    std::ignore = scene.set_fill_color(root.background, background);
  }
  return root;
}

}  // namespace druse::svg
