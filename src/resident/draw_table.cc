#include "resident/draw_table.h"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <span>
#include <utility>

namespace druse::resident {
namespace {

std::uint32_t flags_of(const display::Outline& outline) {
  return (outline.fill_rule == FillRule::kEvenOdd ? DrawRecord::kEvenOdd : 0) |
         (outline.antialias ? 0 : DrawRecord::kCrisp) | (outline.is_second ? DrawRecord::kSecond : 0) |
         (outline.is_clip ? DrawRecord::kClip : 0) | (outline.is_seamless ? DrawRecord::kSeamless : 0);
}

bool holds(const Arena& arena, std::uint32_t address, std::span<const std::span<const std::byte>> parts) {
  auto held = std::as_bytes(arena.contents()).subspan(std::size_t{address} * kWordBytes);
  return std::ranges::all_of(parts, [&](std::span<const std::byte> part) {
    return std::ranges::equal(part, std::exchange(held, held.subspan(part.size())).first(part.size()));
  });
}

}  // namespace

void DrawTable::reserve(std::size_t draws, std::size_t encoded_bytes) {
  draws_.reserve(draws_.size() + draws);
  encodings_.reserve(encodings_.size() + draws);
  arenas_.draws.reserve(draws);
  arenas_.geometry.reserve(encoded_bytes / kWordBytes + (draws + 1) * kWordsOf<GeometryHeader>);
}

std::uint32_t DrawTable::create() {
  const std::uint32_t draw = arenas_.draws.allocate(1);
  if (draw >= draws_.size()) draws_.resize(draw + 1);
  return draw;
}

void DrawTable::destroy(std::uint32_t draw) {
  release_encoding(draws_[draw]);
  const auto record = arenas_.draws.read<DrawRecord>(draw);
  release_dashes(record.dashes);
  stroke_count_ -= record.flags & DrawRecord::kStroke;
  if ((record.flags & DrawRecord::kSeamless) != 0) --seamless_count_;
  paints_.release(draws_[draw].paint);
  arenas_.draws.write(draw, DrawRecord{});
  arenas_.draws.free(draw, 1);
}

const DrawTable::SharedEncoding& DrawTable::acquire_encoding(const encoding::Encoding& encoding) {
  if (spare_entry_ && !encodings_.contains(encoding.serial)) {
    spare_entry_.key() = encoding.serial;
    encodings_.insert(std::exchange(spare_entry_, {}));
  }
  SharedEncoding& shared = encodings_[encoding.serial];
  if (shared.users++ != 0) return shared;

  const std::array parts = {
      std::as_bytes(std::span(encoding.chunks)), std::as_bytes(std::span(encoding.points)),
      std::as_bytes(std::span(encoding.spans)), std::as_bytes(std::span(encoding.bands))};
  shared = {.words = kWordsOf<GeometryHeader>, .users = 1};
  for (const auto part : parts) shared.words += part.size() / kWordBytes;

  // Bands are found by the address of their header, so they cannot be borrowed.
  const auto last = encoding.bands.empty() ? encodings_.find(last_written_) : encodings_.end();
  if (last != encodings_.end() && last->second.words == shared.words &&
      holds(arenas_.geometry, last->second.chunks, parts)) {
    ++last->second.users;
    shared.words = kWordsOf<GeometryHeader>;
    shared.chunks = last->second.chunks;
    shared.lender = last->first;
  }
  shared.address = arenas_.geometry.allocate(shared.words);
  arenas_.geometry.write(shared.address, GeometryHeader{to_double_float(encoding.origin), encoding.bounds});
  if (shared.lender != 0) return shared;

  last_written_ = encoding.serial;
  std::uint32_t address = shared.chunks = shared.address + kWordsOf<GeometryHeader>;
  for (const auto part : parts) {
    arenas_.geometry.write_bytes(address, part);
    address += part.size() / kWordBytes;
  }
  return shared;
}

void DrawTable::release_serial(std::uint64_t serial) {
  while (serial != 0) {
    const auto found = encodings_.find(serial);
    assert(found != encodings_.end() && found->second.users != 0);
    if (--found->second.users != 0) return;
    if (serial == last_written_) last_written_ = 0;
    serial = found->second.lender;
    arenas_.geometry.free(found->second.address, found->second.words);
    spare_entry_ = encodings_.extract(found);
  }
}

void DrawTable::release_encoding(Draw& draw) {
  if (draw.encoding == 0) return;
  release_serial(std::exchange(draw.encoding, 0));
  if (draw.complexity.curves != 0) --curved_count_;
  for (std::uint32_t i = 0; i < draw.job_count; ++i) arenas_.jobs.write(draw.first_job + i, JobRecord{});
  arenas_.jobs.free(draw.first_job, draw.job_count);
}

std::uint32_t DrawTable::add_dashes(const StrokeStyle& style) {
  geometry::DashPattern& pattern = dash_pattern_;
  pattern.assign(style);
  const auto count = static_cast<std::uint32_t>(pattern.dashes.size());
  const std::uint32_t address = arenas_.geometry.allocate(1 + count);
  arenas_.geometry.write(
      address, DashHeader{count, static_cast<float>(pattern.period), static_cast<float>(pattern.offset),
                          static_cast<float>(pattern.drawn_share)});
  for (std::uint32_t next = address; const auto [start, end] : pattern.dashes)
    arenas_.geometry.write(++next, std::array<float, 4>{static_cast<float>(start), static_cast<float>(end)});
  return address;
}

void DrawTable::release_dashes(std::uint32_t address) {
  if (address != 0) arenas_.geometry.free(address, 1 + arenas_.geometry.read<DashHeader>(address).count);
}

void DrawTable::set_outline(std::uint32_t draw, const encoding::Encoding& encoding,
                            const display::Outline& outline) {
  const StrokeStyle* style = outline.stroke;
  Draw& state = draws_[draw];
  auto record = arenas_.draws.read<DrawRecord>(draw);
  if (state.encoding != encoding.serial) {
    release_encoding(state);
    state.encoding = encoding.serial;
    state.origin = encoding.origin;
    state.empty = encoding.chunks.empty() && encoding.bands.empty();
    state.complexity = encoding.complexity;
    if (state.complexity.curves != 0) ++curved_count_;
    state.job_count = static_cast<std::uint32_t>(encoding.chunks.size());
    state.first_job = arenas_.jobs.allocate(state.job_count);
    const SharedEncoding& shared = acquire_encoding(encoding);
    record.geometry = shared.address;
    record.points = shared.chunks;
    for (std::uint32_t i = 0; i < state.job_count; ++i) {
      arenas_.jobs.write(state.first_job + i, JobRecord{draw, record.points});
      record.points += kWordsOf<encoding::EncodedChunk>;
    }
    record.span_offset = static_cast<std::uint32_t>(encoding.points.size());
  }

  state.reach = style != nullptr && !style->non_scaling ? display::stroke_reach(*style) : 0;
  release_dashes(std::exchange(record.dashes, 0));
  stroke_count_ = stroke_count_ + (style != nullptr ? 1 : 0) - (record.flags & DrawRecord::kStroke);
  if ((record.flags & DrawRecord::kSeamless) != 0) --seamless_count_;
  if (outline.is_seamless) ++seamless_count_;
  record.flags = flags_of(outline) | (record.flags & DrawRecord::kOpaque);
  if (style != nullptr) {
    record.flags |= DrawRecord::kStroke |
                    std::uint32_t{std::to_underlying(style->cap)} << DrawRecord::kCapShift |
                    std::uint32_t{std::to_underlying(style->join)} << DrawRecord::kJoinShift;
    if (style->non_scaling) record.flags |= DrawRecord::kNonScaling;
    const std::array<float, 4> half_width = to_double_float({style->width / 2, 0});
    record.half_width = {half_width[0], half_width[2]};
    record.miter_limit = static_cast<float>(display::miter_limit_of(*style));
    if (!encoding.spans.empty()) {
      record.flags |= DrawRecord::kDashed;
      record.dashes = add_dashes(*style);
    }
  }
  arenas_.draws.write(draw, record);
}

void DrawTable::apply(std::uint32_t draw, std::uint32_t node, const PaintSummary& summary, float opacity) {
  const PackedColor color = pack(premultiplied(
      summary.color.with_alpha(display::saturated(summary.color.alpha) * display::saturated(opacity))));
  auto record = arenas_.draws.read<DrawRecord>(draw);
  const std::uint32_t drawn_node = color[3] != 0 && !draws_[draw].empty ? node : 0;
  const std::uint32_t paint = draws_[draw].paint.address;
  const std::uint32_t flags =
      (record.flags & ~DrawRecord::kOpaque) | (summary.opaque && opacity >= 1 ? DrawRecord::kOpaque : 0);
  // Mostly only the colour is new.
  if (record.node != drawn_node || record.paint != paint || record.flags != flags) {
    record.node = drawn_node;
    record.paint = paint;
    record.flags = flags;
    arenas_.draws.write(draw, record);
  }
  arenas_.draws.write(draw, color, offsetof(DrawRecord, color));
}

void DrawTable::set_brush(std::uint32_t draw, std::uint32_t node, const display::Brush& brush) {
  ResidentPaint& paint = draws_[draw].paint;
  // From one colour to another, as in animation, there are no records to write.
  if (const Color* color = std::get_if<Color>(&brush.paint); color != nullptr && paint.words == 0)
    return apply(draw, node, {*color, color->alpha >= 1}, brush.opacity);
  apply(draw, node, paints_.write(paint, brush.paint, draws_[draw].origin), brush.opacity);
}

void DrawTable::set_filter_result(std::uint32_t draw, std::uint32_t node) {
  apply(draw, node, paints_.write_filter_result(draws_[draw].paint), 1);
}

Rect DrawTable::bounds(std::uint32_t draw) const {
  const auto box =
      arenas_.geometry.read<GeometryHeader>(arenas_.draws.read<DrawRecord>(draw).geometry).bounds;
  const Point origin = draws_[draw].origin;
  // The box holds only the high parts of the coordinates.
  const double room = draws_[draw].reach + 1e-6 * std::max({-box[0], -box[1], box[2], box[3]});
  return Rect::from_edges(origin.x + box[0], origin.y + box[1], origin.x + box[2], origin.y + box[3])
      .inflated(room, room);
}

}  // namespace druse::resident
