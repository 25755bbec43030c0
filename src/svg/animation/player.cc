#include "svg/animation/player.h"

#include <cmath>
#include <optional>

#include "base/try.h"
#include "svg/animation/timeline.h"
#include "svg/cache.h"

namespace druse::svg::animation {
namespace {

void remove_overrides(Editor& editor) {
  Dom& dom = editor.dom();
  for (const Element* element = &dom.root(); element != nullptr; element = element->following()) {
    if (element->overrides() == nullptr) continue;
    for (const Attribute& attribute : std::vector(element->overrides()->attributes))
      std::ignore = editor.override_attribute(*element, attribute.name->local, std::nullopt);
    dom.set_overrides(*element, nullptr);
    editor.updater().mark(*element, Staleness::kDescendants);
  }
}

Status play(Editor& editor, Timeline& timeline, double seconds) {
  return timeline.seek(
      seconds, editor.converter().report().deadline(),
      [&](const Target& target, const std::optional<std::string>& text) {
        if (target.is_property) return editor.override_property(*target.element, target.name, text);
        if (const Status set = editor.override_attribute(*target.element, target.name, text); !set)
          editor.converter().report().warn(
              {"an animation is ignored: " + set.error().message, target.element->location()});
      });
}

/// If the timeline has to be read, the tree is left with no overrides.
Status prepare(Editor& editor, TimelineCache& cache) {
  if (cache.timeline && cache.revision == editor.revision()) return {};
  remove_overrides(editor);
  Converter& converter = editor.converter();
  converter.restart();
  cache.revision = editor.revision();
  cache.timeline.emplace(converter, editor.updater().file());
  if (converter.report().failed()) cache.timeline.reset();
  return converter.report().status(editor.dom().file_name());
}

}  // namespace

Status seek(Editor& editor, double seconds) {
  if (!(seconds >= 0) || !std::isfinite(seconds))
    return fail(ErrorCode::kInvalidArgument, "an animation's time must be a number of seconds from 0 up");
  TimelineCache& cache = editor.converter().cache().animation;
  DRUSE_TRY(prepare(editor, cache));
  DRUSE_TRY(play(editor, *cache.timeline, seconds));
  cache.seconds = seconds;
  return editor.refresh();
}

Result<double> duration(Editor& editor) {
  TimelineCache& cache = editor.converter().cache().animation;
  DRUSE_TRY(cache.seconds ? seek(editor, *cache.seconds) : prepare(editor, cache));
  return cache.timeline->duration();
}

}  // namespace druse::svg::animation
