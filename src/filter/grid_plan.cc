#include "filter/grid_plan.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace druse::filter {
namespace {

constexpr double kDeviationsInReach = 3;
/// A coarse blur's deviation is then 64 to 128 px. An edge that is half such a pixel out of place changes the
/// result by under one level in 255.
constexpr double kMostBlurReachPx = 384;
/// Up to this distance, two windows of one source cost more than one that holds both.
constexpr double kMostShiftPx = 512;
constexpr double kMostMorphologyRadiusPx = 1024;
constexpr double kLargestWholeTilePx = 2048;
/// Drawing, rounding the radius and enlarging together blur the ends of a coarse window by less than this.
constexpr double kCoarseEndPx = 4;
/// Times kMostShiftPx, it must stay under FilterSpace::kFarthest.
constexpr double kGreatestStep = 1 << 18;
constexpr Point kSameStep = {1, 1};

Point times(Point a, Point b) { return {a.x * b.x, a.y * b.y}; }
Point over(Point a, Point b) { return {a.x / b.x, a.y / b.y}; }
/// The Chebyshev norm.
double longer_side(Point point) { return std::max(std::abs(point.x), std::abs(point.y)); }

/// The least power of two that brings a reach down to the limit.
double step_for(double reach_px, double most_px) {
  double step = 1;
  while (std::abs(reach_px) > most_px * step && step < kGreatestStep) step *= 2;
  return step;
}

Point step_for(Point reach_px, double most_px) {
  return {step_for(reach_px.x, most_px), step_for(reach_px.y, most_px)};
}

/// A part of a morphology's window along one axis.
struct WindowPart {
  double step = 1;
  double center_px = 0;
  double radius_px = 0;
};

struct WindowParts {
  std::array<WindowPart, 3> parts = {};
  std::size_t count = 1;

  std::span<const WindowPart> all() const { return std::span(parts).first(count); }
};

/// The extreme over a window is that over any parts that cover it. An edge of the result comes from an edge
/// of the input at an end of the window, so the two ends keep their resolution, and the middle need not.
WindowParts window_parts(double radius_px, double most_px) {
  if (!(radius_px > most_px)) return {{{{.radius_px = radius_px}}}};
  const double step = step_for(radius_px, most_px / 2);
  const double end_px = kCoarseEndPx * step;
  const double end_step = step_for(end_px, most_px / 2);
  const double rest_px = radius_px - end_px;
  return {{{{end_step, -rest_px, end_px}, {end_step, rest_px, end_px}, {step, 0, rest_px}}}, 3};
}

}  // namespace

void GridPlan::build(const FilterJob& job) {
  const std::vector<fe::Primitive>& primitives = job.filter->primitives;
  job_ = &job;
  grids_.assign(1, {});
  tile_parts_ = 0;
  tasks_.clear();
  readings_.clear();
  wanted_.assign(primitives.size(), 0);
  if (!primitives.empty()) wanted_.back() = 1;

  for (auto index = static_cast<std::uint32_t>(primitives.size()); index-- > 0;) {
    const fe::Primitive& primitive = primitives[index];
    std::uint64_t read = 0;
    for (std::uint64_t rest = wanted_[index]; rest != 0; rest &= rest - 1) {
      Task task = {index, static_cast<std::uint32_t>(std::countr_zero(rest)),
                   static_cast<std::uint32_t>(readings_.size())};
      if (!add_readings(task)) readings_.resize(task.first_reading);
      task.reading_count = static_cast<std::uint32_t>(readings_.size()) - task.first_reading;
      for (const Reading& reading : readings(task)) read |= std::uint64_t{1} << reading.grid;
      if (task.reading_count == 0 || std::holds_alternative<fe::DropShadow>(primitive.operation))
        read |= std::uint64_t{1} << task.grid;
      tasks_.push_back(task);
    }
    for (const fe::Input& input : primitive.inputs) {
      if (input.kind == fe::Input::Kind::kResult && input.index < index) wanted_[input.index] |= read;
    }
  }
  std::ranges::reverse(tasks_);
}

FilterSpace GridPlan::space(std::uint32_t grid) const {
  const auto& [spacing, shift, tile] = grids_[grid];
  // Pixel i has the centre of the job's pixel i * spacing, which is where op::Enlarge puts it.
  constexpr Point kCenter = {0.5, 0.5};
  if (spacing == kSameStep) return {job_->space.scale, job_->space.offset + shift};
  return {over(job_->space.scale, spacing), over(job_->space.offset - kCenter, spacing) + kCenter + shift};
}

Point GridPlan::whole_pixels(std::uint32_t grid, Point user_length, double resvg_rounding) const {
  const auto rounded = [&](double length_px, double spacing) {
    const double rounding = job_->filter->follows_resvg && spacing == 1 ? resvg_rounding : 0.5;
    return std::copysign(std::floor(std::abs(length_px) + rounding), length_px);
  };
  const Point length_px = times(user_length, space(grid).scale);
  return {rounded(length_px.x, grids_[grid].spacing.x), rounded(length_px.y, grids_[grid].spacing.y)};
}

