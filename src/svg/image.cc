#include "svg/image.h"

#include <cassert>
#include <memory>
#include <utility>

#include "base/excerpt.h"
#include "base/file.h"
#include "base/format.h"
#include "druse/image.h"
#include "image/codecs.h"
#include "svg/bounds.h"
#include "svg/cache.h"
#include "svg/converter.h"
#include "svg/dom/gzip.h"
#include "svg/effects.h"
#include "svg/links/url.h"
#include "svg/root.h"

namespace druse::svg {
namespace {

/// XML begins with `<`, after any whitespace and byte-order mark.
bool looks_like_xml(std::string_view bytes) {
  constexpr std::string_view kLeading("\0 \t\r\n\xEF\xBB\xBF\xFE\xFF", 10);
  const std::size_t first = bytes.find_first_not_of(kLeading);
  return first != std::string_view::npos && bytes[first] == '<';
}

Result<DecodedImage> decode(const Context& context, const Resource& resource) {
  Converter& converter = context.converter;
  if (is_gzip(resource.bytes) || looks_like_xml(resource.bytes)) {
    const SourceLocation place = context.element.location();
    std::string name = resource.file.empty() ? formatted("{}:{}: embedded image", place.file, place.line)
                                             : resource.file.string();
    return converter.open(resource.bytes, std::move(name), {.is_image = true})
        .transform([](const SourceFile* file) { return DecodedImage{.vector = file}; });
  }
  Allowance& pixels = converter.report().allowance(Limit::kImagePixels);
  std::vector<Warning> warnings;
  Result<Image> raster = image::decode(as_bytes(resource.bytes), pixels, &warnings);
  if (pixels.exhausted()) converter.report().refuse(Limit::kImagePixels, context.element.location());
  if (!raster) return std::unexpected(raster.error());
  return DecodedImage{std::make_shared<const Image>(std::move(*raster)), nullptr, std::move(warnings)};
}

const Result<DecodedImage>& load_image(const Context& context, std::string_view url) {
  Converter& converter = context.converter;
  ImageCache& cache = converter.cache().images;
  // An element's style may name other images than its `href` does.
  const bool is_href = context.element.href().value_or("").data() == url.data();
  const Result<DecodedImage>* unkept = nullptr;
  const Result<DecodedImage>*& known = is_href ? cache.by_element[&context.element] : unkept;
  if (known != nullptr) return *known;
  constexpr std::size_t kHashedBytesPerItem = 128;
  converter.report().spend_items(context.element, is_href ? 0 : url.size() / kHashedBytesPerItem);
  // What is not a file goes by its URL.
  const auto* file = url_scheme(url) != "data" ? &converter.locate(context.element, url) : nullptr;
  const auto [entry, added] =
      cache.by_source.try_emplace(file != nullptr && *file ? (*file)->string() : "?" + std::string(url));
  if (added) {
    entry->second = converter.load(context.element, url).and_then([&](const Resource& resource) {
      return decode(context, resource);
    });
  }
  known = &entry->second;
  return *known;
}

std::string link_name(std::string_view url) {
  return url_scheme(url) == "data" ? "embedded image" : formatted("image {}", excerpt(url));
}

void warn_of_missing_image(const Context& context, std::string_view url, const Error& error) {
  context.missing(link_name(url), to_string(error));
}

void warn_of_flaws(const Context& context, std::string_view url, const DecodedImage& decoded) {
  for (const Warning& flaw : decoded.warnings) {
    if (flaw.not_drawn) {
      context.not_drawn("part of " + link_name(url), flaw.message);
    } else {
      context.warn(formatted("{}: {}", link_name(url), flaw.message));
    }
  }
}

}  // namespace

void ImageCache::collect_garbage() {
  if (by_source.size() == kept_count) return;
  by_element.clear();
  std::erase_if(by_source, [](const auto& entry) {
    const Result<DecodedImage>& decoded = entry.second;
    return !decoded || decoded->raster.use_count() == 1;
  });
  kept_count = by_source.size();
}

void ImageCache::forget_failures() {
  by_element.clear();
  std::erase_if(by_source, [](const auto& entry) { return !entry.second; });
  kept_count = 0;
}

std::optional<NaturalSize> natural_size(const Context& context, std::string_view url) {
  const Result<DecodedImage>& decoded = load_image(context, url);
  if (!decoded) {
    warn_of_missing_image(context, url, decoded.error());
    return std::nullopt;
  }
  if (const std::shared_ptr<const Image>& raster = decoded->raster)
    return NaturalSize{{static_cast<double>(raster->width), static_cast<double>(raster->height)}};
  const Element& root = decoded->vector->dom.root();
  return NaturalSize{root_size(root, context.converter.document_style(root)).viewport(), true,
                     !states_size(root)};
}

Node add_image(const Context& context, std::string_view url, Point origin, std::optional<double> width,
               std::optional<double> height) {
  if (width == 0 || height == 0) return {};
  const Result<DecodedImage>& decoded = load_image(context, url);
  if (!decoded) {
    warn_of_missing_image(context, url, decoded.error());
    return {};
  }
  warn_of_flaws(context, url, *decoded);
  assert((decoded->raster != nullptr) != (decoded->vector != nullptr));
  if (decoded->vector != nullptr && !context.converter.spend_element(decoded->vector->dom.root())) return {};
  Scene& scene = context.scene();
  const Node node = scene.add_group(context.parent);
  const Node content = decoded->vector != nullptr ? scene.add_group(node) : Node{};
  const std::string fragment = content ? url_fragment(url) : "";
  const Size size =
      content
          ? convert_root(context.converter, *decoded->vector, content, {{width, height}, fragment}).size
          : Size{static_cast<double>(decoded->raster->width), static_cast<double>(decoded->raster->height)};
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

  const bool overflows = context.style.overflow != Overflow::kHidden && context.element.tag() == Tag::kImage;
  const Rect shown = overflows ? fit.map_bounds(whole) : fit.map_bounds(whole).intersected(port);
  if (content) {
    std::ignore = scene.set_transform(content, fit);
    std::ignore = scene.set_isolated(content, true);
    clip_to_rect(scene, content, unfit->map_bounds(shown));
  } else {
    const Node shape = scene.add_shape(node, Path::rect(shown));
    std::ignore =
        scene.set_fill(shape, Fill{ImagePaint{decoded->raster, fit, context.style.image_rendering}});
    if (context.style.pointer_events == PointerEvents::kNone)
      std::ignore = scene.set_hit_area(shape, HitArea{});
  }
  return node;
}

Node convert_image(const Context& context) {
  const std::string_view url = context.element.href().value_or("");
  if (url.empty()) return {};
  const Style& style = context.style;
  const Point origin = {context.length(AttributeId::kX, Axis::kX, style.x).value_or(0),
                        context.length(AttributeId::kY, Axis::kY, style.y).value_or(0)};
  return add_image(context, url, origin, context.size(AttributeId::kWidth, Axis::kX, style.width),
                   context.size(AttributeId::kHeight, Axis::kY, style.height));
}

}  // namespace druse::svg
