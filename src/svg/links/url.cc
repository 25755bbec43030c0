#include "svg/links/url.h"

#include <array>
#include <cstdint>
#include <vector>

#include "base/format.h"
#include "css/ascii.h"

namespace druse::svg {
namespace {

constexpr std::uint8_t kNotBase64 = 255;
constexpr auto kSextets = [] {
  constexpr std::string_view kAlphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::array<std::uint8_t, 256> sextets = {};
  sextets.fill(kNotBase64);
  for (std::uint8_t value = 0; const char c : kAlphabet) sextets[static_cast<unsigned char>(c)] = value++;
  return sextets;
}();

/// Decodes in place. Whitespace and padding may stand anywhere.
Status decode_base64(std::string& text) {
  std::size_t size = 0;
  std::uint32_t bits = 0;
  unsigned bit_count = 0;
  for (const char c : text) {
    const std::uint8_t sextet = kSextets[static_cast<unsigned char>(c)];
    if (sextet == kNotBase64) {
      if (css::is_space(c) || c == '=') continue;
      return fail(ErrorCode::kParse,
                  formatted("its base64 data holds the byte 0x{:02X}", static_cast<std::uint8_t>(c)));
    }
    bits = bits << 6U | sextet;
    bit_count += 6;
    if (bit_count >= 8) {
      bit_count -= 8;
      text[size++] = static_cast<char>(bits >> bit_count);
    }
  }
  text.resize(size);
  return {};
}

/// Removes the front of `text`, up to the first of `ends` from `start` on.
std::string_view take_part(std::string_view& text, std::string_view ends, std::size_t start = 0) {
  const std::string_view part = text.substr(0, text.find_first_of(ends, start));
  text.remove_prefix(part.size());
  return part;
}

std::string without_dot_segments(std::string_view path) {
  const bool is_absolute = path.starts_with('/');
  std::vector<std::string_view> segments;
  for (bool is_last = false; !is_last;) {
    is_last = !path.contains('/');
    const std::string_view segment = css::take_until(path, '/');
    const bool can_go_up = segments.size() > (is_absolute ? 1U : 0U) && segments.back() != "..";
    if (segment == ".." && can_go_up) {
      segments.pop_back();
    } else if (segment != "." && (segment != ".." || !is_absolute)) {
      segments.push_back(segment);
    }
    if (is_last && (segment == "." || segment == "..")) segments.emplace_back();
  }
  std::string joined;
  for (const std::string_view segment : segments) joined.append(segment) += '/';
  joined.pop_back();
  return joined;
}

}  // namespace

std::string url_scheme(std::string_view url) {
  const std::size_t end = url.find_first_of(":/?#\\");
  // One letter is a Windows drive.
  if (end == std::string_view::npos || url[end] != ':' || end < 2) return {};
  return css::to_lower(url.substr(0, end));
}

std::string percent_decoded(std::string_view text) {
  std::string decoded;
  decoded.reserve(text.size());
  for (std::size_t mark = text.find('%'); mark != std::string_view::npos; mark = text.find('%')) {
    const auto high = mark + 2 < text.size() ? css::hex_digit(text[mark + 1]) : std::nullopt;
    const auto low = high ? css::hex_digit(text[mark + 2]) : std::nullopt;
    decoded.append(text.substr(0, mark)) += high && low ? static_cast<char>(*high * 16 + *low) : '%';
    text.remove_prefix(mark + (low ? 3 : 1));
  }
  return decoded += text;
}

std::string url_fragment(std::string_view url) {
  // People write colours in data URLs with a bare `#`, so there it is part of the data.
  if (url_scheme(url) == "data") return {};
  css::take_until(url, '#');
  return percent_decoded(url);
}

std::string joined_url(std::string_view base, std::string_view reference) {
  if (base.empty() || !url_scheme(reference).empty()) return std::string(reference);
  std::string url = url_scheme(base);
  if (!url.empty()) base.remove_prefix((url += ':').size());
  if (reference.starts_with("//")) return url.append(reference);
  const bool has_host = base.starts_with("//");
  if (has_host) url += take_part(base, "/?", 2);

  std::string path(take_part(base, "?"));
  if (const std::string_view own = take_part(reference, "?"); own.starts_with('/')) {
    path = own;
  } else if (!own.empty()) {
    path = (has_host && path.empty() ? "/" : path.substr(0, path.rfind('/') + 1)).append(own);
  }
  return url.append(without_dot_segments(path)).append(reference);
}

Result<std::string> decode_data_url(std::string_view url) {
  if (!url.contains(',')) return fail(ErrorCode::kParse, "the data URL has no comma before its data");
  const std::string header = css::to_lower(css::trimmed(css::take_until(url, ',')));
  std::string bytes = percent_decoded(url);
  if (!header.ends_with("base64")) return bytes;
  return decode_base64(bytes).transform([&] { return std::move(bytes); });
}

}  // namespace druse::svg
