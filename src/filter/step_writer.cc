#include "filter/step_writer.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

namespace druse::filter {
namespace {

using packed::Opcode;

double radians(double degrees) { return degrees * std::numbers::pi / 180; }

/// Writes the instructions that leave a term on top of the stack.
struct ProgramWriter {
  const StepWriter& step;
  TermId id;
  PixelRect area;   ///< The step's pixels, in the term's own coordinates.
  op::Shift shift;  ///< From those to the step's.

  const Term& term() const { return step.expression.terms[id]; }
  PixelRect placed(const PixelRect& rect) const { return rect.moved(shift.dx, shift.dy); }

  /// Loads the term if it is stored.
  void read() const {
    if (area.intersected(term().needed).empty()) {
      (*this)(op::Transparent{});
    } else if (step.schedule[id].stored) {
      step.quads.add_record(packed::LoadInstruction{.address = step.address(id)});
      step.quads.add(placed(term().needed));
    } else {
      compute();
    }
  }
  void compute() const { std::visit(*this, term().operation); }
  void read_input(std::size_t index) const { ProgramWriter{step, term().inputs[index], area, shift}.read(); }
  /// Returns whether the second input went first, and so lies under the other.
  bool read_both() const {
    const bool second_first =
        step.schedule[term().inputs[1]].registers >= step.schedule[term().inputs[0]].registers;
    read_input(second_first ? 1 : 0);
    read_input(second_first ? 0 : 1);
    return second_first;
  }
  void add(Opcode opcode) const { step.quads.add_record(packed::Instruction{opcode}); }
  void unary(Opcode opcode) const {
    read_input(0);
    add(opcode);
  }

  void operator()(const auto& /*always_stored*/) const { std::unreachable(); }
  void operator()(const op::Transparent& /*transparent*/) const { (*this)(op::Flood{Color::transparent()}); }
  void operator()(const op::AlphaOnly& /*alpha_only*/) const { unary(Opcode::kAlphaOnly); }
  void operator()(const op::ToLinear& /*to_linear*/) const { unary(Opcode::kToLinear); }
  void operator()(const op::ToSrgb& /*to_srgb*/) const { unary(Opcode::kToSrgb); }

  void operator()(const op::Flood& flood) const {
    const Color& color = flood.color;
    add(Opcode::kConstant);
    step.quads.add(color.red * color.alpha, color.green * color.alpha, color.blue * color.alpha, color.alpha);
  }

  void operator()(const op::Source& source) const {
    const Slot& slot = step.job.sources[source.slot];
    const PixelRect held = placed(source.held);
    step.quads.add_record(
        packed::SourceInstruction{.texture = slot.layer,
                                  .offset = {static_cast<std::int32_t>(slot.x) - held.left,
                                             static_cast<std::int32_t>(slot.y) - held.top}});
    step.quads.add(placed(term().bounds));
  }

  void operator()(const op::Shift& by) const {
    ProgramWriter{step, term().inputs[0], area.moved(-by.dx, -by.dy), {shift.dx + by.dx, shift.dy + by.dy}}
        .read();
  }

  void operator()(const op::Clip& /*clip*/) const {
    read_input(0);
    if (term().bounds.contains(area)) return;
    add(Opcode::kClip);
    step.quads.add(placed(term().bounds));
  }

  void operator()(const op::Enlarge& enlarge) const {
    const TermId input = term().inputs[0];
    const PixelRect& samples = step.expression.terms[input].needed;
    step.quads.add_record(packed::EnlargeInstruction{
        .address = step.address(input),
        .spacing = {static_cast<std::uint32_t>(enlarge.step_x), static_cast<std::uint32_t>(enlarge.step_y)}});
    step.quads.add(samples.left * enlarge.step_x + shift.dx, samples.top * enlarge.step_y + shift.dy,
                   samples.width(), samples.height());
  }

  void operator()(const op::Matrix& matrix) const {
    unary(Opcode::kMatrix);
    const auto& values = matrix->values;
    for (std::size_t i = 0; i < 5; ++i)
      step.quads.add(values[i], values[i + 5], values[i + 10], values[i + 15]);
  }

