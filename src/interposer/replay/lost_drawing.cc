#include "interposer/replay/lost_drawing.h"

#include <map>
#include <tuple>

#include "base/format.h"

namespace druse::interposer {
namespace {

class UnreadDrawings {
 public:
  void note_read(const Texture* texture) {
    std::erase_if(drawn_, [&](const auto& drawing) { return std::get<0>(drawing.first) == texture; });
  }

  void add(const FramePass& listed) {
    for_each_command(listed.pass->commands, [&](const Command& command) {
      const auto* set = std::get_if<SetBindGroup>(&command);
      if (set == nullptr || !set->group) return;
      for (const BindGroup::Entry& entry : set->group->entries) {
        for (const auto& view : entry.views) note_read(view->texture.get());
      }
    });
    for (const Pass::Color& color : listed.pass->colors) {
      if (!color.view) continue;
      const Target target = target_of(*color.view, color.attachment.depthSlice);
      if (color.attachment.loadOp == WGPULoadOp_Clear) note_clear(target, listed);
      if (color.resolve_target) drawn_.erase(target);
      if (listed.elements.empty()) continue;
      if (color.resolve_target) {
        drawn_[target_of(*color.resolve_target, WGPU_DEPTH_SLICE_UNDEFINED)] = &listed;
      } else if (color.attachment.storeOp == WGPUStoreOp_Store) {
        drawn_[target] = &listed;
      }
    }
  }

  std::vector<std::string> warnings;

 private:
  /// A texture, and its level, layer and slice.
  using Target = std::tuple<const Texture*, std::uint32_t, std::uint32_t, std::uint32_t>;

  static Target target_of(const View& view, std::uint32_t slice) {
    return {view.texture.get(), view.mip_level(), view.array_layer(), slice};
  }

  static std::string name_of(const FramePass& pass) { return pass.name.empty() ? "(unnamed)" : pass.name; }

  void note_clear(const Target& target, const FramePass& clearing) {
    const auto drawing = drawn_.extract(target);
    if (!drawing) return;
    std::string warning = formatted(
        R"(pass "{}" clears a target that "{}" drew and nothing has read: load it instead, or drop the earlier pass)",
        name_of(clearing), name_of(*drawing.mapped()));
    if (!std::ranges::contains(warnings, warning)) warnings.push_back(std::move(warning));
  }

  std::map<Target, const FramePass*> drawn_;
};

}  // namespace

std::vector<std::string> warnings_of_lost_drawing(const Frame& frame, const std::vector<FramePass>& passes) {
  UnreadDrawings drawings;
  auto pass = passes.begin();
  for (const auto& submit : frame.submits) {
    for (const auto& list : submit->lists) {
      for (const Step& step : list->steps) {
        if (const auto* transfer = std::get_if<Transfer>(&step)) {
          drawings.note_read(transfer->source.texture.get());
        } else {
          drawings.add(*pass++);
        }
      }
    }
  }
  return std::move(drawings.warnings);
}

}  // namespace druse::interposer
