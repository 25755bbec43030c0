#include "svg/image.h"

#include <memory>
#include <unordered_map>
#include <utility>

#include "base/excerpt.h"
#include "base/file.h"
#include "base/format.h"
#include "druse/image.h"
#include "image/codecs.h"
#include "svg/bounds.h"
#include "svg/converter.h"
#include "svg/dom/gzip.h"
#include "svg/effects.h"
#include "svg/links/url.h"
#include "svg/structure.h"

namespace druse::svg {
namespace {

/// One of the two is set.
struct Picture {
  std::shared_ptr<const Image> raster = nullptr;
  const SourceFile* vector = nullptr;
};

struct Pictures : Cache {
  void forget(Scene& /*scene*/, const Element& element) override { by_element.erase(&element); }

  void sweep(Scene& /*scene*/) override {
    if (by_source.size() == kept_count) return;
    by_element.clear();
    std::erase_if(by_source, [](const auto& entry) {
      const Result<Picture>& picture = entry.second;
      return !picture || picture->raster.use_count() == 1;
    });
    kept_count = by_source.size();
  }

  std::unordered_map<const Element*, const Result<Picture>*> by_element;  ///< Saves hashing a long URL again.
  std::unordered_map<std::string, Result<Picture>> by_source;             ///< By data URL or real path.
  std::size_t kept_count = 0;
};

/// XML begins with `<`, after any whitespace and byte-order mark.
bool looks_like_xml(std::string_view bytes) {
  constexpr std::string_view kLeading("\0 \t\r\n\xEF\xBB\xBF\xFE\xFF", 10);
  const std::size_t first = bytes.find_first_not_of(kLeading);
  return first != std::string_view::npos && bytes[first] == '<';
}

Result<Picture> decode(const Context& context, const Resource& resource) {
  Converter& converter = context.converter;
  if (is_gzip(resource.bytes) || looks_like_xml(resource.bytes)) {
    const SourceLocation place = context.element.location();
    std::string name = resource.file.empty() ? formatted("{}:{}: embedded image", place.file, place.line)
                                             : resource.file.string();
    return converter.open(resource.bytes, std::move(name), {.is_image = true})
        .transform([](const SourceFile* file) { return Picture{.vector = file}; });
  }
  Allowance& pixels = converter.report().allowance(Limit::kImagePixels);
  Result<Image> image = image::decode(as_bytes(resource.bytes), pixels);
  if (pixels.exhausted()) converter.report().refuse(Limit::kImagePixels, context.element.location());
  if (!image) return std::unexpected(image.error());
  return Picture{std::make_shared<const Image>(std::move(*image))};
}

const Result<Picture>& load_picture(const Context& context, std::string_view url) {
  Converter& converter = context.converter;
  Pictures& pictures = converter.state<Pictures>();
  const Result<Picture>*& known = pictures.by_element[&context.element];
  if (known != nullptr) return *known;
  // What is not a file goes by its URL.
  const auto* file = url_scheme(url) != "data" ? &converter.locate(context.element, url) : nullptr;
  const auto [entry, added] =
      pictures.by_source.try_emplace(file != nullptr && *file ? (*file)->string() : "?" + std::string(url));
  if (added) {
    entry->second = converter.load(context.element, url).and_then([&](const Resource& resource) {
      return decode(context, resource);
    });
  }
  known = &entry->second;
  return *known;
}

}  // namespace

Node add_image(const Context& context, std::string_view url, Point origin, std::optional<double> width,
               std::optional<double> height) {
  if (width == 0 || height == 0) return {};
  const Result<Picture>& picture = load_picture(context, url);
  if (!picture) {
    const std::string what =
        url_scheme(url) == "data" ? "embedded image" : formatted("image {}", excerpt(url));
    context.not_drawn(what, to_string(picture.error()));
    return {};
  }
  if (picture->vector != nullptr && !context.converter.spend_element(picture->vector->dom.root())) return {};
  Scene& scene = context.scene();
  const Node node = scene.add_group(context.parent);
  const Node content = picture->vector != nullptr ? scene.add_group(node) : Node{};
  const std::string fragment = content ? url_fragment(url) : "";
  const Size size =
      content
          ? convert_root(context.converter, *picture->vector, content, {{width, height}, fragment}).size
          : Size{static_cast<double>(picture->raster->width), static_cast<double>(picture->raster->height)};
  const Rect whole = {0, 0, size.width, size.height};
  const Rect port = {origin.x, origin.y,
                     width.value_or(height.value_or(size.height) * size.width / size.height),
                     height.value_or(width.value_or(size.width) * size.height / size.width)};
  const Transform fit = context.aspect_ratio().value_or(AspectRatio{}).fit(whole, port);
  const std::optional<Transform> unfit = fit.inverse();
  set_object_bounds(context, node, unfit ? std::optional(port) : std::nullopt);
  if (!unfit || context.style.visibility != Visibility::kVisible) {
    if (content) std::ignore = scene.set_visible(content, false);
    return node;
  }

  const bool overflows = context.style.overflow == Overflow::kVisible && context.element.tag() == Tag::kImage;
  const Rect shown = overflows ? fit.map_bounds(whole) : fit.map_bounds(whole).intersected(port);
  if (content) {
    std::ignore = scene.set_transform(content, fit);
    std::ignore = scene.set_isolated(content, true);
    clip_to_rect(scene, content, unfit->map_bounds(shown));
  } else {
    const Node shape = scene.add_shape(node, Path::rect(shown));
    std::ignore =
        scene.set_fill(shape, Fill{ImagePaint{picture->raster, fit, context.style.image_rendering}});
    if (context.style.pointer_events == PointerEvents::kNone)
      std::ignore = scene.set_hit_area(shape, HitArea{});
  }
  return node;
}

Node convert_image(const Context& context) {
  const std::string_view url = context.element.href().value_or("");
  if (url.empty()) return {};
  const Style& style = context.style;
  const Point origin = {context.length("x", Axis::kX, style.x).value_or(0),
                        context.length("y", Axis::kY, style.y).value_or(0)};
  return add_image(context, url, origin, context.size("width", Axis::kX, style.width),
                   context.size("height", Axis::kY, style.height));
}

}  // namespace druse::svg
