#include "load_options.h"

#include "advice.h"
#include "picture.h"
#include "values.h"

namespace druse::web {
namespace {

Result<std::optional<std::string>> look_up_link(std::string_view url) {
  const val found = host().call<val>("lookUpLink", to_js(url));
  if (found.isUndefined()) return std::nullopt;
  if (found.isString()) return fail(ErrorCode::kIo, text_from(found));
  return bytes_from(found);
}

LoadLimits limits_from(const val& object) {
  LoadLimits limits;
  for (const LoadLimitField& field : kLoadLimitFields) {
    const val limit = object[to_js(bindings::in_camel_case(std::string(field.name)))];
    limits.*field.member = static_cast<std::uint64_t>(limit.as<double>());
  }
  return limits;
}

}  // namespace

LoadOptions load_options_from(const val& options) {
  LoadOptions load = {
      .dpi = options["dpi"].as<double>(),
      .font_size = options["fontSize"].as<double>(),
      .languages = {},
      .color_scheme = static_cast<ColorScheme>(options["colorScheme"].as<int>()),
      .window = {options["window"]["width"].as<double>(), options["window"]["height"].as<double>()},
      .stylesheet = text_from(options["stylesheet"]),
      .only_id = text_from(options["onlyId"]),
      .deadline = deadline_from(options),
      .limits = limits_from(options["limits"]),
      .seamless = options["seamless"].isTrue(),
      .crisp_shapes = options["crispShapes"].isTrue(),
      .crisp_text = options["crispText"].isTrue(),
      .pixelated_images = options["pixelatedImages"].isTrue(),
      .resolve_link = look_up_link};
  const val languages = options["languages"];
  for (auto count = languages["length"].as<std::uint32_t>(); load.languages.size() < count;)
    load.languages.push_back(text_from(languages[load.languages.size()]));
  if (const val time = options["time"]; !time.isUndefined()) load.time_seconds = time.as<double>();
  return load;
}

}  // namespace druse::web
