#include "druse/css_filter.h"
#include "module.h"

namespace druse::python {
namespace {

using effects::NodeId;

/// A graph whose steps follow one another from one input. On the CPU it is a resource of its own.
class Chain {
 public:
  Chain(const SharedRenderer& renderer, std::uint32_t width_px, std::uint32_t height_px)
      : graph_(renderer.parts->device ? renderer.parts.shared_resource() : std::make_shared<Resource>()),
        width_px_(width_px),
        height_px_(height_px) {
    // Eight bits of premultiplied colour would lose the hue of faint pixels.
    const effects::GraphOptions options = {.format = effects::Format::kRgba16Float,
                                           .max_filter_work = renderer.options.max_filter_work,
                                           .threads = renderer.options.threads,
                                           .max_memory_bytes = renderer.options.max_memory_bytes};
    const std::optional<Device>& device = renderer.parts->device;
    in_turn([&] {
      return (device ? effects::Graph::create(*device, width_px, height_px, options)
                     : effects::Graph::create(width_px, height_px, options))
          .transform([&](effects::Graph graph) {
            last_ = input_ = graph.add_video(width_px, height_px);
            graph_.set(std::move(graph));
          });
    });
  }

  /// With `over_input`, the operation's second input is the chain's own.
  void add(const fe::Operation& operation, bool over_input) {
    in_turn([&] {
      last_ = graph_->add(operation, over_input ? std::vector{last_, input_} : std::vector{last_});
      return Status();
    });
  }

  nb::list add_css_filter(std::string_view list, const LoadOptions& links) {
    return to_python(run(Pace::kLong, links.deadline, {graph_.resource()}, [&] {
      return effects::add_css_filter(*graph_, list, last_, width_px_, height_px_, links)
          .transform([&](effects::CssFilter filter) {
            last_ = filter.node;
            return std::move(filter.warnings);
          });
    }));
  }

  /// Returns the shader's node.
  std::uint32_t add_shader(const std::string& name, const std::string& code) {
    return in_turn([&]() -> Result<std::uint32_t> {
      if (!previous_frame_) previous_frame_ = graph_->add_feedback();
      last_ = graph_->add_shader({name, code}, {last_, input_, *previous_frame_}, {name});
      return last_.index;
    });
  }

  void compile() {
    in_turn([&] {
      return (previous_frame_ ? graph_->connect(*previous_frame_, 0, last_) : Status())
          .and_then([&] { return graph_->set_output(last_); })
          .and_then([&] { return graph_->compile(); });
    });
  }

  bool has_parameter(std::uint32_t shader, std::string_view name) {
    return in_turn([&] { return Result<bool>(graph_->parameter({shader}, name).has_value()); });
  }

  void set(std::uint32_t shader, std::string_view name, const std::vector<double>& value) {
    in_turn([&] {
      return graph_->parameter({shader}, name).and_then([&](effects::Parameter parameter) {
        return graph_->set(parameter, value);
      });
    });
  }

  PixelsOut apply(const PixelsIn& pixels, double time_seconds) {
    Image image;
    in_turn([&] {
      return graph_->set_pixels(input_, {pixels.data(), pixels.size()})
          .and_then([&] { return graph_->render({.time_seconds = time_seconds, .read_back = true}); })
          .and_then([&](const effects::FrameReport& /*report*/) { return graph_->collect(image); });
    });
    return to_array(std::move(image));
  }

 private:
  template <typename Work>
  std::invoke_result_t<Work>::value_type in_turn(const Work& work) {
    return run(Pace::kBrief, {}, {graph_.resource()}, work);
  }

  Owned<effects::Graph> graph_;
  std::uint32_t width_px_;
  std::uint32_t height_px_;
  NodeId input_;
  NodeId last_;
  std::optional<NodeId> previous_frame_;
};

/// Enumerations arrive as their numbers, which druse/effects.py takes from lists in the same order.
template <typename Enumeration>
Enumeration numbered(int number) {
  return static_cast<Enumeration>(number);
}

}  // namespace

void bind_effects(nb::module_& module) {
  nb::class_<Chain>(module, "Chain")
      .def(nb::init<const SharedRenderer&, std::uint32_t, std::uint32_t>())
      .def("add_blend", [](Chain& chain, int mode) { chain.add(fe::Blend{numbered<BlendMode>(mode)}, true); })
      .def("add_composite",
           [](Chain& chain, int mode, const std::array<float, 4>& k) {
             chain.add(fe::Composite{numbered<fe::Composite::Operator>(mode), k}, true);
           })
      .def("add_color_matrix",
           [](Chain& chain, const std::array<float, 20>& values) {
             chain.add(fe::ColorMatrix{values}, false);
           })
      .def("add_convolve_matrix",
           [](Chain& chain, std::uint32_t columns, std::uint32_t rows, std::vector<float> kernel,
              float divisor, float bias, int edges, bool preserve_alpha) {
             chain.add(fe::ConvolveMatrix{columns, rows, std::move(kernel), columns / 2, rows / 2, divisor,
                                          bias, numbered<fe::EdgeMode>(edges), preserve_alpha},
                       false);
           })
      .def("add_drop_shadow",
           [](Chain& chain, double dx, double dy, double deviation, std::string_view color) {
             chain.add(fe::DropShadow{{dx, dy}, {deviation, deviation}, color_of(color)}, false);
           })
      .def("add_gaussian_blur",
           [](Chain& chain, double x, double y, int edges) {
             chain.add(fe::GaussianBlur{{x, y}, numbered<fe::EdgeMode>(edges)}, false);
           })
      .def("add_morphology", [](Chain& chain, double x, double y,
                                bool dilate) { chain.add(fe::Morphology{{x, y}, dilate}, false); })
      .def("add_offset", [](Chain& chain, double dx, double dy) { chain.add(fe::Offset{{dx, dy}}, false); })
      .def("add_css_filter", &Chain::add_css_filter)
      .def("add_shader", &Chain::add_shader)
      .def("compile", &Chain::compile)
      .def("has_parameter", &Chain::has_parameter)
      .def("set", &Chain::set)
      .def("apply", &Chain::apply);
}

}  // namespace druse::python