bool GridPlan::add_readings(const Task& task) {
  const fe::Operation& operation = job_->filter->primitives[task.primitive].operation;
  if (const auto* morphology = std::get_if<fe::Morphology>(&operation))
    return add_morphology_readings(task.grid, morphology->radius);
  if (std::holds_alternative<fe::Tile>(operation)) return add_tile_readings(task);

  const double most_px = job_->max_reach_px;
  const Point scale = space(task.grid).scale;
  const auto blur_step = [&](Point deviation) {
    return step_for(times(deviation, scale) * kDeviationsInReach, std::min(most_px, kMostBlurReachPx));
  };
  Point step = kSameStep;
  Point distance;
  if (const auto* blur = std::get_if<fe::GaussianBlur>(&operation)) {
    step = blur_step(blur->deviation);
  } else if (const auto* shadow = std::get_if<fe::DropShadow>(&operation)) {
    step = blur_step(shadow->deviation);
    distance = shadow->offset;
  } else if (const auto* offset = std::get_if<fe::Offset>(&operation)) {
    distance = offset->distance;
  } else if (const auto* map = std::get_if<fe::DisplacementMap>(&operation)) {
    step = step_for(times(map->scale, scale), 2 * most_px);
  }
  const Point distance_px = whole_pixels(task.grid, distance, FilterSpace::kSlackPx);
  if (step == kSameStep && longer_side(distance_px) <= std::min(most_px, kMostShiftPx)) return true;
  return add_reading(grids_[task.grid], step, distance_px);
}

bool GridPlan::add_morphology_readings(std::uint32_t grid, Point user_radius) {
  const Rect& region = job_->filter->region;
  const Point radius_px =
      whole_pixels(grid, {std::min(user_radius.x, region.width), std::min(user_radius.y, region.height)},
                   1 - FilterSpace::kSlackPx);
  const double most_px = std::min<double>(job_->max_reach_px, kMostMorphologyRadiusPx);
  const WindowParts columns = window_parts(radius_px.x, most_px);
  const WindowParts rows = window_parts(radius_px.y, most_px);
  if (columns.count == 1 && rows.count == 1) return true;

  const Grid own = grids_[grid];
  const Point scale = space(grid).scale;
  for (const WindowPart& y : rows.all()) {
    for (const WindowPart& x : columns.all()) {
      if (!add_reading(own, {x.step, y.step}, {x.center_px, y.center_px},
                       over({x.radius_px, y.radius_px}, scale)))
        return false;
    }
  }
  return true;
}

// A view across the edge between two repeats reads both ends of the cell. Each half of a large cell has a
// grid of its own, so that nothing between them is computed.
bool GridPlan::add_tile_readings(const Task& task) {
  const Filter& filter = *job_->filter;
  const std::vector<fe::Input>& inputs = filter.primitives[task.primitive].inputs;
  Size cell = {filter.region.width, filter.region.height};
  if (!inputs.empty() && inputs[0].kind == fe::Input::Kind::kResult && inputs[0].index < task.primitive) {
    const Rect& subregion = filter.primitives[inputs[0].index].subregion;
    cell = {std::min(cell.width, subregion.width), std::min(cell.height, subregion.height)};
  }
  const auto halves = [](double side_px) -> std::span<const std::int8_t> {
    static constexpr std::array<std::int8_t, 3> kHalves = {0, -1, 1};
    return side_px > kLargestWholeTilePx ? std::span(kHalves).subspan(1, 2) : std::span(kHalves).first(1);
  };
  const Point scale = space(task.grid).scale;
  Grid own = grids_[task.grid];
  for (const std::int8_t y : halves(cell.height * scale.y)) {
    for (const std::int8_t x : halves(cell.width * scale.x)) {
      own.tile = ++tile_parts_;
      if (!add_reading(own, kSameStep, {})) return false;
      readings_.back().half = {x, y};
    }
  }
  return true;
}

bool GridPlan::add_reading(Grid own, Point step, Point distance_px, Point radius) {
  const Point total_px = own.shift + distance_px;
  const Point exact = over(total_px, step);
  const Grid wanted = {times(own.spacing, step), {std::round(exact.x), std::round(exact.y)}, own.tile};
  if (!std::isfinite(exact.x + exact.y)) return false;

  const auto is_near = [&](const Grid& grid) {
    return grid.spacing == wanted.spacing && grid.tile == wanted.tile &&
           longer_side(grid.shift - wanted.shift) <= std::min<double>(job_->max_reach_px, kMostShiftPx);
  };
  const auto grid = static_cast<std::uint32_t>(std::ranges::find_if(grids_, is_near) - grids_.begin());
  if (grid == kMostGrids) return false;
  if (grid == size()) grids_.push_back(wanted);

  const Point rest_px = total_px - times(grids_[grid].shift, step);
  readings_.push_back({grid,
                       {floor_pixel(step.x), floor_pixel(step.y)},
                       {floor_pixel(rest_px.x), floor_pixel(rest_px.y)},
                       radius});
  return true;
}

}  // namespace druse::filter
