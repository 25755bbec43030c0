// libxml2 reads legacy encodings through iconv. This one is the host's TextDecoder, whereas the C library's
// would add its tables to the download. It only converts to UTF-8.
#include <emscripten/val.h>
#include <iconv.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdint>
#include <new>
#include <string>
#include <string_view>
#include <utility>

namespace {

using emscripten::val;

struct Conversion {
  val decoder;  ///< A `LegacyDecoder` of bindings/web/src/encodings.ts.
  bool has_failed = false;
};

/// dom/encoding.cc calls some encodings by ICU's names.
std::string_view label_of(std::string_view name) {
  constexpr auto kLabels =
      std::to_array<std::pair<std::string_view, std::string_view>>({{"macos-0_2-10.2", "macintosh"},
                                                                    {"ibm-1375", "big5"},
                                                                    {"euc-jp-2007", "euc-jp"},
                                                                    {"ibm-943_P15A-2003", "shift_jis"},
                                                                    {"cp949", "euc-kr"}});
  for (const auto& [known, label] : kLabels) {
    if (name == known) return label;
  }
  return name;
}

std::size_t fail_with(int error) {
  errno = error;
  return static_cast<std::size_t>(-1);
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name, performance-no-int-to-ptr)

iconv_t iconv_open(const char* to, const char* from) {
  if (std::string_view(to) == "UTF-8") {
    val decoder = val::module_property("host").call<val>("openDecoder", std::string(label_of(from)));
    if (!decoder.isNull()) {
      auto* const conversion = new (std::nothrow) Conversion{std::move(decoder)};
      return conversion != nullptr ? conversion : reinterpret_cast<iconv_t>(fail_with(ENOMEM));
    }
  }
  return reinterpret_cast<iconv_t>(fail_with(EINVAL));
}

std::size_t iconv(iconv_t descriptor, char** input, std::size_t* input_left, char** output,
                  std::size_t* output_left) {
  // A byte gives at most three, and the decoder may hold back three bytes of a character.
  constexpr std::size_t kMostPerByte = 3;
  constexpr std::size_t kMostHeld = 3;
  Conversion& conversion = *static_cast<Conversion*>(descriptor);
  while (*input_left != 0 && !conversion.has_failed) {
    if (*output_left / kMostPerByte <= kMostHeld) return fail_with(E2BIG);
    const std::size_t size = std::min(*input_left, *output_left / kMostPerByte - kMostHeld);
    const val step = conversion.decoder.call<val>(
        "convert", val(emscripten::typed_memory_view(size, reinterpret_cast<std::uint8_t*>(*input))),
        val(emscripten::typed_memory_view(*output_left, reinterpret_cast<std::uint8_t*>(*output))));
    const auto written = step["written"].as<std::size_t>();
    *output += written;
    *output_left -= written;
    conversion.has_failed = !step["valid"].as<bool>();
    // libxml2 looks for an error only while there is input left.
    const std::size_t read = conversion.has_failed ? 0 : size;
    *input += read;
    *input_left -= read;
  }
  return conversion.has_failed ? fail_with(EILSEQ) : 0;
}

int iconv_close(iconv_t descriptor) {
  delete static_cast<Conversion*>(descriptor);
  return 0;
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name, performance-no-int-to-ptr)
