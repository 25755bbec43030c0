#include "interposer/replay/variation.h"

#include <cmath>
#include <unordered_map>

#include "interposer/replay/encode.h"

namespace druse::interposer {
namespace {

/// Thinning a pass adds no more draws than this.
constexpr std::uint32_t kMostRuns = 16;

/// Passes state on only when a draw needs it, so that the commands of draws that are left out go with them.
class LazyState {
 public:
  void set(Command command) {
    // Immediates belong to the pipeline that is set at the time.
    if (std::holds_alternative<SetImmediates>(command)) return add(std::move(command));
    std::erase_if(pending_, [&](const Command& earlier) { return slot_of(earlier) == slot_of(command); });
    pending_.push_back(std::move(command));
  }
  void add(Command work) {
    std::ranges::move(pending_, std::back_inserter(commands_));
    pending_.clear();
    commands_.push_back(std::move(work));
  }
  Commands take() { return std::move(commands_); }

 private:
  static std::pair<std::size_t, std::uint32_t> slot_of(const Command& command) {
    if (const auto* set = std::get_if<SetBindGroup>(&command)) return {command.index(), set->index};
    if (const auto* set = std::get_if<SetVertexBuffer>(&command)) return {command.index(), set->slot};
    return {command.index(), 0};
  }

  Commands pending_;
  Commands commands_;
};

/// One round of a pass's commands. The rounds after the first are of tokens, behind an empty scissor.
class Round {
 public:
  Round(const FramePass& pass, const profile::Trial& trial, const Gpu& gpu, const IndirectDraws& indirect,
        bool of_tokens)
      : pass_(pass), trial_(trial), gpu_(gpu), indirect_(indirect), of_tokens_(of_tokens) {
    std::uint32_t draws = 0;
    for (const FramePass::Element& element : pass.elements) {
      const bool is_off = std::ranges::contains(trial.elements_off, element.index) ||
                          std::ranges::contains(trial.passes_off, pass.index);
      elements_[element.pipeline] = {.draws = element.draws, .is_off = is_off};
      draws += element.draws;
    }
    most_runs_ = std::max(kMostRuns / std::max(draws, 1U), 1U);
  }

  Commands commands() {
    LazyState state;
    if (const View* target = pass_.pass->target()) {
      const profile::Trial::Window& window = trial_.window;
      const bool is_cut = window.left > 0 || window.top > 0 || window.right < 1 || window.bottom < 1;
      const SetViewport whole = {0, 0, static_cast<float>(target->width_px()),
                                 static_cast<float>(target->height_px())};
      if (trial_.scale != 1) state.set(scaled(whole));
      if (trial_.scale != 1 || is_cut || of_tokens_)
        state.set(cut({0, 0, target->width_px(), target->height_px()}));
    }
    add_all(pass_.pass->commands, state, true);
    return state.take();
  }

  /// Of the pass's own draws and dispatches, without those of its bundles.
  double kept_share() const { return recorded_ != 0 ? 1.0 * kept_ / recorded_ : 1; }

 private:
  struct Element {
    std::uint32_t draws = 0;
    bool is_off = false;
    std::uint32_t seen = 0;
  };

  SetViewport scaled(SetViewport viewport) const {
    for (float* length : {&viewport.x, &viewport.y, &viewport.width, &viewport.height})
      *length *= static_cast<float>(trial_.scale);
    return viewport;
  }

  SetScissor cut(const SetScissor& scissor) const {
    if (of_tokens_) return {};
    const auto span = [&](std::uint32_t start, std::uint32_t length, double low, double high,
                          std::uint32_t size) {
      const auto edge = [&](double share) {
        const double px = std::clamp<double>(share * size, start, start + length);
        return static_cast<std::uint32_t>(std::lround(px * trial_.scale));
      };
      return std::pair(edge(low), std::max(edge(high), edge(low)) - edge(low));
    };
    const View& target = *pass_.pass->target();
    const auto [x, width] =
        span(scissor.x, scissor.width, trial_.window.left, trial_.window.right, target.width_px());
    const auto [y, height] =
        span(scissor.y, scissor.height, trial_.window.top, trial_.window.bottom, target.height_px());
    return {x, y, width, height};
  }

