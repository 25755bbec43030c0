#include "size_flags.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <utility>

#include "console.h"

namespace druse::cli {
namespace {

constexpr double kLongestPx = 1e9;

/// https://www.w3.org/TR/css-values-4/#absolute-lengths
constexpr auto kUnitsPerInch = std::to_array<std::pair<std::string_view, double>>(
    {{"in", 1}, {"cm", 2.54}, {"mm", 25.4}, {"pt", 72}, {"pc", 6}});

struct Length {
  double pixels = 0;
  bool has_unit = false;
};

std::optional<Length> parse_length(std::string_view text, double dpi) {
  if (text.starts_with('+')) text.remove_prefix(1);
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc()) return std::nullopt;
  const std::string_view unit(end, text.data() + text.size());
  if (unit.empty() || unit == "px") return Length{number, !unit.empty()};
  for (const auto& [name, per_inch] : kUnitsPerInch) {
    if (unit == name) return Length{number * dpi / per_inch, true};
  }
  return std::nullopt;
}

std::unexpected<Error> refuse_length(std::string_view flag, const std::string& text,
                                     std::string_view wanted) {
  return fail(ErrorCode::kInvalidArgument, std::string(flag) + ": \"" + text + "\" is not " +
                                               std::string(wanted) +
                                               " or a length in px, in, cm, mm, pt or pc");
}

/// A length with a unit is rounded up to whole pixels.
Status read_side(std::string_view flag, const std::string& text, double dpi,
                 std::optional<std::uint32_t>& side_px) {
  if (text.empty()) return {};
  const std::optional<Length> length = parse_length(text, dpi);
  if (!length || (!length->has_unit && length->pixels != std::floor(length->pixels)))
    return refuse_length(flag, text, "a whole number");
  // The slack keeps 25.4mm from gaining a pixel.
  const double whole_px = std::ceil(length->pixels - 1e-6);
  if (!(whole_px >= 1 && whole_px <= kLongestPx)) {
    return fail(ErrorCode::kInvalidArgument,
                std::string(flag) + ": " + text + " is not from 1 to " + shortest(kLongestPx) + " px");
  }
  side_px = static_cast<std::uint32_t>(whole_px);
  return {};
}

Status read_offset(std::string_view flag, const std::string& text, double dpi, double& offset_px) {
  if (text.empty()) return {};
  const std::optional<Length> length = parse_length(text, dpi);
  if (!length || !std::isfinite(length->pixels)) return refuse_length(flag, text, "a number");
  offset_px = length->pixels;
  return {};
}

}  // namespace

std::vector<Flag> SizeFlags::flags_after(std::vector<Flag> own) {
  constexpr Flag::Range kZoom = {1e-6, 1e9};
  const std::vector<std::string> other_sizes = {"--width", "--height", "--zoom"};
  own.insert(
      own.end(),
      {
          {"-w,--width", "LENGTH", &width_,
           "In pixels, or with a unit such as 30mm; with --height, a box to fit inside"},
          {"-h,--height", "LENGTH", &height_, "The same for the height"},
          {"--stretch", "", &stretch_, "Fill exactly --width by --height, whatever the aspect ratio"},
          {"-a,--keep-aspect-ratio", "", &keep_aspect_ratio_, "Do not; the default", {}, {}, {"--stretch"}},
          {"-z,--zoom", "FACTOR", &request_.zoom, "Scale the document's own size", kZoom},
          {"-x,--x-zoom", "FACTOR", &x_zoom_, "Scale its width alone", kZoom, {}, other_sizes},
          {"-y,--y-zoom", "FACTOR", &y_zoom_, "Scale its height alone", kZoom, {}, other_sizes},
          {"--page-width", "LENGTH", &page_width_, "Put the scaled drawing in a picture of this width"},
          {"--page-height", "LENGTH", &page_height_, "The same for the height"},
          {"--left", "LENGTH", &left_, "Move the drawing to the right in its picture"},
          {"--top", "LENGTH", &top_, "Move it down"},
      });
  return own;
}

Status SizeFlags::prepare(double dpi) {
  for (const Status& status :
       {read_side("--width", width_, dpi, request_.width_px),
        read_side("--height", height_, dpi, request_.height_px),
        read_side("--page-width", page_width_, dpi, page_width_px_),
        read_side("--page-height", page_height_, dpi, page_height_px_),
        read_offset("--left", left_, dpi, offset_px_.x), read_offset("--top", top_, dpi, offset_px_.y)}) {
    if (!status) return status;
  }
  if (stretch_ && !(request_.width_px && request_.height_px))
    return fail(ErrorCode::kInvalidArgument, "--stretch needs both --width and --height");
  return {};
}

Result<Framing> SizeFlags::framing_for(const Area& area) const {
  if (!stretch_ && !x_zoom_ && !y_zoom_) return druse::framing_for(area, request_);
  const Size own = area.size_px;
  const Size wanted = stretch_
                          ? Size{1.0 * request_.width_px.value_or(1), 1.0 * request_.height_px.value_or(1)}
                          : Size{own.width * x_zoom_.value_or(1), own.height * y_zoom_.value_or(1)};
  const Transform stretch = Transform::scale(wanted.width / own.width, wanted.height / own.height);
  return druse::framing_for({wanted, stretch * area.from_scene}, {});
}

Framing SizeFlags::on_page(Framing picture) const {
  return {page_width_px_.value_or(picture.width_px), page_height_px_.value_or(picture.height_px),
          Transform::translate(offset_px_.x, offset_px_.y) * picture.transform};
}

}  // namespace druse::cli