  void operator()(const op::Transfer& transfer) const {
    using Type = fe::TransferFunction::Type;
    read_input(0);
    const auto table_quads = [](const fe::TransferFunction& function) {
      return static_cast<std::uint32_t>((function.table.size() + 3) / 4);
    };
    std::uint32_t operand_quads = 4;
    for (const fe::TransferFunction& function : transfer->functions) operand_quads += table_quads(function);
    step.quads.add_record(packed::TransferInstruction{.operand_quads = operand_quads});
    std::uint32_t table = step.quads.size() + 4;
    for (const fe::TransferFunction& function : transfer->functions) {
      if (function.type == Type::kGamma) {
        step.quads.add_record(packed::GammaFunction{std::to_underlying(function.type), function.amplitude,
                                                    function.exponent, function.offset});
      } else {
        step.quads.add_record(packed::TableFunction{
            std::to_underlying(function.table.empty() ? Type::kIdentity : function.type), table,
            static_cast<std::uint32_t>(function.table.size())});
      }
      table += table_quads(function);
    }
    for (const fe::TransferFunction& function : transfer->functions) {
      step.quads.add_list(function.table.size(), [&](std::size_t i) { return function.table[i]; });
    }
  }

  void operator()(const op::Blend& blend) const {
    step.quads.add_record(
        packed::BinaryInstruction{Opcode::kBlend, read_both(), std::to_underlying(blend.mode)});
  }

  void operator()(const op::Extreme& extreme) const {
    read_both();
    add(extreme.greater ? Opcode::kGreater : Opcode::kLesser);
  }

  void operator()(const op::Composite& composite) const {
    // The operand of kPorterDuff, for each operator.
    constexpr auto kFactors = std::to_array<std::array<float, 4>>(
        {{1, 0, 1, -1}, {0, 1, 0, 0}, {1, -1, 0, 0}, {0, 1, 1, -1}, {1, -1, 1, -1}, {1, 0, 1, 0}});
    const bool arithmetic = composite.mode == fe::Composite::Operator::kArithmetic;
    const auto& values = arithmetic ? composite.k : kFactors[std::to_underlying(composite.mode)];
    step.quads.add_record(
        packed::BinaryInstruction{arithmetic ? Opcode::kArithmetic : Opcode::kPorterDuff, read_both()});
    step.quads.add(values[0], values[1], values[2], values[3]);
  }
};

/// The sum of a blur's unscaled weights.
double weight_sum(const op::Blur& blur) {
  const double width = blur.deviation * std::numbers::sqrt2;
  // From here on, the integral is as good as the sum.
  if (blur.deviation > 2) return width / std::numbers::inv_sqrtpi * std::erf((blur.reach + 0.5) / width);
  double sum = 1;
  for (std::int32_t i = 1; i <= blur.reach; ++i) sum += 2 * std::exp(-i * i / (width * width));
  return sum;
}

/// Writes the parameters of a term that has a kernel of its own.
struct KernelWriter {
  const StepWriter& step;
  const Term& term;

  std::uint32_t address(std::size_t input) const { return step.address(term.inputs[input]); }
  std::array<std::int32_t, 4> rect(std::size_t input) const {
    return sides_of(step.expression.terms[term.inputs[input]].needed);
  }

  void operator()(const auto& /*fused*/) const { std::unreachable(); }
  void operator()(const op::Tile& tile) const {
    step.quads.add_record(packed::TilingParameters{
        .input_address = address(0), .input_rect = rect(0), .cell = sides_of(tile.cell)});
  }

  void operator()(const op::Blur& blur) const {
    const Interval edges = along(blur.edges, blur.vertical);
    step.quads.add_record(packed::BlurParameters{
        .input_address = address(0),
        .vertical = blur.vertical,
        .spacing = blur.step,
        .reach = blur.reach,
        .input_rect = rect(0),
        .log_weight = static_cast<float>(-std::numbers::log2e / (2.0 * blur.deviation * blur.deviation)),
        .scale = static_cast<float>(1 / weight_sum(blur)),
        .drains = blur.drains,
        .edge_mode = std::to_underlying(blur.edge_mode),
        .begin = edges.begin,
        .end = edges.end});
  }

  void operator()(const op::Morphology& pass) const {
    step.quads.add_record(packed::MorphologyParameters{.input_address = address(0),
                                                       .vertical = pass.vertical,
                                                       .dilate = pass.dilate,
                                                       .input_rect = rect(0),
                                                       .first = pass.first,
                                                       .stride = pass.stride,
                                                       .span = pass.span});
  }