  void add_all(const Commands& commands, LazyState& state, bool is_recorded_each_frame) {
    for (const Command& command : commands) {
      if (is_work(command)) {
        const bool is_kept = add_work(command, state);
        recorded_ += is_recorded_each_frame ? 1 : 0;
        kept_ += is_recorded_each_frame && is_kept ? 1 : 0;
      } else if (const auto* execute = std::get_if<ExecuteBundles>(&command)) {
        state.add(rebuilt(*execute));
      } else if (const auto* viewport = std::get_if<SetViewport>(&command)) {
        state.set(scaled(*viewport));
      } else if (const auto* scissor = std::get_if<SetScissor>(&command)) {
        state.set(cut(*scissor));
      } else {
        if (const auto* set = std::get_if<SetPipeline>(&command)) pipeline_ = set->pipeline.get();
        state.set(command);
      }
    }
  }

  ExecuteBundles rebuilt(const ExecuteBundles& execute) {
    ExecuteBundles varied;
    for (const auto& bundle : execute.bundles) {
      LazyState state;
      add_all(bundle->commands, state, false);
      if (const Commands commands = state.take(); !commands.empty())
        varied.bundles.push_back(build_bundle(gpu_, *bundle, commands));
    }
    return varied;
  }

  /// What stands for a draw that has enough items of its own to be thinned.
  Commands fewer_items(const Command& work) const {
    if (const auto* draw = std::get_if<Draw>(&work)) {
      const std::vector<Draw> runs = thinned(*draw, pipeline_->topology(), trial_.density, most_runs_);
      return {runs.begin(), runs.end()};
    }
    const auto fewer = indirect_.thinned(std::get<DrawIndirect>(work), pipeline_->topology(), trial_.density);
    return fewer ? Commands{*fewer} : Commands();
  }

  Command token(const Command& work) const {
    if (const auto* draw = std::get_if<Draw>(&work)) return token_of(*draw);
    if (const auto* draw = std::get_if<DrawIndirect>(&work)) return indirect_.token_of(*draw);
    return Dispatch();
  }

  /// Returns whether any of it is kept.
  bool add_work(const Command& work, LazyState& state) {
    Element& element = elements_[pipeline_];
    if (element.is_off) return false;
    const bool thins = trial_.density < 1 && !std::holds_alternative<Dispatch>(work);
    const Commands fewer = thins ? fewer_items(work) : Commands();
    if (thins && fewer.empty() && element.draws >= kLeastItems) {
      const double before = element.seen++ * trial_.density;
      if (std::ceil(before) == std::ceil(element.seen * trial_.density)) return false;
    }
    if (of_tokens_ || fewer.empty()) {
      state.add(of_tokens_ ? token(work) : work);
    } else {
      for (const Command& run : fewer) state.add(run);
    }
    return true;
  }

  const FramePass& pass_;
  const profile::Trial& trial_;
  const Gpu& gpu_;
  const IndirectDraws& indirect_;
  bool of_tokens_;
  std::unordered_map<const Pipeline*, Element> elements_;
  std::uint32_t most_runs_ = 1;
  const Pipeline* pipeline_ = nullptr;
  std::uint32_t recorded_ = 0;
  std::uint32_t kept_ = 0;
};

}  // namespace

VariedPass vary(const FramePass& pass, const profile::Trial& trial, const Gpu& gpu,
                const IndirectDraws& indirect) {
  if (pass.elements.empty()) return {};
  VariedPass varied = {.recorded_share = 0};
  for (std::uint32_t number = 0; number < trial.draw_factor; ++number) {
    Round round(pass, trial, gpu, indirect, number != 0);
    std::ranges::move(round.commands(), std::back_inserter(varied.commands));
    varied.recorded_share += round.kept_share();
  }
  return varied;
}

Commands draws_with(const Pipeline& pipeline, const Pass& pass) {
  LazyState state;
  bool is_current = false;
  for_each_command(pass.commands, [&](const Command& command) {
    if (const auto* set = std::get_if<SetPipeline>(&command)) {
      is_current = set->pipeline.get() == &pipeline;
    } else if (!is_work(command) && !std::holds_alternative<SetImmediates>(command)) {
      state.set(command);
    } else if (is_current) {
      state.add(command);
    }
  });
  return state.take();
}

}  // namespace druse::interposer
