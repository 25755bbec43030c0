#include "interposer/commands.h"

#include <unordered_map>

namespace druse::interposer {

bool is_work(const Command& command) {
  return std::holds_alternative<Draw>(command) || std::holds_alternative<DrawIndirect>(command) ||
         std::holds_alternative<Dispatch>(command);
}

void for_each_command(const Commands& commands, const std::function<void(const Command&)>& visit) {
  for (const Command& command : commands) {
    if (const auto* execute = std::get_if<ExecuteBundles>(&command)) {
      for (const auto& bundle : execute->bundles) for_each_command(bundle->commands, visit);
    } else {
      visit(command);
    }
  }
}

const View* Pass::target() const {
  const auto attached =
      std::ranges::find_if(colors, [](const Color& color) { return color.view != nullptr; });
  return attached != colors.end() ? attached->view.get() : depth_view.get();
}

std::vector<std::pair<const Pipeline*, std::uint32_t>> pipelines_of(const Pass& pass) {
  std::vector<std::pair<const Pipeline*, std::uint32_t>> pipelines;
  std::unordered_map<const Pipeline*, std::size_t> places;
  const Pipeline* current = nullptr;
  for_each_command(pass.commands, [&](const Command& command) {
    if (const auto* set = std::get_if<SetPipeline>(&command)) current = set->pipeline.get();
    if (!is_work(command) || current == nullptr) return;
    const auto [place, is_new] = places.try_emplace(current, pipelines.size());
    if (is_new) pipelines.emplace_back(current, 0);
    ++pipelines[place->second].second;
  });
  return pipelines;
}

std::vector<Pass*> passes_of(const Submit& submit) {
  std::vector<Pass*> passes;
  for (const auto& list : submit.lists) {
    for (const Step& step : list->steps) {
      if (const auto* pass = std::get_if<std::shared_ptr<Pass>>(&step)) passes.push_back(pass->get());
    }
  }
  return passes;
}

}  // namespace druse::interposer
