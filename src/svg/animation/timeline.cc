#include "svg/animation/timeline.h"

#include <algorithm>
#include <array>
#include <unordered_map>
#include <utility>

#include "base/excerpt.h"
#include "base/format.h"
#include "css/ascii.h"
#include "css/cascade.h"
#include "svg/animation/smil_timing.h"
#include "svg/switch.h"

namespace druse::svg::animation {
namespace {

/// Setting one copies the element's other overrides.
constexpr std::size_t kMostAnimatedAttributes = 64;
/// Of the SMIL animations of one value that play at once, only the topmost so many have an effect.
constexpr std::size_t kMostLayers = 256;
/// A value's numbers take many times the memory of their text.
constexpr std::uint64_t kItemsPerValueByte = 2;

std::uint64_t items_of(const Element& animation) {
  std::uint64_t items = kItemsPerElement;
  for (const auto& [name, value] : animation.attributes())
    items += kItemsPerValueByte * value.size() + kItemsPerElement / 4 * std::ranges::count(value, ';');
  return items;
}

/// Those that an animation can blend from or add to.
std::string_view initial_value(std::string_view property) {
  constexpr auto kValues = std::to_array<std::pair<std::string_view, std::string_view>>({
      {"background-color", "transparent"},
      {"lighting-color", "white"},
      {"color", "black"},
      {"fill", "black"},
      {"opacity", "1"},
      {"stroke-width", "1"},
      {"stroke-miterlimit", "4"},
      {"stroke-dashoffset", "0"},
      {"offset-distance", "0%"},
      {"spacing", "0"},
      {"font-weight", "400"},
      {"visibility", "visible"},
      {"transform-origin", "0 0"},
      {"transform", "none"},
      {"translate", "none"},
      {"rotate", "none"},
      {"scale", "none"},
      {"filter", "none"},
  });
  const auto found =
      std::ranges::find_if(kValues, [&](const auto& entry) { return property.ends_with(entry.first); });
  return found != kValues.end() ? found->second : "unset";
}

Context context_of(Converter& converter, const Element& element) {
  // An animation element has no style of its own: its `fill` is no paint.
  const Element& styled = element.tag() == Tag::kAnimation ? *element.parent() : element;
  return {converter,
          element,
          converter.document_style(styled),
          {},
          converter.file_of(element).styler->initial().units.viewport};
}

const Element* subject_of(const Context& animation) {
  const Element& element = animation.element;
  const Element* subject = element.href() ? animation.find(*element.href()) : element.parent();
  return subject != nullptr && &subject->dom() == &element.dom() ? subject : nullptr;
}

/// A file's SMIL animations, in document order.
struct SmilTimings {
  std::vector<const Element*> elements;
  std::vector<Timing> timings;
};

SmilTimings read_timings(Converter& converter, const Dom& dom) {
  SmilTimings smil;
  if (!dom.may_contain(Tag::kAnimation)) return smil;
  std::unordered_map<const Element*, std::size_t> indices;
  for (const Element* element = &dom.root(); element != nullptr; element = element->following()) {
    if (element->tag() != Tag::kAnimation || !passes_conditions(*element, converter.options())) continue;
    indices[element] = smil.elements.size();
    smil.elements.push_back(element);
  }
  for (const Element* element : smil.elements) {
    const std::size_t bytes = element->attribute(AttributeId::kBegin).value_or("").size() +
                              element->attribute(AttributeId::kEnd).value_or("").size();
    if (!converter.report().spend_items(*element, kItemsPerElement + 4 * bytes)) return {};
    smil.timings.push_back(read_timing(context_of(converter, *element), indices));
  }
  return smil;
}

void warn_of_endless(const Context& context) {
  const bool has_clock = &context.element.dom() == &context.converter.document().dom;
  context.warn(formatted("an animation that never ends is not played{}",
                         has_clock ? " (choose a moment with --time)" : " in a linked file"));
}

}  // namespace

HeldAnimations find_held_animations(Converter& converter, const SourceFile& file) {
  auto [elements, timings] = read_timings(converter, file.dom);
  const std::vector<bool> endless = find_endless(timings);
  for (std::size_t index = 0; index < elements.size(); ++index) {
    if (!endless[index]) continue;
    warn_of_endless(context_of(converter, *elements[index]));
    timings[index].begins.clear();
  }
  Schedule schedule(std::move(timings));
  if (!schedule.seek(kSettledTime)) {
    converter.report().warn(
        {"animations are not played: they restart too often", {file.dom.file_name()}, true});
    return {};
  }
  HeldAnimations held;
  for (std::size_t index = 0; index < elements.size(); ++index) {
    const std::optional<Phase> phase = schedule.phase(index);
    if (const Element* subject = phase ? subject_of(context_of(converter, *elements[index])) : nullptr)
      held[subject].push_back({elements[index], *phase});
  }
  return held;
}

/// Fills a timeline from its file.
class Timeline::Reader {
 public:
  Reader(Timeline& timeline, Converter& converter, const SourceFile& file)
      : timeline_(timeline), converter_(converter), file_(file) {}

