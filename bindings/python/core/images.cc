#include "module.h"

namespace druse::python {
namespace {

Image to_image(const PixelsIn& pixels) {
  return {static_cast<std::uint32_t>(pixels.shape(1)),
          static_cast<std::uint32_t>(pixels.shape(0)),
          {pixels.data(), pixels.data() + pixels.size()}};
}

}  // namespace

PixelsOut to_array(Image image) {
  auto* owned = new Image(std::move(image));
  const nb::capsule owner(owned, [](void* pointer) noexcept { delete static_cast<Image*>(pointer); });
  return {owned->pixels.data(), {owned->height, owned->width, 4}, owner};
}

Color color_of(std::string_view css) {
  const std::optional<Color> color = parse_color(css);
  if (!color) raise({ErrorCode::kInvalidArgument, "\"" + std::string(css) + "\" is not a CSS colour"});
  return *color;
}

void bind_images(nb::module_& module) {
  module.def("decode_image", [](const nb::bytes& file, std::uint64_t max_pixels) {
    const std::span bytes(static_cast<const std::uint8_t*>(file.data()), file.size());
    return to_array(run(Pace::kBrief, {}, {}, [&] { return decode_image(bytes, max_pixels); }));
  });
  module.def("encode_png", [](const PixelsIn& pixels) {
    const auto png = run(Pace::kBrief, {}, {}, [&] { return encode_png(to_image(pixels)); });
    return nb::bytes(png.data(), png.size());
  });
  module.def("save_png", [](const PixelsIn& pixels, const std::filesystem::path& file) {
    run(Pace::kBrief, {}, {}, [&] { return save_png(to_image(pixels), file); });
  });
}

}  // namespace druse::python