  void operator()(const op::Convolve& convolve) const {
    const fe::ConvolveMatrix& matrix = *convolve.matrix;
    step.quads.add_record(packed::ConvolveParameters{.input_address = address(0),
                                                     .edge_mode = std::to_underlying(matrix.edge_mode),
                                                     .preserve_alpha = matrix.preserve_alpha,
                                                     .bias = matrix.bias,
                                                     .input_rect = rect(0),
                                                     .edges = sides_of(convolve.edges),
                                                     .columns = static_cast<std::int32_t>(matrix.columns),
                                                     .rows = static_cast<std::int32_t>(matrix.rows),
                                                     .target_x = static_cast<std::int32_t>(matrix.target_x),
                                                     .target_y = static_cast<std::int32_t>(matrix.target_y)});
    const std::size_t count = matrix.kernel.size();
    step.quads.add_list(count, [&](std::size_t i) { return matrix.kernel[count - 1 - i] / matrix.divisor; });
  }

  void operator()(const op::Displace& displace) const {
    const fe::DisplacementMap& map = displace.map;
    step.quads.add_record(packed::DisplacementParameters{
        .input_address = address(0),
        .scale_px = floats(map.scale.x, map.scale.y),
        .input_rect = rect(0),
        .map_address = address(1),
        .channels = {std::to_underlying(map.x_channel), std::to_underlying(map.y_channel)},
        .map_rect = rect(1)});
  }

  void operator()(const op::Lighting& operation) const {
    const fe::Lighting& lighting = *operation.lighting;
    const fe::Light& light = lighting.light;
    const FilterSpace& space = step.expression.grids[term.grid];
    const double depth_scale = std::hypot(space.scale.x, space.scale.y) / std::numbers::sqrt2;
    const auto placed = [&](const fe::Point3& point) {
      return fe::Point3{point.x * space.scale.x + space.offset.x - term.needed.left,
                        point.y * space.scale.y + space.offset.y - term.needed.top, point.z * depth_scale};
    };
    const double azimuth = radians(light.azimuth_degrees);
    const double elevation = radians(light.elevation_degrees);
    const fe::Point3 from = light.type == fe::Light::Type::kDistant
                                ? fe::Point3{std::cos(azimuth) * std::cos(elevation),
                                             std::sin(azimuth) * std::cos(elevation), std::sin(elevation)}
                                : placed(light.position);
    const fe::Point3 to = placed(light.points_at);

    step.quads.add_record(packed::LightingParameters{
        .input_address = address(0),
        .light_type = std::to_underlying(light.type),
        .specular = lighting.specular,
        .specular_exponent = lighting.specular_exponent,
        .input_rect = rect(0),
        .edges = sides_of(operation.edges),
        .color = {operation.color.red, operation.color.green, operation.color.blue},
        .constant = lighting.constant,
        .source = floats(from.x, from.y, from.z),
        .surface_scale = static_cast<float>(lighting.surface_scale * depth_scale),
        .axis = floats(to.x - from.x, to.y - from.y, to.z - from.z),
        .focus = light.focus,
        .cone_cosine = static_cast<float>(std::cos(radians(std::min(std::abs(light.cone_degrees), 90.0F))))});
  }
};

}  // namespace

std::uint32_t StepWriter::write_stored(TermId id) const {
  const Term& term = expression.terms[id];
  if (const auto* turbulence = std::get_if<op::Turbulence>(&term.operation)) {
    const std::uint32_t lattice = lattices.find_or_add(turbulence->turbulence->seed, quads);
    const std::uint32_t start = quads.size();
    add_turbulence(*turbulence, expression.grids[term.grid], term.needed, lattice, quads);
    return start;
  }
  const std::uint32_t start = quads.size();
  if (kernel_of(term) == Kernel::kProgram) {
    ProgramWriter{*this, id, term.needed, {}}.compute();
    quads.add_record(packed::Instruction{Opcode::kEnd});
  } else {
    std::visit(KernelWriter{*this, term}, term.operation);
  }
  return start;
}

std::uint32_t StepWriter::write_output(const PixelRect& area) const {
  const std::uint32_t start = quads.size();
  ProgramWriter{*this, expression.output, area, {}}.read();
  quads.add_record(packed::Instruction{Opcode::kEnd});
  return start;
}

}  // namespace druse::filter
