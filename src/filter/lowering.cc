// The primitives of Filter Effects Module Level 1, section 9, as terms in pixels:
// https://www.w3.org/TR/filter-effects-1/#FilterPrimitivesOverview
#include "filter/lowering.h"

#include <algorithm>
#include <cassert>
#include <cmath>

namespace druse::filter {
namespace {

using fe::ColorSpace;
using Operator = fe::Composite::Operator;

/// Below this a neighbour's weight is under a tenth of an 8-bit level.
constexpr double kLeastDeviationPx = 0.25;
constexpr double kGreatestDeviationPx = 1 << 20;
/// A blur keeps at least this many samples for each deviation, which leaves no visible aliasing.
constexpr double kSamplesPerDeviation = 1.5;
constexpr std::int32_t kLeastStepToShrink = 16;
constexpr double kShrinkingDeviationPerStep = 0.8;
/// Clipping between successive box blurs acts like an absorbing wall this far outside the clip.
constexpr double kDrainPerDeviation = 0.25;
constexpr double kDeviationsBetweenDrains = 4;
constexpr double kDown = FilterSpace::kSlackPx;
constexpr double kUp = 1 - FilterSpace::kSlackPx;
constexpr std::int32_t kMorphologyTaps = 16;
/// How far antialiasing and resampling can take content past its bounds.
constexpr std::int32_t kFringePx = 2;

Color in_space(Color color, ColorSpace space) {
  if (space == ColorSpace::kSrgb) return color;
  const auto linear = [](float value) {
    return value <= 0.04045F ? value / 12.92F : std::pow((value + 0.055F) / 1.055F, 2.4F);
  };
  return {linear(color.red), linear(color.green), linear(color.blue), color.alpha};
}

bool raises_zero(const fe::TransferFunction& function) {
  if (function.type == fe::TransferFunction::Type::kIdentity) return false;
  if (function.type == fe::TransferFunction::Type::kGamma)
    return function.offset > 0 || function.exponent <= 0;
  return !function.table.empty() && function.table.front() > 0;
}

PixelRect composite_bounds(const PixelRect& front, const PixelRect& back, const fe::Composite& composite) {
  switch (composite.mode) {
    case Operator::kIn: return front.intersected(back);
    case Operator::kOut: return front;
    case Operator::kAtop: return back;
    case Operator::kArithmetic: {
      const std::array parts = {front.intersected(back), front, back, kAllPixels};
      PixelRect bounds;
      for (std::size_t i = 0; i < parts.size(); ++i) {
        if (composite.k[i] > 0) bounds = bounds.united(parts[i]);
      }
      return bounds;
    }
    default: return front.united(back);
  }
}

/// Draining is only to soften a cut. Across a narrow region it would take most of the picture, so there
/// the drains move away.
double drain_px(double deviation_px, Interval region) {
  const double lacking_px =
      std::max(kDeviationsBetweenDrains * deviation_px - (region.end - region.begin), 0.0);
  return std::min(std::max(kDrainPerDeviation * deviation_px, 1.0) + lacking_px, 8 * kGreatestDeviationPx);
}

op::Blur blur_pass(bool vertical, double deviation_px, fe::EdgeMode edge_mode, const PixelRect& edges) {
  const auto [begin, end] = along(edges, vertical);
  // An extended picture has no end to stop the taps at, and this wide a blur has already flattened it.
  if (edge_mode != fe::EdgeMode::kNone) deviation_px = std::min(deviation_px, 4.0 * (end - begin));
  deviation_px = std::min(deviation_px, kGreatestDeviationPx);
  const std::int32_t step = std::max(1, floor_pixel(deviation_px / kSamplesPerDeviation));
  // Enlarging with a quadratic B-spline adds a variance of step^2 / 4, which is left out here.
  if (step > 1) deviation_px = std::sqrt(deviation_px * deviation_px - 0.25 * step * step);
  return {.vertical = vertical,
          .edge_mode = edge_mode,
          .step = step,
          .reach = floor_pixel(3 * deviation_px + 0.5),
          .deviation = static_cast<float>(deviation_px),
          .edges = edges};
}

/// The samples of a pass that read any of these pixels.
Interval samples_touching(const op::Blur& pass, Interval pixels) {
  return {-floor_divide(pass.reach - pixels.begin, pass.step),
          floor_divide(pixels.end - 1 + pass.reach, pass.step) + 1};
}

}  // namespace

Expression& Lowering::lower(const FilterJob& job) {
  job_ = &job;
  has_all_sources_ = false;
  return lower_job();
}

Expression& Lowering::lower(const FilterJob& job, const std::optional<Rect>& content) {
  job_ = &job;
  has_all_sources_ = true;
  content_ = content;
  return lower_job();
}

Expression& Lowering::lower_job() {
  expression_.terms.assign(1, {});
  expression_.grids.assign(1, job_->space);
  encodings_.assign(1, {});
  if (job_->filter == nullptr) {
    grid_ = 0;
    region_ = kAllPixels;
    expression_.output = source(0);
    return expression_;
  }
  const std::vector<fe::Primitive>& primitives = job_->filter->primitives;
  follows_resvg_ = job_->filter->follows_resvg;
  // A frame's filters outgrow the CPU's cache, and each primitive would wait for its inputs in turn.
  for (const fe::Primitive& primitive : primitives) __builtin_prefetch(primitive.inputs.data());
  enter(0);
  if (job_->max_reach_px == 0) {
    results_.resize(primitives.size());
    for (std::uint32_t index = 0; index < primitives.size(); ++index) lower_task({.primitive = index});
  } else {
    grids_.build(*job_);
    for (std::uint32_t grid = 1; grid < grids_.size(); ++grid)
      expression_.grids.push_back(grids_.space(grid));
    results_.resize(primitives.size() * grids_.size());
    for (const GridPlan::Task& task : grids_.tasks()) lower_task(task);
  }
  assert(grid_ == 0);
  expression_.output = primitives.empty() ? Term::kTransparent
                                          : convert(results_[primitives.size() - 1].term, ColorSpace::kSrgb);
  return expression_;
}

void Lowering::enter(std::uint32_t grid) {
  grid_ = grid;
  space_ = expression_.grids[grid];
  region_ = space_.pixels(job_->filter->region);
  is_coarse_ = {space_.scale.x < job_->space.scale.x, space_.scale.y < job_->space.scale.y};
}

void Lowering::lower_task(const GridPlan::Task& task) {
  const Filter& filter = *job_->filter;
  if (task.grid != grid_) enter(task.grid);
  primitive_index_ = task.primitive;
  primitive_ = &filter.primitives[task.primitive];
  user_subregion_ = primitive_->subregion == fe::kEverywhere ? filter.region : primitive_->subregion;
  const PixelRect subregion = subregion_ =
      region_.intersected(user_subregion_ == filter.region ? region_ : space_.pixels(user_subregion_));
  const TermId term =
      task.reading_count != 0
          ? lower_readings(grids_.readings(task))
          : std::visit([this](const auto& operation) { return lower(operation); }, primitive_->operation);
  results_[grid_ * filter.primitives.size() + task.primitive] = {clip(term, subregion), subregion};
}

TermId Lowering::lower_readings(std::span<const GridPlan::Reading> readings) {
  const std::uint32_t own_grid = grid_;
  const fe::Operation& operation = primitive_->operation;
  const auto* shadow = std::get_if<fe::DropShadow>(&operation);
  const auto* morphology = std::get_if<fe::Morphology>(&operation);
  TermId result = Term::kTransparent;
  for (const GridPlan::Reading& reading : readings) {
    enter(reading.grid);
    subregion_ = region_.intersected(space_.pixels(user_subregion_));
    TermId term = Term::kTransparent;
    if (shadow != nullptr) {
      term = blur(alpha_only(input(0).term), shadow->deviation, fe::EdgeMode::kNone);
    } else if (morphology != nullptr) {
      term = lower(fe::Morphology{reading.radius, morphology->dilate});
    } else if (std::holds_alternative<fe::Tile>(operation)) {
      term = tile(reading.half);
    } else if (std::holds_alternative<fe::Offset>(operation)) {
      term = input(0).term;
    } else {
      term = std::visit([this](const auto& other) { return lower(other); }, operation);
    }
    enter(own_grid);
    term = shift(enlarge(term, reading.enlarge), reading.shift);
    result = &reading == readings.data() ? term
                                         : extreme(result, term, morphology == nullptr || morphology->dilate);
  }
  return shadow != nullptr ? over_shadow(result, shadow->color) : result;
}

std::int32_t Lowering::whole_pixels(double distance_px, bool vertical, double resvg_rounding) const {
  const bool as_resvg = follows_resvg_ && !is_coarse_[vertical ? 1 : 0];
  const std::int32_t length = floor_pixel(std::abs(distance_px) + (as_resvg ? resvg_rounding : 0.5));
  return distance_px < 0 ? -length : length;
}

TermId Lowering::add(const Term& term, std::optional<ColorSpace> space) {
  if (term.bounds.empty()) return Term::kTransparent;
  // Terms are in topological order, which the schedule relies on.
  assert(std::ranges::max(term.inputs) < expression_.terms.size());
  assert(encodings_.size() == expression_.terms.size());
  expression_.terms.emplace_back(term).grid = grid_;
  encodings_.push_back({space});
  return static_cast<TermId>(encodings_.size() - 1);
}

TermId Lowering::source(std::size_t index) {
  const std::span<const SourceWindow> windows = job_->windows;
  PixelRect held = grid_ == 0 ? job_->source_area : PixelRect{};
  if (has_all_sources_) {
    held = content_ ? space_.pixels(*content_).inflated(kFringePx, kFringePx) : kAllPixels;
  } else {
    const std::size_t count = job_->sources.size() / std::max<std::size_t>(windows.size(), 1);
    if (index >= count) return Term::kTransparent;
    if (const auto window = std::ranges::find(windows, grid_, &SourceWindow::grid); window != windows.end()) {
      held = window->area;
      index += count * static_cast<std::size_t>(window - windows.begin());
    }
  }
  return add({op::Source{static_cast<std::uint32_t>(index), held}, {}, held.intersected(region_)},
             ColorSpace::kSrgb);
}

Lowering::Operand Lowering::operand(const fe::Input& input) {
  Operand result = {Term::kTransparent, region_};
  if (input.kind != fe::Input::Kind::kResult) {
    result.term = source(input.kind == fe::Input::Kind::kSource ? std::size_t{input.index} + 1 : 0);
  } else if (input.index < primitive_index_) {
    result = results_[grid_ * job_->filter->primitives.size() + input.index];
  }
  if (input.alpha_only) result.term = alpha_only(result.term);
  return result;
}

Lowering::Operand Lowering::input(std::size_t index) {
  return index < primitive_->inputs.size() ? operand(primitive_->inputs[index])
                                           : Operand{.subregion = region_};
}

TermId Lowering::color_input(std::size_t index) {
  return convert(input(index).term, primitive_->color_space);
}

TermId Lowering::convert(TermId term, ColorSpace space) {
  if (encodings_[term].space.value_or(space) == space) return term;
  if (encodings_[term].converted == Term::kTransparent) {
    Term conversion = {op::ToSrgb{}, {term}, bounds(term)};
    if (space == ColorSpace::kLinearRgb) conversion.operation = op::ToLinear{};
    const TermId converted = add(conversion, space);
    encodings_[term].converted = converted;
    encodings_[converted].converted = term;
  }
  return encodings_[term].converted;
}

TermId Lowering::alpha_only(TermId term) {
  return encodings_[term].space ? add({op::AlphaOnly{}, {term}, bounds(term)}, std::nullopt) : term;
}

TermId Lowering::clip(TermId term, const PixelRect& rect) {
  if (rect.contains(bounds(term))) return term;
  return add({op::Clip{}, {term}, bounds(term).intersected(rect)}, encodings_[term].space);
}

TermId Lowering::flood(const Color& color) {
  const ColorSpace space = primitive_->color_space;
  return color.alpha > 0 ? add({op::Flood{in_space(color, space)}, {}, kAllPixels}, space)
                         : Term::kTransparent;
}

TermId Lowering::shift(TermId term, const op::Shift& shift) {
  if (shift.dx == 0 && shift.dy == 0) return term;
  return add({shift, {term}, bounds(term).moved(shift.dx, shift.dy)}, encodings_[term].space);
}

TermId Lowering::offset(TermId term, Point user_distance) {
  return shift(term, {whole_pixels(user_distance.x * space_.scale.x, false, kDown),
                      whole_pixels(user_distance.y * space_.scale.y, true, kDown)});
}

TermId Lowering::enlarge(TermId term, const op::Enlarge& enlarge) {
  if (term == Term::kTransparent || (enlarge.step_x == 1 && enlarge.step_y == 1)) return term;
  const PixelRect samples = bounds(term);
  const double x = enlarge.step_x;
  const double y = enlarge.step_y;
  return add({enlarge,
              {term},
              {floor_pixel((samples.left - 2) * x), floor_pixel((samples.top - 2) * y),
               floor_pixel((samples.right + 1) * x), floor_pixel((samples.bottom + 1) * y)}},
             encodings_[term].space);
}

TermId Lowering::extreme(TermId first, TermId second, bool greater) {
  if (greater && (first == Term::kTransparent || second == Term::kTransparent))
    return std::max(first, second);
  const PixelRect both =
      greater ? bounds(first).united(bounds(second)) : bounds(first).intersected(bounds(second));
  return add({op::Extreme{greater}, {first, second}, both}, encodings_[first].space);
}

TermId Lowering::tile(std::array<std::int8_t, 2> half) {
  const Operand cell = input(0);
  PixelRect part = cell.subregion;
  for (const bool vertical : {false, true}) {
    const auto [begin, end] = along(part, vertical);
    const std::int32_t middle = begin + (end - begin) / 2;
    const std::int8_t side = half[vertical ? 1 : 0];
    part = with_interval(part, vertical, {side > 0 ? middle : begin, side < 0 ? middle : end});
  }
  const TermId repeated = clip(cell.term, part);
  if (repeated == Term::kTransparent) return Term::kTransparent;
  return add({op::Tile{cell.subregion}, {repeated}, subregion_}, encodings_[repeated].space);
}

TermId Lowering::over_shadow(TermId shape, const Color& color) {
  const TermId shadow = composite(flood(color), shape, {Operator::kIn});
  return blend(color_input(0), shadow, BlendMode::kNormal);
}

TermId Lowering::blend(TermId front, TermId back, BlendMode mode) {
  if (front == Term::kTransparent) return back;
  if (back == Term::kTransparent) return front;
  Term term = {op::Blend{mode}, {front, back}, bounds(front).united(bounds(back))};
  if (mode == BlendMode::kNormal) term.operation = op::Composite{Operator::kOver};
  return add(term, primitive_->color_space);
}

TermId Lowering::composite(TermId front, TermId back, const fe::Composite& composite) {
  return add({composite, {front, back}, composite_bounds(bounds(front), bounds(back), composite)},
             primitive_->color_space);
}

TermId Lowering::add_blur(TermId term, const op::Blur& pass) {
  if (term == Term::kTransparent) return term;
  const PixelRect& source = pass.edge_mode == fe::EdgeMode::kNone ? bounds(term) : kAllPixels;
  const Interval samples = samples_touching(pass, along(source, pass.vertical));
  return add({pass, {term}, with_interval(bounds(term), pass.vertical, samples)}, encodings_[term].space);
}

TermId Lowering::blur_axis(TermId term, bool vertical, double deviation_px, fe::EdgeMode edge_mode,
                           std::int32_t& step) {
  if (!(deviation_px >= kLeastDeviationPx)) return term;
  PixelRect edges = input(0).subregion;
  // An edge that lies between two of the job's pixels cuts through one of a coarse grid, which must not be
  // the pixel that is extended.
  if (const auto [begin, end] = along(edges, vertical);
      edge_mode != fe::EdgeMode::kNone && is_coarse_[vertical ? 1 : 0] && end - begin > 2) {
    edges = with_interval(edges, vertical, {begin + 1, end - 1});
  }
  op::Blur pass = blur_pass(vertical, deviation_px, edge_mode, edges);
  const double drain = drain_px(deviation_px, along(region_, vertical));

  // A wide blur has few samples with many taps, which would leave a GPU idle. A narrow one shrinks the
  // picture first.
  std::int32_t unit = 1;
  if (pass.step >= kLeastStepToShrink && edge_mode != fe::EdgeMode::kWrap) {
    unit = floor_pixel(std::sqrt(pass.step));
    const double first_px = kShrinkingDeviationPerStep * unit;
    const op::Blur shrinking = {
        vertical, edge_mode, unit, floor_pixel(3 * first_px + 0.5), static_cast<float>(first_px), edges};
    term = add_blur(term, shrinking);
    edges = with_interval(edges, vertical, samples_touching(shrinking, along(edges, vertical)));
    const double whole_px = std::hypot(pass.deviation, pass.step / 2.0);
    pass = blur_pass(vertical, std::sqrt(whole_px * whole_px - first_px * first_px) / unit, edge_mode, edges);
  }
  if (follows_resvg_ && edge_mode == fe::EdgeMode::kNone) {
    const auto [begin, end] = along(region_, vertical);
    const Interval inside = {floor_divide(begin, unit), floor_divide(end, unit)};
    pass.edges = with_interval(region_, vertical, inside);
    pass.drains = {static_cast<float>((inside.begin * unit - (begin - 0.5 - drain)) / unit),
                   static_cast<float>((end - 0.5 + drain - inside.end * unit) / unit)};
  }
  step = unit * pass.step;
  return add_blur(term, pass);
}

TermId Lowering::blur(TermId term, Point user_deviation, fe::EdgeMode edge_mode) {
  op::Enlarge steps;
  // Columns come first, because that pass reads whole rows in order and leaves fewer for the other.
  term = blur_axis(term, true, user_deviation.y * space_.scale.y, edge_mode, steps.step_y);
  term = blur_axis(term, false, user_deviation.x * space_.scale.x, edge_mode, steps.step_x);
  return enlarge(term, steps);
}

TermId Lowering::morph(TermId term, bool vertical, bool dilate, double radius_px) {
  const Interval region = along(region_, vertical);
  const std::int32_t radius = std::min(whole_pixels(radius_px, vertical, kUp), region.end - region.begin);
  // Each pass widens the window many times over, so the number of passes grows with the logarithm.
  const std::int64_t window =
      2 * std::int64_t{radius} + (follows_resvg_ && !is_coarse_[vertical ? 1 : 0] ? 0 : 1);
  for (std::int64_t covered = 1; covered < window && term != Term::kTransparent; covered *= kMorphologyTaps) {
    const op::Morphology pass = {
        .vertical = vertical,
        .dilate = dilate,
        .first = covered == 1 ? -radius : 0,
        .stride = static_cast<std::int32_t>(covered),
        .span = static_cast<std::int32_t>(std::min(covered * kMorphologyTaps, window) - covered)};
    const auto [begin, end] = along(bounds(term), vertical);
    const Interval reached = {begin - pass.first - (dilate ? pass.span : 0),
                              end - pass.first - (dilate ? 0 : pass.span)};
    term = add({pass, {term}, with_interval(bounds(term), vertical, reached)}, encodings_[term].space);
  }
  return term;
}

TermId Lowering::lower(const fe::Blend& blend) {
  const TermId front = color_input(0);
  return this->blend(front, color_input(1), blend.mode);
}

TermId Lowering::lower(const fe::ColorMatrix& matrix) {
  const TermId source = color_input(0);
  const bool adds_alpha = matrix.values.back() > 0;
  return add({&matrix, {source}, adds_alpha ? kAllPixels : bounds(source)}, primitive_->color_space);
}

TermId Lowering::lower(const fe::ComponentTransfer& transfer) {
  const TermId source = color_input(0);
  const bool adds_alpha = raises_zero(transfer.functions.back());
  return add({&transfer, {source}, adds_alpha ? kAllPixels : bounds(source)}, primitive_->color_space);
}

TermId Lowering::lower(const fe::Composite& composite) {
  const TermId front = color_input(0);
  return this->composite(front, reads_only_alpha_of_back(composite) ? input(1).term : color_input(1),
                         composite);
}

TermId Lowering::lower(const fe::ConvolveMatrix& matrix) {
  const PixelRect edges = input(0).subregion;
  if (matrix.kernel.size() != std::uint64_t{matrix.columns} * matrix.rows ||
      matrix.target_x >= matrix.columns || matrix.target_y >= matrix.rows || matrix.divisor == 0 ||
      edges.empty()) {
    return Term::kTransparent;
  }
  return add({op::Convolve{&matrix, edges}, {color_input(0)}, subregion_}, primitive_->color_space);
}

TermId Lowering::lower(const fe::DisplacementMap& map) {
  // The colour space applies to the map alone.
  const TermId source = input(0).term;
  op::Displace displace = {map};
  displace.map.scale = {map.scale.x * space_.scale.x, map.scale.y * space_.scale.y};
  const TermId channels = color_input(1);
  return add({displace, {source, channels}, subregion_}, encodings_[source].space);
}

TermId Lowering::lower(const fe::DropShadow& shadow) {
  const TermId shape = blur(alpha_only(input(0).term), shadow.deviation, fe::EdgeMode::kNone);
  return over_shadow(offset(shape, shadow.offset), shadow.color);
}

TermId Lowering::lower(const fe::Flood& flood) { return this->flood(flood.color); }

TermId Lowering::lower(const fe::GaussianBlur& blur) {
  return this->blur(color_input(0), blur.deviation, blur.edge_mode);
}

TermId Lowering::lower(const fe::Lighting& lighting) {
  const ColorSpace space = primitive_->color_space;
  return add({op::Lighting{&lighting, in_space(lighting.light.color, space), subregion_},
              {input(0).term},
              subregion_},
             space);
}

TermId Lowering::lower(const fe::Merge& /*merge*/) {
  TermId stack = Term::kTransparent;
  for (std::size_t i = 0; i < primitive_->inputs.size(); ++i) {
    stack = blend(color_input(i), stack, BlendMode::kNormal);
  }
  return stack;
}

TermId Lowering::lower(const fe::Morphology& morphology) {
  const TermId columns = morph(color_input(0), true, morphology.dilate, morphology.radius.y * space_.scale.y);
  return morph(columns, false, morphology.dilate, morphology.radius.x * space_.scale.x);
}

TermId Lowering::lower(const fe::Offset& offset) { return this->offset(input(0).term, offset.distance); }

TermId Lowering::lower(const fe::Tile& /*tile*/) { return tile({}); }

TermId Lowering::lower(const fe::Turbulence& turbulence) {
  return add({op::Turbulence{&turbulence, user_subregion_}, {}, subregion_}, primitive_->color_space);
}

}  // namespace druse::filter
