#include "resident/paints.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace druse::resident {
namespace {

using Kind = PaintHeader::Kind;

constexpr Color kWhite = {1, 1, 1, 1};
constexpr std::uint32_t kHeaderWords = kWordsOf<PaintHeader>;

PaintHeader make_header(Kind kind, Spread spread, const Transform& to_paint, Point origin) {
  Point start = to_paint.apply(origin);
  // Whole repeats would only use up the precision of a float.
  if (spread != Spread::kPad && kind != Kind::kRadial && kind != Kind::kConic)
    start = {std::fmod(start.x, 2), std::fmod(start.y, 2)};
  PaintHeader header = {.kind = kind, .spread = std::to_underlying(spread)};
  std::ranges::transform(std::array{to_paint.a, to_paint.b, to_paint.c, to_paint.d, start.x, start.y},
                         header.transform.begin(), [](double value) { return static_cast<float>(value); });
  return header;
}

ConeRecord cone_of(const display::Gradient& gradient) {
  if (gradient.kind == display::Gradient::Kind::kConic)
    return {static_cast<float>(gradient.start_offset), static_cast<float>(gradient.offset_per_turn)};
  return {static_cast<float>(gradient.end_center.x), static_cast<float>(gradient.end_center.y),
          static_cast<float>(gradient.focal_radius), static_cast<float>(gradient.radius_growth)};
}

}  // namespace

PaintHeader pattern_header(const Transform& to_picture, Point origin) {
  return make_header(Kind::kResult, Spread::kRepeat, to_picture, origin);
}

void PaintWriter::resize(ResidentPaint& resident, std::size_t words) {
  if (resident.image != nullptr) images_.release(std::exchange(resident.image, nullptr));
  if (resident.words == words) return;
  record_count_ = record_count_ + (words != 0 ? 1 : 0) - (resident.words != 0 ? 1 : 0);
  records_.free(resident.address, resident.words);
  resident = {records_.allocate(words), static_cast<std::uint32_t>(words)};
}

PaintSummary PaintWriter::write(ResidentPaint& resident, const display::ResolvedPaint& paint, Point origin) {
  return std::visit([&](const auto& value) { return write_paint(resident, value, origin); }, paint);
}

PaintSummary PaintWriter::write_paint(ResidentPaint& resident, Color color, Point /*origin*/) {
  release(resident);
  return {color, color.alpha >= 1};
}

PaintSummary PaintWriter::write_paint(ResidentPaint& resident, const display::Gradient& gradient,
                                      Point origin) {
  resize(resident, kHeaderWords + 1 + gradient.stops.size());
  constexpr std::array kKinds = {Kind::kLinear, Kind::kRadial, Kind::kConic};
  PaintHeader header =
      make_header(kKinds[std::to_underlying(gradient.kind)], gradient.spread, gradient.to_paint, origin);
  header.stop_count = static_cast<std::uint32_t>(gradient.stops.size());
  records_.write(resident.address, header);
  std::uint32_t address = resident.address + kHeaderWords;
  records_.write(address, cone_of(gradient));
  float offset = 0;
  for (const GradientStop& stop : gradient.stops) {
    offset = std::max(offset, display::saturated(stop.offset));
    records_.write(++address, StopRecord{offset, pack(stop.color)});
  }
  return {kWhite, gradient.is_opaque};
}

PaintSummary PaintWriter::write_paint(ResidentPaint& resident, const display::ImageFill& fill, Point origin) {
  const ImagePaint& paint = *fill.paint;
  PaintHeader header = make_header(Kind::kImage, paint.spread, fill.to_paint, origin);
  header.nearest = paint.sampling == ImageSampling::kNearest ? 1 : 0;
  // Acquiring it first keeps an image that the draw had already.
  const std::uint32_t first_texel = images_.acquire(paint.image);
  resize(resident, kHeaderWords + kWordsOf<ImageRecord>);
  resident.image = paint.image.get();
  records_.write(resident.address, header);
  records_.write(resident.address + kHeaderWords,
                 ImageRecord{first_texel, paint.image->width, paint.image->height});
  return {kWhite};
}

PaintSummary PaintWriter::write_paint(ResidentPaint& resident, const display::PatternFill& fill,
                                      Point origin) {
  resize(resident, kHeaderWords + kWordsOf<ResultRecord>);
  records_.write(resident.address, pattern_header(fill.to_paint, origin));
  return {kWhite};
}

PaintSummary PaintWriter::write_filter_result(ResidentPaint& resident) {
  resize(resident, kHeaderWords + kWordsOf<ResultRecord>);
  records_.write(resident.address, PaintHeader{.kind = Kind::kResult, .transform = {1, 0, 0, 1}});
  return {kWhite};
}

}  // namespace druse::resident