  void read_all() {
    for (const Element* element = &file_.dom.root();
         element != nullptr && !file_.sheet.keyframes().empty() && !converter_.report().failed();
         element = element->following()) {
      add_css(*element, false);
    }
    auto [elements, timings] = read_timings(converter_, file_.dom);
    for (std::size_t index = 0; index < elements.size(); ++index) add_smil(*elements[index], index);
    timeline_.is_endless_ = timeline_.is_endless_ || std::ranges::contains(find_endless(timings), true);
    timeline_.schedule_ = Schedule(std::move(timings));
    timeline_.duration_ = std::max(timeline_.duration_, timeline_.schedule_.first_round());
  }

  void read_settled(const Element& element, std::span<const HeldAnimation> held) {
    if (!file_.sheet.keyframes().empty()) add_css(element, true);
    for (const auto& [animation, phase] : held) {
      add_smil(*animation, timeline_.held_phases_.size());
      timeline_.held_phases_.push_back(phase);
    }
  }

 private:
  /// From the weakest to the strongest. They last until the next call.
  const std::vector<const css::Declaration*>& declarations_of(const Element& element) {
    inline_style_.clear();
    declarations_.clear();
    const std::string_view style = element.attribute(AttributeId::kStyle).value_or("");
    if (converter_.report().admit_value(element, style) &&
        converter_.report().spend_items(element, 1 + style.size() / 8))
      css::parse_declarations(style, inline_style_);
    file_.styler->cascade().collect(element, nullptr, inline_style_, declarations_);
    converter_.report().spend(Limit::kSelectorSteps, element, declarations_.size());
    return declarations_;
  }

  std::optional<std::string> declared_value(const Element& element, std::string_view name) {
    std::optional<std::string_view> value;
    for (const css::Declaration* declaration : declarations_of(element)) {
      if (css::equals_ignoring_case(declaration->name, name) && is_valid_declaration(*declaration))
        value = declaration->value;
    }
    return value.transform([&](std::string_view text) {
      return file_.styler->expand(text, converter_.document_style(element));
    });
  }

  /// The text that a property has without animation.
  std::string base_of_property(const Element& element, const Property& property) {
    const Style& style = converter_.document_style(element);
    if (property.name == "font-size") return formatted("{}", style.units.font_size);
    for (const Element* holder = &element; holder != nullptr; holder = holder->parent()) {
      std::optional<std::string> text = declared_value(*holder, property.name);
      if (!text && property.name == "transform" && style.transform) {
        const Transform& m = style.transform->matrix;
        return formatted("matrix({},{},{},{},{},{})", m.a, m.b, m.c, m.d, m.e, m.f);
      }
      if (const auto attribute = holder->attribute_by_key(property.name); attribute && !text)
        text = file_.styler->expand(*attribute, converter_.document_style(*holder));
      if (text && property.name == "d" && !text->contains("path(")) return "path('" + *text + "')";
      if (text && text != "inherit") return *text;
      if (!text && !property.inherited) break;
    }
    const bool is_geometry = property.name.size() <= 2 && property.name != "d";
    return std::string(is_geometry ? "0" : initial_value(property.name));
  }

  Channel& channel_of(const Target& target) {
    const auto [entry, is_new] = timeline_.channels_.try_emplace(target);
    Channel& channel = entry->second;
    if (!is_new) return channel;
    const Element& element = *target.element;
    const Style& style = converter_.document_style(element);
    channel.syntax = Syntax::of(target.name, style.units, style.color_context(), false);
    channel.css_syntax = Syntax::of(target.name, style.units, style.color_context(), true);
    std::string text;
    if (target.is_property) {
      text = target.name == kMotionProperty ? "" : base_of_property(element, *find_property(target.name));
    } else {
      text = (find_attribute_id(target.name) == AttributeId::kHref ? element.href()
                                                                   : element.attribute_by_key(target.name))
                 .value_or(target.name.ends_with("ransform") ? "" : "0");
    }
    if (converter_.report().spend_items(element, 2 * kItemsPerElement + kItemsPerValueByte * text.size()))
      channel.base = Value::parse(text, channel.syntax);
    return channel;
  }

