#include "output.h"

#include <map>

#include "console.h"
#include "input.h"

namespace druse::cli {

Result<PngWriter> start_png(const std::string& output, std::uint32_t width_px, std::uint32_t height_px) {
  if (output != kStandardStream) return PngWriter::create(output, width_px, height_px);
  const auto to_standard_output = [](std::span<const std::uint8_t> bytes) {
    print({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
    return Status();
  };
  return PngWriter::create(to_standard_output, width_px, height_px);
}

Status write_png(const Image& image, const std::string& output) {
  return start_png(output, image.width, image.height).and_then([&](PngWriter png) {
    return png.write(image).and_then([&] { return png.finish(); });
  });
}

std::string stem_of(const std::string& file) {
  return file == kStandardStream ? "stdin" : std::filesystem::path(file).stem().string();
}

Status require_distinct_stems(std::span<const std::string> files) {
  std::map<std::string, const std::string*> owners;
  for (const std::string& file : files) {
    if (const auto [owner, is_new] = owners.emplace(stem_of(file), &file); !is_new) {
      return fail(ErrorCode::kInvalidArgument,
                  *owner->second + " and " + file +
                      " have the same stem, so one's picture would replace the other's");
    }
  }
  return {};
}

Status create_folder(const std::filesystem::path& folder) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) return fail(ErrorCode::kIo, "cannot create the folder: " + error.message(), {folder.string()});
  return {};
}

}  // namespace druse::cli
