#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <random>
#include <string>
#include <vector>

#include "druse/profile/probe.h"

namespace druse::profile {

/// A page whose frames cost what a model says, on an injected clock.
class SimulatedProbe : public Probe {
 public:
  /// Costs are in milliseconds at scale 1 and density 1. Fill lies in the left half of the picture.
  struct Shader {
    std::string label;
    std::uint32_t pass = 0;
    double fill = 0;
    double overdraw = 0;
    double geometry = 0;
    double draws = 0;
  };

  SimulatedProbe(const std::vector<std::string>& passes, std::vector<Shader> frame_shaders)
      : shaders(std::move(frame_shaders)) {
    for (const std::string& label : passes)
      seen.passes.push_back({label, {.file = label + ".js", .line = 7}});
    for (const Shader& shader : shaders) seen.elements.push_back({shader.label, shader.pass, 1});
  }

  Result<Survey> survey() override { return seen; }

  Result<Survey> set_pixel_ratio(double ratio) override {
    pixel_ratio = follows_pixel_ratio ? ratio : 1;
    Survey enlarged = seen;
    enlarged.width_px = std::lround(seen.width_px * pixel_ratio);
    enlarged.height_px = std::lround(seen.height_px * pixel_ratio);
    return enlarged;
  }

  Result<TrialResult> run(const Trial& trial) override {
    trials.push_back(trial);
    draw(trial, {});
    TrialResult result;
    const double start_ms = now_ms;
    for (const Timing& timing : trial.frames) result.frames.push_back(draw(trial, timing));
    result.elapsed_ms = now_ms - start_ms;
    return result;
  }

  /// Through the JSON protocol, as every real probe is reached.
  Result<Report> weighed(WeighOptions options = {}) {
    RemoteProbe remote([this](std::string_view request) { return answer(*this, request); });
    options.clock = [this] { return now_ms; };
    return weigh(remote, options);
  }

  Survey seen = {.adapter = "Card", .width_px = 400, .height_px = 300, .has_timers = true};
  std::vector<Shader> shaders;
  bool follows_pixel_ratio = true;
  double cpu_ms = 0.05;
  double user_switch_ms = 0;  ///< What the first of the user's switches saves.
  Counters counters = {.draw_calls = 3};
  /// Changes what the timers read of each pass, in milliseconds.
  std::function<void(std::vector<double>&)> distort;

  std::vector<Trial> trials;
  double pixel_ratio = 1;
  double now_ms = 0;

 private:
  static bool has(const std::vector<std::uint32_t>& indices, std::uint32_t index) {
    return std::ranges::find(indices, index) != indices.end();
  }

  double cost_ms(const Shader& shader, const Trial& trial) {
    const Trial::Window& window = trial.window;
    const double area = std::pow(trial.scale * pixel_ratio, 2) * (window.bottom - window.top);
    const double left_share = 2 * std::max(std::min(window.right, 0.5) - window.left, 0.0);
    const double items = shader.overdraw * area * (window.right - window.left) + shader.geometry +
                         shader.draws * trial.draw_factor;
    return (shader.fill * area * left_share + items * trial.density) *
           std::uniform_real_distribution(0.97, 1.03)(random_);
  }

  TrialResult::Frame draw(const Trial& trial, const Timing& timing) {
    TrialResult::Frame frame = {.cpu_begin_ms = now_ms, .cpu_end_ms = now_ms + cpu_ms, .counters = counters};
    now_ms += cpu_ms + (has(trial.switches_off, 0) ? 0 : user_switch_ms);
    std::vector<double> passes_ms(seen.passes.size());
    for (std::uint32_t index = 0; index < shaders.size(); ++index) {
      const Shader& shader = shaders[index];
      if (has(trial.elements_off, index) || has(trial.passes_off, shader.pass)) continue;
      const double shader_ms = cost_ms(shader, trial);
      passes_ms[shader.pass] += shader_ms;
      now_ms += shader_ms;
      if (timing.kind == Timing::Kind::kElement && timing.element == index)
        frame.stamps = {{0, 0, 1e6 * shader_ms}};
    }
    if (distort) distort(passes_ms);
    double ticks = 0;
    for (std::uint32_t index = 0; index < passes_ms.size(); ++index) {
      const double begin = std::exchange(ticks, ticks + std::round(1e6 * passes_ms[index]));
      if (timing.kind == Timing::Kind::kPasses) frame.stamps.push_back({index, begin, ticks});
    }
    if (timing.kind == Timing::Kind::kWhole) frame.stamps = {{0, 0, ticks}};
    return frame;
  }

  std::mt19937 random_{1};
};

}  // namespace druse::profile
