// The properties of CSS Backgrounds and CSS Masking that describe layers of images.

#include <algorithm>
#include <array>
#include <utility>

#include "svg/style/grouped_property.h"
#include "svg/style/image_layers.h"
#include "svg/style/values.h"

namespace druse::svg {
namespace {

using css::Reader;
using values::keyword;
using values::list;

std::optional<CssImage> layer_image(Reader& reader, const ValueContext& context) {
  if (reader.take_keyword("none")) return CssImage{};
  if (std::optional<std::string> url = reader.take_url())
    return CssImage{.url = std::make_shared<const std::string>(std::move(*url))};
  return read_gradient_function(reader, context.style.units, context.style.color_context())
      .transform([](GradientFunction&& gradient) {
        return CssImage{.gradient = std::make_shared<const GradientFunction>(std::move(gradient))};
      });
}

std::optional<Position> layer_position(Reader& reader, const ValueContext& context) {
  return read_position(reader, context.style.units);
}

std::optional<LayerSize> layer_size(Reader& reader, const ValueContext& context) {
  if (const auto fit = keyword<LayerSize::Fit, "cover contain">(reader, context)) return LayerSize{*fit};
  LayerSize size;
  if (!reader.take_keyword("auto")) {
    size.width = values::non_negative_length(reader, context);
    if (!size.width) return std::nullopt;
  }
  if (!reader.take_keyword("auto")) size.height = values::non_negative_length(reader, context);
  return size;
}

std::optional<std::array<Repeat, 2>> layer_repeat(Reader& reader, const ValueContext& context) {
  if (reader.take_keyword("repeat-x")) return std::array{Repeat::kRepeat, Repeat::kNoRepeat};
  if (reader.take_keyword("repeat-y")) return std::array{Repeat::kNoRepeat, Repeat::kRepeat};
  constexpr auto kRepeat = keyword<Repeat, "repeat no-repeat space round">;
  return kRepeat(reader, context).transform([&](Repeat across) {
    return std::array{across, kRepeat(reader, context).value_or(across)};
  });
}

constexpr auto kLayerBox =
    keyword<LayerBox, "border-box padding-box content-box fill-box stroke-box view-box no-clip">;
constexpr auto kLayerMode = keyword<MaskType, "luminance alpha match-source">;
/// The second names are those of `-webkit-mask-composite`.
constexpr auto kComposite =
    keyword<MaskComposite,
            "add|source-over subtract|source-out intersect|source-in|destination-in exclude|xor">;

/// One item of the shorthand `mask`, or of `background`, which sets `color` if it names one.
std::optional<ImageLayer> read_layer(Reader& reader, const ValueContext& context,
                                     std::optional<ColorValue>* color) {
  ImageLayer layer;
  unsigned seen = 0;
  const auto take = [&](unsigned bit, auto& member, auto read) {
    auto value = (seen >> bit) % 2 == 0 ? read(reader, context) : std::nullopt;
    if (value) member = std::move(*value);
    seen |= value ? 1U << bit : 0;
    return value.has_value();
  };
  while (!reader.at_end()) {
    if (take(0, layer.position, layer_position)) {
      if (reader.take_delimiter('/') && !take(1, layer.size, layer_size)) return std::nullopt;
    } else if (take(2, layer.origin, kLayerBox)) {
      layer.clip = layer.origin;
    } else if (!take(3, layer.image, layer_image) && !take(4, layer.repeat, layer_repeat) &&
               !take(5, layer.clip, kLayerBox)) {
      // Nothing scrolls, so a background's attachment is read past.
      const bool is_known = color != nullptr
                                ? take(6, *color, values::color) || reader.take_keyword("scroll|local|fixed")
                                : take(6, layer.mode, kLayerMode) || take(7, layer.composite, kComposite);
      if (!is_known) return std::nullopt;
    }
  }
  return layer;
}

std::optional<ImageLayers> read_layers(std::string_view text, const ValueContext& context,
                                       std::optional<ColorValue>* color) {
  ImageLayers layers;
  for (Reader items(text); layers.images.empty() || !items.at_end();) {
    Reader item(items.take_until(','));
    // Only the last layer may have a colour.
    if (item.at_end() || (color != nullptr && *color)) return std::nullopt;
    const std::optional<ImageLayer> layer = read_layer(item, context, color);
    if (!layer) return std::nullopt;
    layers.images.push_back(layer->image);
    layers.positions.push_back(layer->position);
    layers.sizes.push_back(layer->size);
    layers.repeats.push_back(layer->repeat);
    layers.origins.push_back(layer->origin);
    layers.clips.push_back(layer->clip);
    layers.modes.push_back(layer->mode);
    layers.composites.push_back(layer->composite);
  }
  return layers;
}

// The items of these two shorthands' longhands do not stand together, so each is one Property.

bool apply_background(std::string_view text, const ValueContext& context, Style& style) {
  std::optional<ColorValue> color;
  std::optional<ImageLayers> layers = read_layers(text, context, &color);
  if (!layers) return false;
  layers->blend_modes = group_or_initial(style.background).blend_modes;
  style.background = std::make_shared<const ImageLayers>(std::move(*layers));
  style.background_color = color.value_or(ResetStyle{}.background_color);
  return true;
}

void copy_background(const Style& from, Style& to) {
  to.background = from.background;
  to.background_color = from.background_color;
}

bool apply_mask_layers(std::string_view text, const ValueContext& context, Style& style) {
  std::optional<ImageLayers> layers = read_layers(text, context, nullptr);
  if (layers) style.mask = std::make_shared<const ImageLayers>(std::move(*layers));
  return layers.has_value();
}

void copy_mask_layers(const Style& from, Style& to) { to.mask = from.mask; }

template <auto kMember, auto kRead>
constexpr Property background_list(std::string_view name) {
  return grouped_property<&Style::background, kMember, list<kRead>>(name, Written::kInCssOnly);
}

template <auto kMember, auto kRead>
constexpr Property mask_list(std::string_view name) {
  return grouped_property<&Style::mask, kMember, list<kRead>>(name, Written::kInCssOnly);
}

constexpr std::array kLayerProperties = {
    Property{"background", apply_background, copy_background, false, Written::kInCssOnly},
    property<&Style::background_color, values::color>("background-color"),
    background_list<&ImageLayers::images, layer_image>("background-image"),
    background_list<&ImageLayers::positions, layer_position>("background-position"),
    background_list<&ImageLayers::sizes, layer_size>("background-size"),
    background_list<&ImageLayers::repeats, layer_repeat>("background-repeat"),
    background_list<&ImageLayers::origins, kLayerBox>("background-origin"),
    background_list<&ImageLayers::clips, kLayerBox>("background-clip"),
    background_list<&ImageLayers::blend_modes, values::blend_mode>("background-blend-mode"),

    Property{"mask", apply_mask_layers, copy_mask_layers},
    mask_list<&ImageLayers::images, layer_image>("mask-image"),
    mask_list<&ImageLayers::positions, layer_position>("mask-position"),
    mask_list<&ImageLayers::sizes, layer_size>("mask-size"),
    mask_list<&ImageLayers::repeats, layer_repeat>("mask-repeat"),
    mask_list<&ImageLayers::origins, kLayerBox>("mask-origin"),
    mask_list<&ImageLayers::clips, kLayerBox>("mask-clip"),
    mask_list<&ImageLayers::modes, kLayerMode>("mask-mode"),
    mask_list<&ImageLayers::composites, kComposite>("mask-composite"),
    property<&Style::mask_type, keyword<MaskType, "luminance alpha">>("mask-type"),
};

}  // namespace

ImageLayer ImageLayers::layer(std::size_t index) const {
  ImageLayer layer;
  const auto pick = [index](auto& member, const auto& items) {
    if (!items.empty()) member = items[index % items.size()];
  };
  pick(layer.image, images);
  pick(layer.position, positions);
  pick(layer.size, sizes);
  pick(layer.repeat, repeats);
  pick(layer.origin, origins);
  pick(layer.clip, clips);
  pick(layer.blend_mode, blend_modes);
  pick(layer.mode, modes);
  pick(layer.composite, composites);
  return layer;
}

bool has_image(const Shared<ImageLayers>& layers) {
  return layers && std::ranges::any_of(layers->images, &CssImage::operator bool);
}

std::span<const Property> layer_properties() { return kLayerProperties; }

}  // namespace druse::svg
