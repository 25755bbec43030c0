#include "svg/root.h"

#include "scene/revision.h"
#include "svg/background.h"
#include "svg/bounds.h"
#include "svg/converter.h"
#include "svg/effects.h"
#include "svg/style/image_layers.h"
#include "svg/switch.h"

namespace druse::svg {
namespace {

/// An outermost `svg` is a CSS box, which turns about its centre.
Transform root_transform(const Style& style, Size size) {
  Style centered = style;
  if (!centered.transform_origin) centered.transform_origin = std::make_shared<Position>(Position::center());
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
  // The root's effects are those of a CSS box, so their lengths are not subject to its viewBox.
  const Transform placement = root_transform(style, root.size);
  const bool has_box = has_filter_clip_or_mask(style);
  const Node content = has_box ? scene.add_group(node) : node;
  if (has_box) std::ignore = scene.set_transform(node, placement);
  std::ignore = scene.set_transform(content, (has_box ? Transform{} : placement) * root.user_transform);
  converter.convert_children(context.under(content));
  if (!stated.width || !stated.height)
    root.size = size_reaching(stroke_bounds(context, node, scene.transform(node)), stated);

  context.viewport = root.size;
  const Rect page = {0, 0, root.size.width, root.size.height};
  if (has_box) set_object_bounds(context, node, page);
  apply_effects(context, node);
  converter.record(node, context);
  if (!context.instanced) {
    converter.placements().of(element).fits_content =
        !stated.width || !stated.height || style.filter || has_image(style.mask);
  }

  // As in a browser's window, the background is the canvas's, which the root's effects do not reach.
  root.background = add_background(context.under(parent), {page});
  scene::place_before(scene, root.background, node);
  return root;
}

}  // namespace druse::svg
