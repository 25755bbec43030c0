// The library's messages end with the way out, in terms of the program's flags. Callers of the bindings get
// it in terms of their own options. tests/python/test_advice.py finds every flag in the library's sources.
#pragma once

#include <array>
#include <string>
#include <string_view>

#include "druse/load_limits.h"

namespace druse::bindings {

struct Advice {
  std::string_view program;
  std::string_view c;
  std::string_view python;
  std::string_view javascript;
};

inline constexpr auto kAdvice = std::to_array<Advice>({
    {"(--no-external)", "(druse_load_options.no_external_files)", "(external_files=False)",
     "(there is no resolve option)"},
    {"(add it with --use-font-file)", "(add it with druse_font_options.files)", "(add it with Fonts(files=))",
     "(add it with the fonts option)"},
    {"(add one with --use-font-file)", "(add one with druse_font_options.files)",
     "(add one with Fonts(files=))", "(add one with the fonts option)"},
    {"(allow it with --allow-dir)", "(allow it with druse_load_options.allowed_dirs)",
     "(allow it with allowed_dirs=)", "(supply it with the resolve option)"},
    {"(choose a moment with --time)", "(choose a moment with druse_load_options.time_seconds)",
     "(choose a moment with time=)", "(choose a moment with the time option)"},
    {"(choose a size with --width and --height)",
     "(choose a size with druse_snapshot_options.width_px and druse_snapshot_options.height_px)",
     "(choose a size with width= and height=)", "(choose a size with the width and height options)"},
    {"(give it one with --resources-dir)", "(give it one with druse_load_options.resources_dir)",
     "(give it one with resources_dir=)", "(supply its links with the resolve option)"},
    {"(raise it with --max-drawing-work)", "(raise it with druse_renderer_options.max_drawing_work)",
     "(raise it with Renderer(max_drawing_work=))", "(raise it with limits.drawingWork)"},
    {"(raise it with --max-filter-work)", "(raise it with druse_renderer_options.max_filter_work)",
     "(raise it with Renderer(max_filter_work=))", "(raise it with limits.filterWork)"},
    {"(raise it with --max-memory)",
     "(raise it with druse_renderer_options.max_memory_bytes, or for a GPU "
     "druse_device_options.max_memory_bytes)",
     "(raise it with Renderer(max_memory_bytes=))", "(raise it with limits.memoryBytes)"},
    {"(raise it with --max-pixels)", "(raise it with druse_renderer_options.max_pixels)",
     "(raise it with max_pixels=)", "(raise it with limits.pixels)"},
    {"(raise it with --timeout)", "(raise it in druse_deadline_create())", "(raise it with timeout=)",
     "(raise it with the timeout option)"},
});

/// "entity_bytes" as "entityBytes".
inline std::string in_camel_case(std::string name) {
  for (std::size_t at = name.find('_'); at != std::string::npos; at = name.find('_'))
    name.replace(at, 2, 1, static_cast<char>(name[at + 1] - 'a' + 'A'));
  return name;
}

/// `language` is a member such as `&Advice::c`. Only a whole piece of advice at the message's very end is
/// replaced, so what it quotes from an input stays as it is.
inline std::string in_terms_of(std::string_view Advice::* language, std::string message) {
  const auto replace = [&](const Advice& advice) {
    if (message.ends_with(advice.program))
      message.replace(message.size() - advice.program.size(), advice.program.size(), advice.*language);
  };
  if (!message.ends_with(')')) return message;
  for (const Advice& advice : kAdvice) replace(advice);
  const auto raising = [](const std::string& option) { return "(raise it with " + option + ")"; };
  for (const LoadLimitField& field : kLoadLimitFields) {
    const std::string name(field.name);
    replace({raising(std::string(field.flag)), raising("druse_limits." + name),
             raising("Limits(" + name + "=)"), raising("limits." + in_camel_case(name))});
  }
  return message;
}

/// For a C graph, which has limits on work and memory of its own.
inline std::string in_terms_of_c_graph(std::string message) {
  constexpr std::string_view kOptions = "druse_renderer_options";
  for (const Advice& advice : kAdvice) {
    const bool is_its_own = advice.c.ends_with("_work)") || advice.c.ends_with("_bytes)");
    if (!is_its_own || !message.ends_with(advice.program)) continue;
    message = in_terms_of(&Advice::c, std::move(message));
    message.replace(message.rfind(kOptions), kOptions.size(), "druse_graph_options");
  }
  return message;
}

}  // namespace druse::bindings
