// Times a chain of ten built-in effects: effects_bench [WIDTH HEIGHT [FRAMES [OUT.png]]]
#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <utility>

#include "druse/effects.h"
#include "druse/profile/pass_timers.h"
#include "gpu/context.h"

namespace druse::effects {
namespace {

using fe::ColorMatrix;
using profile::steady_clock_ms;

constexpr double kUsualDeviationPx = 8;

template <typename T>
T must(Result<T> result) {
  if (!result) {
    std::fprintf(stderr, "effects_bench: %s\n", to_string(result.error()).c_str());
    std::exit(1);
  }
  if constexpr (!std::is_void_v<T>) return std::move(*result);
}

Image test_card(std::uint32_t width, std::uint32_t height) {
  Image image = {width, height};
  for (std::uint32_t y = 0; y < height; ++y) {
    for (std::uint32_t x = 0; x < width; ++x) {
      for (const std::uint32_t level :
           {x * 255 / width, y * 255 / height, (x / 64 + y / 64) % 2 * 200, 255U}) {
        image.pixels.push_back(static_cast<std::uint8_t>(level));
      }
    }
  }
  return image;
}

/// A colour grade, a glow screened over it, and a second grade.
class Chain {
 public:
  Chain(const Device& device, std::uint32_t width, std::uint32_t height)
      : card_(test_card(width, height)), graph_(must(Graph::create(device, width, height))) {
    const fe::TransferFunction gamma = {.type = fe::TransferFunction::Type::kGamma, .exponent = 1.4F};
    source_ = graph_.add_image(card_);
    first_ = graph_.add(ColorMatrix::brightness(1), {source_}, {"brightness"});
    NodeId node = graph_.add(ColorMatrix::contrast(1.1F), {first_}, {"contrast"});
    node = graph_.add(ColorMatrix::saturate(1.3F), {node}, {"saturate"});
    const NodeId graded = graph_.add(ColorMatrix::hue_rotate(20), {node}, {"hue"});
    node = graph_.add(fe::ComponentTransfer{{gamma, gamma, gamma}}, {graded}, {"gamma"});
    blur_ = graph_.add(fe::GaussianBlur(), {node}, {"blur"});
    node = graph_.add(fe::Offset{{6, 6}}, {blur_}, {"offset"});
    node = graph_.add(fe::Blend{BlendMode::kScreen}, {node, graded}, {"screen"});
    node = graph_.add(ColorMatrix::sepia(0.3F), {node}, {"sepia"});
    last_ = graph_.add(ColorMatrix::invert(0.1F), {node}, {"invert"});
    must(graph_.set_output(last_));
    set_blur(kUsualDeviationPx);
  }

  Graph& graph() { return graph_; }
  void set_blur(double deviation_px) {
    must(graph_.set(blur_, fe::GaussianBlur{{deviation_px, deviation_px}, fe::EdgeMode::kDuplicate}));
  }
  void upload() { must(graph_.set_pixels(source_, card_.pixels)); }
  void wait() { graph_.device().context().wait(); }

  /// The first effect changes, so all ten run.
  void frame(profile::PassTimers* timers = nullptr) {
    must(graph_.set(first_, ColorMatrix::brightness(frames_++ % 2 == 0 ? 0.9F : 1.0F)));
    must(graph_.render({.timers = timers}));
  }

  void append_shader(std::uint64_t variant) {
    const std::string text =
        "@compute @workgroup_size(16, 8) fn main(@builtin(global_invocation_id) id: vec3u) {"
        "textureStore(output, id.xy, textureLoad(input0, id.xy, 0) + sin(f32(id.x) * " +
        std::to_string(variant) + ") / 99); }";
    must(graph_.set_output(graph_.add_shader({"edit", text}, {last_})));
  }

 private:
  Image card_;
  Graph graph_;
  NodeId source_, first_, blur_, last_;
  std::uint32_t frames_ = 0;
};

/// The median of five loops, each of which ends when the GPU has finished it.
template <typename Frame>
double frame_ms(Chain& chain, std::uint32_t frames, const Frame& frame) {
  std::array<double, 6> loops = {};
  for (double& loop_ms : loops) {
    const double start_ms = steady_clock_ms();
    for (std::uint32_t i = 0; i < frames; ++i) frame();
    chain.wait();
    loop_ms = (steady_clock_ms() - start_ms) / frames;
  }
  std::sort(loops.begin() + 1, loops.end());
  return loops[3];
}

void time_passes(Chain& chain, std::uint32_t frames) {
  auto timers =
      must(profile::PassTimers::create(chain.graph().device(), {.timeline = {.max_sample_ms = 1e5}}));
  for (std::uint32_t i = 0; i < frames; ++i) {
    chain.frame(&timers);
    timers.flush();
  }
  for (const profile::PassStatistics& pass : timers.timeline().report()) {
    std::printf("  pass %-44s %8.3f ms\n", pass.label.c_str(), pass.summary.median_ms);
  }
}

void time_edits(Chain& chain) {
  for (int edit = 0; edit < 3; ++edit) {
    const double edited_ms = steady_clock_ms();
    // No driver's cache has this shader.
    chain.append_shader(static_cast<std::uint64_t>(edited_ms) % 10'000'000);
    double worst_ms = 0;
    int frames = 0;
    for (; chain.graph().compiling(); ++frames) {
      const double start_ms = steady_clock_ms();
      chain.frame();
      chain.wait();
      worst_ms = std::max(worst_ms, steady_clock_ms() - start_ms);
    }
    std::printf("a new shader: in after %.1f ms and %d frames, the slowest %.3f ms\n",
                steady_clock_ms() - edited_ms, frames, worst_ms);
  }
}

void run(std::uint32_t width, std::uint32_t height, std::uint32_t frames, const char* picture) {
  const Device device = must(Device::create());
  Chain chain(device, width, height);
  std::printf("%s, %u x %u\n", device.adapter().name.c_str(), width, height);
  chain.frame();
  if (picture != nullptr) must(save_png(must(chain.graph().read()), picture));
  for (const double deviation_px : {1.0, 2.9, kUsualDeviationPx, 64.0, 512.0}) {
    chain.set_blur(deviation_px);
    std::printf("ten effects, blur of %5.1f px %8.3f ms\n", deviation_px,
                frame_ms(chain, frames, [&] { chain.frame(); }));
  }
  chain.set_blur(kUsualDeviationPx);
  time_passes(chain, frames);
  std::printf("with a new frame uploaded     %8.3f ms\n", frame_ms(chain, std::min(frames, 10U), [&] {
                chain.upload();
                chain.frame();
              }));
  time_edits(chain);
}

}  // namespace
}  // namespace druse::effects

int main(int argc, char** argv) {
  const auto number = [&](int index, std::uint32_t otherwise) {
    return index < argc ? std::max(static_cast<std::uint32_t>(std::strtoul(argv[index], nullptr, 10)), 1U)
                        : otherwise;
  };
  druse::effects::run(number(1, 3840), number(2, 2160), number(3, 100), argc > 4 ? argv[4] : nullptr);
}
