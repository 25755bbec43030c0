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

val view_of(char* bytes, std::size_t size) {
  return val(emscripten::typed_memory_view(size, reinterpret_cast<std::uint8_t*>(bytes)));
}

}  // namespace

// NOLINTBEGIN(performance-no-int-to-ptr): a descriptor of -1 is how iconv_open() fails.

/// A descriptor points to a `Convert` of bindings/web/src/encodings.ts.
iconv_t iconv_open(const char* to, const char* from) {
  if (std::string_view(to) == "UTF-8") {
    val convert = val::module_property("host").call<val>("openDecoder", std::string(label_of(from)));
    if (!convert.isNull()) {
      auto* const kept = new (std::nothrow) val(std::move(convert));
      return kept != nullptr ? kept : reinterpret_cast<iconv_t>(fail_with(ENOMEM));
    }
  }
  return reinterpret_cast<iconv_t>(fail_with(EINVAL));
}

// NOLINTEND(performance-no-int-to-ptr)

std::size_t iconv(iconv_t descriptor, char** input, std::size_t* input_left, char** output,
                  std::size_t* output_left) {
  // A byte gives at most three, and the decoder may hold back three bytes of a character.
  constexpr std::size_t kMostPerByte = 3;
  constexpr std::size_t kMostHeld = 3;
  const val& convert = *static_cast<val*>(descriptor);
  while (*input_left != 0) {
    if (*output_left / kMostPerByte <= kMostHeld) return fail_with(E2BIG);
    const std::size_t size = std::min(*input_left, *output_left / kMostPerByte - kMostHeld);
    const int written = convert(view_of(*input, size), view_of(*output, *output_left)).as<int>();
    if (written < 0) return fail_with(EILSEQ);
    *input += size;
    *input_left -= size;
    *output += written;
    *output_left -= static_cast<std::size_t>(written);
  }
  return 0;
}

int iconv_close(iconv_t descriptor) {
  delete static_cast<val*>(descriptor);
  return 0;
}
