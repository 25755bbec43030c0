#include "svg/animation/smil.h"

#include <algorithm>
#include <array>

#include "base/format.h"
#include "geometry/curve.h"
#include "svg/animation/smil_timing.h"
#include "svg/converter.h"
#include "svg/shapes.h"
#include "svg/syntax/number_list.h"

namespace druse::svg::animation {
namespace {

/// Nothing if an item is not a list of `count` numbers from 0 to 1.
std::optional<std::vector<std::vector<double>>> fractions(const Element& element, AttributeId attribute,
                                                          std::size_t count) {
  std::vector<std::vector<double>> lists;
  for (const std::string_view item : list_items(element.attribute(attribute).value_or(""))) {
    const std::vector<double>& numbers =
        lists.emplace_back(parse_numbers(item).value_or(std::vector<double>()));
    if (numbers.size() != count || std::ranges::min(numbers) < 0 || std::ranges::max(numbers) > 1)
      return std::nullopt;
  }
  return lists;
}

Path motion_path(const Context& context) {
  for (const Element* child = context.element.first_child(); child != nullptr;
       child = child->next_sibling()) {
    if (child->local_name() != "mpath") continue;
    const Element* target = context.find(child->href().value_or(""));
    if (target != nullptr && is_shape(target->tag())) return shape_outline(context.resource(*target)).path;
  }
  return path_attribute(context);
}

}  // namespace

std::optional<SmilEffect> SmilEffect::read(const Context& context, const Syntax& syntax) {
  const std::string_view tag = context.element.local_name();
  const bool is_motion = tag == "animateMotion";
  SmilEffect effect;
  effect.syntax_ = syntax;
  if (tag == "animateTransform") {
    constexpr std::array kTypes = {"translate", "scale", "rotate", "skewX", "skewY"};
    effect.function_ =
        kTypes[context.keyword(AttributeId::kType, "translate scale rotate skewX skewY").value_or(0)];
  }
  if (is_motion) effect.function_ = "translate";
  if (tag == "set") {
    if (const auto to = context.element.attribute(AttributeId::kTo)) effect.values_ = {effect.parse(*to)};
    effect.key_times_ = {0};
  } else {
    effect.mode_ = static_cast<Mode>(
        context.keyword(AttributeId::kCalcMode, "discrete linear paced spline").value_or(is_motion ? 2 : 1));
    effect.is_additive_ = context.keyword(AttributeId::kAdditive, "replace sum") == 1;
    effect.accumulates_ = context.keyword(AttributeId::kAccumulate, "none sum") == 1;
    effect.read_values(context);
    if (is_motion) effect.read_motion(context);
  }
  // An element with no values is often there only for others to take their times from.
  if (effect.values_.empty()) return std::nullopt;
  if (tag == "set" || effect.read_keys(context)) return effect;
  context.warn(
      formatted("<{}> is ignored: its keyTimes or keySplines are invalid, or do not match its values", tag));
  return std::nullopt;
}

Value SmilEffect::parse(std::string_view text) const {
  if (function_.empty()) return Value::parse(text, syntax_);
  const Value list = Value::parse(text, {.units = syntax_.units});
  std::vector<double> numbers;
  for (const Part& part : list.parts) {
    for (const Number& number : part.numbers) numbers.push_back(number.plain);
  }
  const bool is_uniform = function_ == "scale" && numbers.size() == 1;
  numbers.resize(function_ == "rotate" ? 3 : 2 - function_.starts_with("skew"),
                 is_uniform ? numbers.front() : 0);
  return Value::of_numbers(numbers);
}

void SmilEffect::read_values(const Context& context) {
  const Element& element = context.element;
  for (const std::string_view item : list_items(element.attribute(AttributeId::kValues).value_or("")))
    values_.push_back(parse(item));
  if (!values_.empty()) return;
  const auto value = [&](AttributeId name) {
    return element.attribute(name).transform([this](std::string_view text) { return parse(text); });
  };
  const std::optional<Value> from = value(AttributeId::kFrom);
  const std::optional<Value> to = value(AttributeId::kTo);
  const std::optional<Value> by = value(AttributeId::kBy);
  if (!to && !by) return;
  const Value& end = to ? *to : *by;
  const Value start = from.value_or(weighted_sum(end, 0, end, 0, syntax_).value_or(end));
  values_ = {start, to ? *to : weighted_sum(start, 1, *by, 1, syntax_).value_or(*by)};
  if (from) return;
  is_additive_ = !to;
  starts_from_underlying_ = to && function_.empty();
  accumulates_ = accumulates_ && !to;
}

void SmilEffect::read_motion(const Context& context) {
  Path path = motion_path(context);
  if (path.empty()) {
    for (const Value& value : values_) {
      const Point point = {value.parts[0].numbers[0].plain, value.parts[0].numbers[1].plain};
      path.empty() ? path.move_to(point) : path.line_to(point);
    }
  }
  if (!context.converter.report().spend_items(context.element, kItemsPerMeasuredSegment * path.size()))
    path = {};
  const double length = path_.emplace(path).length();
  const bool follows_values = path.size() == values_.size() && !context.element.attribute(AttributeId::kPath);
  values_.clear();
  if (path.empty()) return;

  const auto key_points = fractions(context.element, AttributeId::kKeyPoints, 1);
  if (key_points && !key_points->empty()) {
    for (const std::vector<double>& share : *key_points) values_.push_back(Value::of_numbers(share));
    if (mode_ == Mode::kPaced) mode_ = Mode::kLinear;
  } else if (follows_values) {
    double travelled = 0;
    for (const Segment& segment : path) {
      travelled += geometry::length(segment);
      values_.push_back(Value::of_numbers({length > 0 ? travelled / length : 0}));
    }
  } else {
    // A path is travelled at an even speed, through as many stages as there are key times.
    const std::size_t count = std::max<std::size_t>(
        2, list_items(context.element.attribute(AttributeId::kKeyTimes).value_or("")).size());
    for (std::size_t index = 0; index < count; ++index)
      values_.push_back(Value::of_numbers({static_cast<double>(index) / static_cast<double>(count - 1)}));
  }
  css::Reader rotate(context.element.attribute(AttributeId::kRotate).value_or(""));
  facing_ = static_cast<Facing>(rotate.take_one_of("auto auto-reverse").value_or(2));
  degrees_ = css::read_angle(rotate).value_or(0);
}

bool SmilEffect::read_keys(const Context& context) {
  const std::size_t count = values_.size();
  if (mode_ == Mode::kSpline) {
    const auto splines = fractions(context.element, AttributeId::kKeySplines, 4);
    if (!splines || splines->size() != count - 1) return false;
    for (const std::vector<double>& v : *splines)
      splines_.push_back(Easing::cubic({v[0], v[1]}, {v[2], v[3]}));
  }
  const auto times = fractions(context.element, AttributeId::kKeyTimes, 1);
  if (mode_ != Mode::kPaced && (!times || !times->empty())) {
    if (!times || times->size() != count) return false;
    for (const std::vector<double>& time : *times) key_times_.push_back(time.front());
    if (key_times_.front() != 0 || !std::ranges::is_sorted(key_times_)) return false;
    if (mode_ != Mode::kDiscrete && count > 1 && key_times_.back() != 1) return false;
  }
  if (std::ranges::none_of(values_, &Value::has_numbers)) mode_ = Mode::kDiscrete;
  if (!key_times_.empty()) return true;
  const auto stages = static_cast<double>(mode_ == Mode::kDiscrete || count == 1 ? count : count - 1);
  for (std::size_t index = 0; index < count; ++index)
    key_times_.push_back(static_cast<double>(index) / stages);
  if (mode_ == Mode::kPaced) pace();
  return true;
}

void SmilEffect::pace() {
  std::vector<double> travelled = {0};
  for (std::size_t index = 1; index < values_.size(); ++index)
    travelled.push_back(travelled.back() + distance(values_[index - 1], values_[index], syntax_));
  if (!(travelled.back() > 0 && travelled.back() < kForever)) return;
  std::ranges::transform(travelled, key_times_.begin(), [&](double part) { return part / travelled.back(); });
}

Value SmilEffect::value_at(double progress, const Value& underlying) const {
  const auto index =
      static_cast<std::size_t>(std::ranges::upper_bound(key_times_, progress) - key_times_.begin() - 1);
  const Value& from = index == 0 && starts_from_underlying_ ? underlying : values_[index];
  if (mode_ == Mode::kDiscrete || index + 1 == values_.size()) return from;
  const double share = (progress - key_times_[index]) / (key_times_[index + 1] - key_times_[index]);
  return blend(from, values_[index + 1], splines_.empty() ? share : splines_[index](share), syntax_);
}

std::string SmilEffect::motion_text(double share, double iteration) const {
  auto [point, tangent] = path_->position_at(share * path_->length());
  if (accumulates_) point = point + path_->position_at(path_->length()).point * iteration;
  if (facing_ == Facing::kFixed) tangent = Transform::rotate(degrees_).apply({1, 0});
  if (facing_ == Facing::kBackward) tangent = tangent * -1;
  return formatted("matrix({} {} {} {} {} {})", tangent.x, tangent.y, -tangent.y, tangent.x, point.x,
                   point.y);
}

void SmilEffect::apply(const Phase& phase, Value& value) const {
  Value own = value_at(phase.progress, value);
  if (accumulates_ && !path_)
    own = weighted_sum(own, 1, values_.back(), phase.iteration, syntax_).value_or(own);
  if (function_.empty()) {
    value = is_additive_ ? weighted_sum(value, 1, own, 1, syntax_).value_or(own) : std::move(own);
    return;
  }
  const std::string text = path_ ? motion_text(own.parts[0].numbers[0].plain, phase.iteration)
                                 : function_ + "(" + own.to_text({}) + ")";
  value = {is_additive_ && !value.text.empty() ? value.text + " " + text : text};
}

}  // namespace druse::svg::animation