  void add_css(const Element& element, bool is_settled) {
    if (element.tag() == Tag::kAnimation) return;
    const std::vector<const css::Declaration*>& declarations = declarations_of(element);
    const auto animates = [](const css::Declaration* declaration) {
      return css::starts_with_ignoring_case(css::without_webkit_prefix(declaration->name), "animation");
    };
    if (std::ranges::none_of(declarations, animates)) return;
    const Context context = context_of(converter_, element);
    for (const Playback& playback : read_playbacks(context, declarations)) {
      const auto rule = file_.sheet.keyframes().find(playback.name);
      if (rule == file_.sheet.keyframes().end()) continue;
      if (is_settled && playback.is_endless()) warn_of_endless(context);
      if (is_settled && (playback.is_endless() || !playback.progress_at(kSettledTime))) continue;
      timeline_.duration_ = std::max(timeline_.duration_, playback.first_round());
      timeline_.is_endless_ = timeline_.is_endless_ || playback.is_endless();
      for (auto& [name, effect] : KeyframeEffect::read(context, rule->second, playback))
        channel_of({&element, name, true}).css.push_back(std::move(effect));
    }
  }

  void add_smil(const Element& element, std::size_t index) {
    if (!converter_.report().spend_items(element, items_of(element))) return;
    const Context context = context_of(converter_, element);
    const Element* subject = subject_of(context);
    const std::string_view tag = element.local_name();
    std::string_view name = tag == "animateMotion"
                                ? kMotionProperty
                                : css::trimmed(element.attribute(AttributeId::kAttributeName).value_or(""));
    if (subject == nullptr || name.empty()) return;
    const AttributeId id = find_attribute_id(name);
    if (id == AttributeId::kXlinkHref) name = attribute_key(AttributeId::kHref);
    const bool is_transform = id == AttributeId::kTransform || name.ends_with("Transform");
    if (is_transform != (tag == "animateTransform") || id == AttributeId::kId || id == AttributeId::kStyle ||
        name.contains(':'))
      return context.warn(formatted("<{}> is ignored: it cannot animate {}", tag, excerpt(name)));

    const bool is_property =
        name == kMotionProperty || (!is_transform && presentation_property(id) != nullptr);
    const Style& style = converter_.document_style(*subject);
    if (!is_property && !timeline_.channels_.contains({subject, std::string(name), false}) &&
        ++attribute_counts_[subject] > kMostAnimatedAttributes) {
      return context.warn(formatted("<{}> is ignored: its element has over {} animated attributes", tag,
                                    kMostAnimatedAttributes));
    }
    if (auto effect = SmilEffect::read(context, Syntax::of(name, style.units, style.color_context(), false)))
      channel_of({subject, std::string(name), is_property}).smil.emplace_back(index, std::move(*effect));
  }

  Timeline& timeline_;
  Converter& converter_;
  const SourceFile& file_;
  std::unordered_map<const Element*, std::size_t> attribute_counts_;
  std::vector<css::Declaration> inline_style_;
  std::vector<const css::Declaration*> declarations_;
};

Timeline::Timeline(Converter& converter, const SourceFile& file) : file_name_(file.dom.file_name()) {
  Reader(*this, converter, file).read_all();
}

Timeline::Timeline(Converter& converter, const Element& element, std::span<const HeldAnimation> held)
    : file_name_(element.dom().file_name()) {
  Reader(*this, converter, converter.file_of(element)).read_settled(element, held);
}

std::optional<std::string> Timeline::text_at(double seconds, const Target& target,
                                             const Channel& channel) const {
  std::vector<std::pair<Phase, const SmilEffect*>> layers;
  for (const auto& [index, effect] : channel.smil) {
    const std::optional<Phase> phase = held_phases_.empty() ? schedule_.phase(index) : held_phases_[index];
    if (phase) layers.emplace_back(*phase, &effect);
  }
  std::ranges::stable_sort(layers, {}, [](const auto& layer) { return layer.first.begin; });
  const bool css_plays = std::ranges::any_of(
      channel.css, [&](const KeyframeEffect& effect) { return effect.plays_at(seconds); });
  if (layers.empty() && !css_plays) return std::nullopt;

  Value value = channel.base;
  for (const auto& [phase, effect] : std::span(layers).last(std::min(layers.size(), kMostLayers)))
    effect->apply(phase, value);
  std::string text = value.to_text(channel.syntax);
  if (!css_plays) return text;
  value = property_value(target.name, text, channel.css_syntax);
  for (const KeyframeEffect& effect : channel.css) effect.apply(seconds, value);
  return value.to_text(channel.css_syntax);
}

Status Timeline::seek(double seconds, const Deadline& deadline, const Setter& set) {
  if (!schedule_.seek(seconds)) {
    return fail(ErrorCode::kLimit, formatted("its animations restart too often on the way to {} s", seconds),
                {file_name_});
  }
  for (auto& [target, channel] : channels_) {
    if (const Status in_time = deadline.check(); !in_time)
      return fail(in_time.error().code, in_time.error().message, {file_name_});
    std::optional<std::string> text = text_at(seconds, target, channel);
    if (text != channel.shown) set(target, channel.shown = std::move(text));
  }
  return {};
}

}  // namespace druse::svg::animation
