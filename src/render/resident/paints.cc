#include "render/resident/paints.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace druse::render {
namespace {

using Kind = PaintHeader::Kind;

constexpr Color kWhite = {1, 1, 1, 1};
constexpr std::uint32_t kHeaderWords = kWordsOf<PaintHeader>;

/// `from_paint` maps the paint's space to the shape's. Nothing when it cannot be inverted.
std::optional<PaintHeader> make_header(Kind kind, Spread spread, const Transform& from_paint, Point origin) {
  const std::optional<Transform> inverse = from_paint.inverse();
  if (!inverse) return std::nullopt;
  Point start = inverse->apply(origin);
  // Whole repeats would only use up the precision of a float.
  if (spread != Spread::kPad && kind != Kind::kRadial) start = {std::fmod(start.x, 2), std::fmod(start.y, 2)};
  PaintHeader header = {.kind = kind, .spread = std::to_underlying(spread)};
  std::ranges::transform(std::array{inverse->a, inverse->b, inverse->c, inverse->d, start.x, start.y},
                         header.transform.begin(), [](double value) { return static_cast<float>(value); });
  return header;
}

Color last_color(std::span<const GradientStop> stops) {
  return stops.empty() ? Color::transparent() : stops.back().color;
}

}  // namespace

void PaintWriter::resize(ResidentPaint& resident, std::size_t words) {
  if (resident.image != nullptr) images_.release(std::exchange(resident.image, nullptr));
  if (resident.words == words) return;
  record_count_ = record_count_ + (words != 0 ? 1 : 0) - (resident.words != 0 ? 1 : 0);
  records_.free(resident.address, resident.words);
  resident = {records_.allocate(words), static_cast<std::uint32_t>(words)};
}

PaintSummary PaintWriter::write(ResidentPaint& resident, const Paint& paint, Point origin) {
  return std::visit([&](const auto& value) { return write_paint(resident, value, origin); }, paint);
}

PaintSummary PaintWriter::write_paint(ResidentPaint& resident, Color color, Point /*origin*/) {
  release(resident);
  return {color, color.alpha >= 1};
}

PaintSummary PaintWriter::write_gradient(ResidentPaint& resident, const PaintHeader& header,
                                         const ConeRecord& cone, std::span<const GradientStop> stops) {
  resize(resident, kHeaderWords + 1 + stops.size());
  PaintHeader counted = header;
  counted.stop_count = static_cast<std::uint32_t>(stops.size());
  records_.write(resident.address, counted);
  std::uint32_t address = resident.address + kHeaderWords;
  records_.write(address, cone);
  float offset = 0;
  for (const GradientStop& stop : stops) {
    offset = std::max(offset, saturated(stop.offset));
    records_.write(++address, StopRecord{offset, pack(stop.color)});
  }
  return {kWhite, std::ranges::all_of(stops, [](const GradientStop& stop) { return stop.color.alpha >= 1; })};
}

PaintSummary PaintWriter::write_paint(ResidentPaint& resident, const LinearGradient& gradient, Point origin) {
  const Point along = gradient.end - gradient.start;
  const Transform from_unit = {along.x, along.y, -along.y, along.x, gradient.start.x, gradient.start.y};
  const auto header = make_header(Kind::kLinear, gradient.spread, gradient.transform * from_unit, origin);
  if (!header || gradient.stops.size() < 2) return write_paint(resident, last_color(gradient.stops), origin);
  return write_gradient(resident, *header, {}, gradient.stops);
}

PaintSummary PaintWriter::write_paint(ResidentPaint& resident, const RadialGradient& gradient, Point origin) {
  const double unit = std::max({gradient.radius, gradient.focal_radius, 0.0});
  const Transform from_unit = {unit, 0, 0, unit, gradient.focal_center.x, gradient.focal_center.y};
  const auto header = make_header(Kind::kRadial, gradient.spread, gradient.transform * from_unit, origin);
  if (!header || gradient.stops.size() < 2) return write_paint(resident, last_color(gradient.stops), origin);

  const Point center = (gradient.center - gradient.focal_center) * (1 / unit);
  const double growth = (gradient.radius - gradient.focal_radius) / unit;
  const ConeRecord cone = {static_cast<float>(center.x), static_cast<float>(center.y),
                           static_cast<float>(gradient.focal_radius / unit), static_cast<float>(growth)};
  PaintSummary summary = write_gradient(resident, *header, cone, gradient.stops);
  summary.opaque = summary.opaque && std::hypot(center.x, center.y) < 0.99 * growth;
  return summary;
}

PaintSummary PaintWriter::write_paint(ResidentPaint& resident, const ImagePaint& paint, Point origin) {
  const Image* image = paint.image.get();
  std::optional<PaintHeader> header;
  if (image != nullptr && image->pixels.size() / 4 >= std::size_t{image->width} * image->height) {
    header = make_header(Kind::kImage, paint.spread,
                         paint.transform * Transform::scale(image->width, image->height), origin);
  }
  if (!header) return write_paint(resident, Color::transparent(), origin);
  header->nearest = paint.sampling == ImageSampling::kNearest ? 1 : 0;

  const std::uint32_t first_texel = images_.acquire(paint.image);
  resize(resident, kHeaderWords + kWordsOf<ImageRecord>);
  resident.image = image;
  records_.write(resident.address, *header);
  records_.write(resident.address + kHeaderWords, ImageRecord{first_texel, image->width, image->height});
  return {kWhite};
}

PaintSummary PaintWriter::write_paint(ResidentPaint& resident, const PatternPaint& pattern, Point origin) {
  const auto header =
      make_header(Kind::kResult, Spread::kRepeat,
                  pattern.transform * Transform::scale(pattern.cell.width, pattern.cell.height), origin);
  if (!header || pattern.cell.width <= 0 || pattern.cell.height <= 0) {
    return write_paint(resident, Color::transparent(), origin);
  }
  resize(resident, kHeaderWords + kWordsOf<ResultRecord>);
  records_.write(resident.address, *header);
  return {kWhite};
}

PaintSummary PaintWriter::write_filter_result(ResidentPaint& resident) {
  resize(resident, kHeaderWords + kWordsOf<ResultRecord>);
  records_.write(resident.address, PaintHeader{.kind = Kind::kResult, .transform = {1, 0, 0, 1}});
  return {kWhite};
}

}  // namespace druse::render
