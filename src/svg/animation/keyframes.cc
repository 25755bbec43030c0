#include "svg/animation/keyframes.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>

#include "base/excerpt.h"
#include "base/format.h"
#include "css/ascii.h"
#include "svg/animation/schedule.h"
#include "svg/converter.h"
#include "svg/style/undrawn_properties.h"

namespace druse::svg::animation {
namespace {

using css::Reader;

/// The same text with a pixel for each second, so that it can be calculated as a length.
std::string seconds_as_pixels(std::string_view text, int depth) {
  std::string result;
  Reader reader(text);
  while (const css::Token token = reader.next_with_whitespace()) {
    if (token.kind == css::TokenKind::kDimension && (token.named("s") || token.named("ms"))) {
      result += formatted("{}px", token.named("s") ? token.number : token.number / 1000);
    } else if (token.has_contents() && depth < css::kMaxNesting) {
      const std::string_view name = token.kind == css::TokenKind::kFunction ? token.text : "";
      result += formatted("{}({})", name, seconds_as_pixels(token.contents, depth + 1));
    } else {
      result += token.source;
    }
  }
  return result;
}

std::optional<double> read_seconds(Reader& reader) {
  const std::string_view source = reader.peek().source;
  const std::string text = seconds_as_pixels(source, 0);
  const auto length = text != source ? css::parse_whole(text, css::read_length, css::Units{}) : std::nullopt;
  if (!length) return std::nullopt;
  reader.next();
  return length->resolve(0);
}

std::optional<double> read_duration(Reader& reader) {
  if (reader.take_keyword("auto")) return 0;
  return read_seconds(reader).transform([](double seconds) { return std::max(seconds, 0.0); });
}

std::optional<double> read_iterations(Reader& reader) {
  if (reader.take_keyword("infinite")) return kForever;
  return css::read_number(reader).transform([](double count) { return std::max(count, 0.0); });
}

std::optional<std::string> read_name(Reader& reader) {
  const std::optional<css::Token> word = reader.take(css::TokenKind::kIdentifier);
  return (word ? word : reader.take(css::TokenKind::kString)).transform(&css::Token::value);
}

template <typename Enum>
std::optional<Enum> read_keyword(Reader& reader, std::string_view names) {
  return reader.take_one_of(names).transform([](std::size_t index) { return static_cast<Enum>(index); });
}

struct Longhand {
  std::string_view name;
  bool (*read)(Reader& reader, Playback& playback);
};

template <auto kMember, auto kRead>
constexpr Longhand longhand(std::string_view name) {
  return {name, [](Reader& reader, Playback& playback) {
            auto value = kRead(reader);
            if (value) playback.*kMember = std::move(*value);
            return value.has_value();
          }};
}

std::optional<Playback::Direction> read_direction(Reader& reader) {
  return read_keyword<Playback::Direction>(reader, "normal reverse alternate alternate-reverse");
}

std::optional<Playback::Fill> read_fill(Reader& reader) {
  return read_keyword<Playback::Fill>(reader, "none forwards backwards both");
}

std::optional<bool> read_play_state(Reader& reader) { return read_keyword<bool>(reader, "running paused"); }

/// In the order in which they claim the words of the shorthand.
constexpr std::array kLonghands = {
    longhand<&Playback::duration, read_duration>("animation-duration"),
    longhand<&Playback::easing, Easing::read>("animation-timing-function"),
    longhand<&Playback::delay, read_seconds>("animation-delay"),
    longhand<&Playback::iterations, read_iterations>("animation-iteration-count"),
    longhand<&Playback::direction, read_direction>("animation-direction"),
    longhand<&Playback::fill, read_fill>("animation-fill-mode"),
    longhand<&Playback::is_paused, read_play_state>("animation-play-state"),
    longhand<&Playback::name, read_name>("animation-name"),
};

/// For each longhand, the text of its value for each animation. An empty one is the initial value.
using Lists = std::array<std::vector<std::string>, kLonghands.size()>;

/// Reads the shorthand, or the one longhand with this name. Nothing if the value is invalid.
std::optional<Lists> read_lists(std::string_view name, std::string_view value) {
  Lists lists;
  for (Reader items(value); !items.at_end();) {
    for (std::vector<std::string>& list : lists) list.emplace_back();
    for (Reader reader(items.take_until(',')); !reader.at_end();) {
      const std::string_view rest = reader.rest();
      std::size_t index = 0;
      for (Playback unused; index < kLonghands.size(); ++index) {
        const bool is_open =
            lists[index].back().empty() && (name == "animation" || name == kLonghands[index].name);
        if (is_open && kLonghands[index].read(reader, unused)) break;
      }
      if (index == kLonghands.size()) return std::nullopt;
      lists[index].back() = rest.substr(0, rest.size() - reader.rest().size());
    }
  }
  return lists;
}

std::string expanded(const Context& context, std::string_view value) {
  if (!css::mentions_variable(value)) return std::string(value);
  return context.converter.file_of(context.element).styler->expand(value, context.style);
}

Easing easing_of(const Context& context, const css::Keyframe& keyframe, Easing easing) {
  for (const css::Declaration& declaration : keyframe.declarations) {
    if (css::equals_ignoring_case(css::without_webkit_prefix(declaration.name), "animation-timing-function"))
      easing = css::parse_whole(expanded(context, declaration.value), Easing::read).value_or(easing);
  }
  return easing;
}

}  // namespace

std::optional<double> Playback::progress_at(double time) const {
  const double local = (is_paused ? 0 : time) - delay;
  const bool is_before = local < 0;
  const bool is_after = !is_before && (duration == 0 || local >= duration * iterations);
  if (is_before && fill != Fill::kBackwards && fill != Fill::kBoth) return std::nullopt;
  if (is_after && fill != Fill::kForwards && fill != Fill::kBoth) return std::nullopt;
  double cycles = is_after ? iterations : std::round(std::max(local, 0.0) / duration * 1e9) / 1e9;
  if (!std::isfinite(cycles)) cycles = is_before ? 0 : 1;
  const double iteration = is_after && cycles > 0 ? std::ceil(cycles) - 1 : std::floor(cycles);
  const bool alternates = direction >= Direction::kAlternate && std::fmod(iteration, 2) == 1;
  const bool starts_reversed = direction == Direction::kReverse || direction == Direction::kAlternateReverse;
  return alternates != starts_reversed ? 1 - (cycles - iteration) : cycles - iteration;
}

bool Playback::is_endless() const { return !is_paused && iterations == kForever && duration > 0; }

double Playback::first_round() const {
  if (is_paused) return 0;
  if (iterations < kForever) return delay + duration * iterations;
  return std::max(delay, 0.0) + duration * (direction >= Direction::kAlternate ? 2 : 1);
}

std::vector<Playback> read_playbacks(const Context& context,
                                     std::span<const css::Declaration* const> declarations) {
  Lists lists;
  for (const css::Declaration* declaration : declarations) {
    const std::string name = css::to_lower(css::without_webkit_prefix(declaration->name));
    if (name != "animation" && !std::ranges::contains(kLonghands, name, &Longhand::name)) continue;
    const std::string value = expanded(context, declaration->value);
    const auto item_count = static_cast<std::uint64_t>(1 + std::ranges::count(value, ','));
    if (!context.converter.report().spend_items(context.element,
                                                kItemsPerElement * item_count + value.size()))
      return {};
    const std::optional<Lists> read = read_lists(name, value);
    if (!read)
      context.warn(
          formatted("{} {} is invalid or not supported, and is ignored", name, excerpt(declaration->value)));
    for (std::size_t index = 0; read && index < lists.size(); ++index) {
      if (name == "animation" || name == kLonghands[index].name) lists[index] = (*read)[index];
    }
  }
  std::vector<Playback> playbacks(lists.back().size());
  for (std::size_t item = 0; item < playbacks.size(); ++item) {
    for (std::size_t index = 0; index < lists.size(); ++index) {
      if (lists[index].empty()) continue;
      Reader reader(lists[index][item % lists[index].size()]);
      if (!context.converter.report().spend_items(context.element, reader.rest().size())) return {};
      kLonghands[index].read(reader, playbacks[item]);
    }
  }
  return playbacks;
}

Value property_value(std::string_view name, std::string_view text, const Syntax& syntax) {
  const std::string_view word = css::trimmed(text);
  if (word == "none" && (name == "translate" || name == "rotate" || name == "scale"))
    text = name == "scale" ? "1" : "0";
  if (word == "normal" && name.ends_with("-spacing")) text = "0";
  if (name == "font-weight" && (word == "normal" || word == "bold")) text = word == "bold" ? "700" : "400";
  Value value = Value::parse(text, syntax);
  // A second offset is zero, where other pairs repeat their first number.
  if (name == "translate" && value.parts.size() == 1 && value.parts[0].numbers.size() == 1)
    return Value::parse(std::string(text) + " 0", syntax);
  return value;
}

std::map<std::string, KeyframeEffect> KeyframeEffect::read(const Context& context,
                                                           const css::KeyframesRule& rule,
                                                           const Playback& playback) {
  Easing first_easing = playback.easing;
  for (const css::Keyframe& keyframe : rule.keyframes) {
    std::uint64_t items = keyframe.offsets.size();
    for (const css::Declaration& declaration : keyframe.declarations)
      items += 4 + declaration.value.size() / 4;
    if (!context.converter.report().spend_items(context.element, items)) return {};
    if (std::ranges::contains(keyframe.offsets, 0)) first_easing = easing_of(context, keyframe, first_easing);
  }
  std::map<std::string, KeyframeEffect> effects;
  for (const css::Keyframe& keyframe : rule.keyframes) {
    const Easing easing = easing_of(context, keyframe, playback.easing);
    for (const css::Declaration& declaration : keyframe.declarations) {
      std::string name = css::to_lower(css::without_webkit_prefix(declaration.name));
      if (name == "background" && is_valid_declaration({"background-color", declaration.value}))
        name = "background-color";
      if (declaration.important || name.starts_with("animation") ||
          (name.starts_with('-') && !declaration.is_custom()))
        continue;
      if (find_property(name) == nullptr) {
        if (declaration.is_custom() || find_shorthand(name) != nullptr ||
            is_undrawn(context.element, name, declaration.value)) {
          context.not_drawn(formatted("the animation of {}", excerpt(name)), "it cannot be animated");
        } else {
          context.warn(formatted("{} cannot be animated", excerpt(name)));
        }
        continue;
      }
      const auto [entry, is_new] = effects.try_emplace(name);
      KeyframeEffect& effect = entry->second;
      if (is_new) {
        effect.playback_ = playback;
        effect.syntax_ = Syntax::of(name, context.style.units, context.style.color_context(), true);
        effect.is_visibility_ = name == "visibility";
        effect.keyframes_ = {{0, {std::nullopt, first_easing}}, {1, {}}};
      }
      const std::string text = expanded(context, declaration.value);
      context.converter.report().spend_items(
          context.element, (kItemsPerElement + 2 * text.size()) * keyframe.offsets.size() / 2);
      if (context.converter.report().failed()) return {};
      if (!is_valid_declaration({name, text})) {
        context.warn(formatted("{} {} is invalid or not supported, and is ignored", name, excerpt(text)));
        continue;
      }
      for (const double offset : keyframe.offsets)
        effect.keyframes_[offset] = {property_value(name, text, effect.syntax_), easing};
    }
  }
  return effects;
}

void KeyframeEffect::apply(double time, Value& value) const {
  const std::optional<double> progress = playback_.progress_at(time);
  if (!progress) return;
  const auto next = *progress < 1 ? keyframes_.upper_bound(*progress) : std::prev(keyframes_.end());
  const auto previous = std::prev(next);
  const double share =
      previous->second.easing((*progress - previous->first) / (next->first - previous->first),
                              time < playback_.delay && *progress == 0);
  const Value& from = previous->second.value ? *previous->second.value : value;
  const Value& to = next->second.value ? *next->second.value : value;
  const bool shows_between =
      is_visibility_ && share > 0 && share < 1 && (from.text == "visible" || to.text == "visible");
  value = shows_between ? Value{"visible"} : blend(from, to, share, syntax_);
}

}  // namespace druse::svg::animation
