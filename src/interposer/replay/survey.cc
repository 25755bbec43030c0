#include "interposer/replay/survey.h"

#include <array>
#include <map>
#include <ranges>

#include "base/format.h"
#include "interposer/replay/entry_point.h"
#include "interposer/replay/lost_drawing.h"

namespace druse::interposer {
namespace {

using Names = std::array<std::string_view, 6>;

class EntryPoints {
 public:
  const EntryPoint& of(const Pipeline& pipeline) {
    const auto found = known_.find(pipeline.signature);
    return (found != known_.end() ? found
                                  : known_.emplace(pipeline.signature, find_entry_point(pipeline)).first)
        ->second;
  }

 private:
  std::map<std::size_t, EntryPoint> known_;
};

const Pipeline& busiest_pipeline(const FramePass& pass) {
  return *std::ranges::max_element(pass.elements, {}, &FramePass::Element::draws)->pipeline;
}

/// The first name that no other has in the same place, or else the first that is not empty. A debug group or
/// an encoder that holds several passes thus names none of them.
std::string best_name(const Names& names, const std::vector<Names>& all) {
  for (const std::string_view& name : names) {
    const auto of_this_kind = [kind = &name - names.data()](const Names& other) { return other[kind]; };
    if (!name.empty() && std::ranges::count(all, name, of_this_kind) == 1) return std::string(name);
  }
  const auto* named = std::ranges::find_if_not(names, &std::string_view::empty);
  return named != names.end() ? std::string(*named) : "";
}

void name_passes(std::vector<FramePass>& passes) {
  EntryPoints entry_points;
  std::vector<Names> all;
  for (const FramePass& listed : passes) {
    const Pass& pass = *listed.pass;
    Names& names = all.emplace_back(Names{pass.enclosing_group, pass.inner_group, pass.encoder_label});
    if (listed.elements.empty()) continue;
    const Pipeline& pipeline = busiest_pipeline(listed);
    names[3] = pipeline.label;
    names[4] = pipeline.shader->label;
    names[5] = entry_points.of(pipeline).name;
  }
  for (std::size_t index = 0; index < passes.size(); ++index) {
    const std::string& label = passes[index].pass->label;
    passes[index].name = label.empty() ? best_name(all[index], all) : label;
  }
}

void add_elements(profile::Survey& survey, const FramePass& pass, EntryPoints& entry_points) {
  std::vector<Names> all;
  all.reserve(pass.elements.size());
  for (const FramePass::Element& element : pass.elements)
    all.push_back(
        {element.pipeline->label, element.pipeline->shader->label, entry_points.of(*element.pipeline).name});
  std::map<std::string, int> uses;
  for (std::size_t index = 0; index < all.size(); ++index) {
    const FramePass::Element& element = pass.elements[index];
    std::string name = best_name(all[index], all);
    if (name.empty()) name = "pipeline";
    if (const int number = ++uses[name]; number > 1) name += formatted(" #{}", number);
    survey.elements.push_back({name, pass.index, element.draws, entry_points.of(*element.pipeline).source});
  }
}

}  // namespace

std::vector<FramePass> list_passes(const Frame& frame) {
  std::vector<FramePass> passes;
  std::uint32_t pass_count = 0;
  std::uint32_t element_count = 0;
  for (const auto& submit : frame.submits) {
    for (const Pass* pass : passes_of(*submit)) {
      FramePass& listed = passes.emplace_back(pass);
      for (const auto& [pipeline, draws] : pipelines_of(*pass))
        listed.elements.push_back({pipeline, draws, element_count++});
      if (!listed.elements.empty()) listed.index = pass_count++;
    }
  }
  name_passes(passes);
  return passes;
}

const View* final_target(const std::vector<FramePass>& passes) {
  for (const FramePass& listed : std::views::reverse(passes)) {
    for (const Pass::Color& color : listed.pass->colors) {
      if (color.view && !listed.elements.empty())
        return color.resolve_target ? color.resolve_target.get() : color.view.get();
    }
  }
  return nullptr;
}

profile::Survey survey_frame(const Frame& frame, const std::vector<FramePass>& passes) {
  profile::Survey survey = {.warnings = warnings_of_lost_drawing(frame, passes)};
  if (const View* target = final_target(passes)) {
    survey.width_px = target->width_px();
    survey.height_px = target->height_px();
  }
  EntryPoints entry_points;
  for (const FramePass& pass : passes) {
    if (pass.elements.empty()) continue;
    survey.passes.push_back({pass.name, entry_points.of(busiest_pipeline(pass)).source});
    add_elements(survey, pass, entry_points);
  }
  if (frame.is_alone) {
    survey.notes.emplace_back(
        "nothing repeats, so all of the program's passes are weighed as one frame, and what it creates and "
        "writes is not counted");
  } else if (!frame.presented && frame.submits.size() > 1) {
    survey.notes.push_back(formatted(
        "nothing is presented, so the {} submits that repeat are taken for a frame", frame.submits.size()));
  }
  return survey;
}

}  // namespace druse::interposer
