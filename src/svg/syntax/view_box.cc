#include "svg/syntax/view_box.h"

#include <algorithm>

#include "svg/syntax/number_list.h"

namespace druse::svg {

Transform AspectRatio::fit(const Rect& content, const Rect& viewport) const {
  double x_scale = viewport.width / content.width;
  double y_scale = viewport.height / content.height;
  if (preserve) x_scale = y_scale = slice ? std::max(x_scale, y_scale) : std::min(x_scale, y_scale);
  const double x = viewport.x + alignment.x * (viewport.width - content.width * x_scale);
  const double y = viewport.y + alignment.y * (viewport.height - content.height * y_scale);
  return {x_scale, 0, 0, y_scale, x - content.x * x_scale, y - content.y * y_scale};
}

std::optional<AspectRatio> parse_aspect_ratio(std::string_view text) {
  constexpr std::size_t kNone = 9;
  css::Reader reader(text);
  reader.take_keyword("defer");
  const std::optional<std::size_t> alignment = reader.take_one_of(
      "xMinYMin xMidYMin xMaxYMin xMinYMid xMidYMid xMaxYMid xMinYMax xMidYMax xMaxYMax none");
  const bool slice = reader.take_one_of("meet slice") == 1;
  if (!alignment || !reader.at_end()) return std::nullopt;
  if (alignment == kNone) return AspectRatio{.preserve = false};
  const std::size_t row = *alignment / 3;
  return AspectRatio{true, slice, {static_cast<double>(*alignment % 3) / 2, static_cast<double>(row) / 2}};
}

std::optional<Rect> parse_view_box(std::string_view text) {
  const std::optional<std::vector<double>> numbers = parse_numbers(text);
  if (!numbers || numbers->size() != 4) return std::nullopt;
  const Rect box = {(*numbers)[0], (*numbers)[1], (*numbers)[2], (*numbers)[3]};
  if (box.width < 0 || box.height < 0) return std::nullopt;
  return box;
}

}  // namespace druse::svg
