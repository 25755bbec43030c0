// Stands in for the codecs that are in a second module, which few pages need. bindings/web/src/codecs.ts is
// the other half.
#include <emscripten/val.h>

#include <algorithm>
#include <limits>
#include <string>

#include "base/file.h"
#include "image/codecs.h"
#include "image/encoders.h"

namespace druse::image {
namespace {

using emscripten::val;

/// JavaScript sends JPEG and WebP straight to the second module.
class AbsentEncoder final : public Encoder {
 public:
  Status add(const Image& /*rows*/, std::uint32_t /*first_row*/) override { return finish(); }
  Status finish() override { return fail(ErrorCode::kUnsupported, "this module writes only PNG"); }
};

Result<Decoded> decode_in_second_module(Bytes bytes, Allowance& pixels) {
  // The second module spends one more than this to say that it is exhausted.
  constexpr std::uint64_t kMostPixels = std::numeric_limits<std::int32_t>::max() - 1;
  const val outcome = val::module_property("host").call<val>(
      "decodeImage", val(emscripten::typed_memory_view(bytes.size(), bytes.data())),
      static_cast<std::uint32_t>(std::min(pixels.left(), kMostPixels)));
  pixels.spend(outcome["spentPixels"].as<std::uint32_t>());
  if (const val error = outcome["error"]; !error.isUndefined()) {
    // With no number it is JavaScript's, about the module itself.
    const val number = error["number"];
    return fail(number.isUndefined() ? ErrorCode::kIo : static_cast<ErrorCode>(number.as<int>()),
                error["reason"].as<std::string>());
  }

  Decoded decoded = {{outcome["width"].as<std::uint32_t>(), outcome["height"].as<std::uint32_t>()}};
  decoded.had_costly_setup = outcome["hadCostlySetup"].as<bool>();
  std::vector<std::uint8_t>& samples = decoded.image.pixels;
  samples.resize(std::size_t{decoded.image.width} * decoded.image.height * 4);
  val(emscripten::typed_memory_view(samples.size(), samples.data())).call<void>("set", outcome["bytes"]);
  for (const val& warning : outcome["warnings"]) {
    decoded.warnings.push_back(
        {.message = warning["message"].as<std::string>(), .not_drawn = warning["notDrawn"].as<bool>()});
  }
  return decoded;
}

}  // namespace

/// By the brands of its first box: https://aomediacodec.github.io/av1-avif/#brands
bool is_avif(Bytes bytes) {
  constexpr std::size_t kWordBytes = 4;
  if (bytes.size() < 3 * kWordBytes || as_text(bytes).substr(kWordBytes, kWordBytes) != "ftyp") return false;
  const std::string_view box = as_text(bytes).substr(0, read_number(bytes, 0, kWordBytes));
  for (std::size_t at = 2 * kWordBytes; at < box.size(); at += kWordBytes) {
    const std::string_view brand = box.substr(at, kWordBytes);
    if (brand == "avif" || brand == "avis") return true;
  }
  return false;
}

Result<Decoded> decode_avif(Bytes bytes, Allowance& pixels) { return decode_in_second_module(bytes, pixels); }

Result<Decoded> decode_webp(Bytes bytes, Allowance& pixels) { return decode_in_second_module(bytes, pixels); }

std::unique_ptr<Encoder> jpeg_encoder(const EncoderSetup& /*setup*/) {
  return std::make_unique<AbsentEncoder>();
}

std::unique_ptr<Encoder> webp_encoder(const EncoderSetup& setup) { return jpeg_encoder(setup); }

}  // namespace druse::image
