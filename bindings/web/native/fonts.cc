// The other half of src/fonts.ts.

#include "fonts.h"

#include "values.h"

namespace druse::web {
namespace {

std::string_view last_resort_font() {
  static std::string file;
  if (file.empty()) {
    if (const val bytes = host().call<val>("lastResortFont"); !bytes.isUndefined()) file = bytes_from(bytes);
  }
  return file;
}

std::unique_ptr<SharedFonts> create_fonts(const val& files, const val& families) {
  FontOptions options = {.system_fonts = false,
                         .default_family = text_from(families["default"]),
                         .serif_family = text_from(families["serif"]),
                         .sans_serif_family = text_from(families["sansSerif"]),
                         .cursive_family = text_from(families["cursive"]),
                         .fantasy_family = text_from(families["fantasy"]),
                         .monospace_family = text_from(families["monospace"]),
                         .last_resort_font = last_resort_font};
  for (auto count = files["length"].as<std::uint32_t>(); options.data.size() < count;) {
    const val file = files[options.data.size()];
    options.data.push_back({text_from(file["name"]), bytes_from(file["bytes"])});
  }
  auto fonts = std::make_shared<Fonts>(std::move(options));
  fonts->list();  // It reads the files.
  for (Warning& problem : fonts->problems())
    raise({ErrorCode::kParse, std::move(problem.message), std::move(problem.location)});
  return std::make_unique<SharedFonts>(std::move(fonts));
}

val font_families(const SharedFonts& shared) {
  std::vector<FontInfo> faces = shared.fonts->list();
  faces.pop_back();  // The last resort.
  val families = val::array();
  for (const FontInfo& face : faces) families.call<void>("push", to_js(face.family));
  return families;
}

}  // namespace

EMSCRIPTEN_BINDINGS(fonts) {
  emscripten::class_<SharedFonts>("Fonts").function("families", guarded<font_families>);
  emscripten::function("createFonts", guarded<create_fonts>);
}

}  // namespace druse::web
