#pragma once

#include <string>
#include <string_view>

#include "druse/result.h"

namespace druse::svg {

/// The scheme in lower case, or nothing for a relative reference.
std::string url_scheme(std::string_view url);
/// A `%` that starts no escape stays as it is.
std::string percent_decoded(std::string_view text);
/// What follows the `#`, decoded.
std::string url_fragment(std::string_view url);
/// A reference from within the file at `base`, which may be relative itself, and then keeps its leading `..`.
/// Neither has a fragment. https://www.rfc-editor.org/rfc/rfc3986#section-5.2
std::string joined_url(std::string_view base, std::string_view reference);
/// The bytes of a `data:` URL. Its media type is not trusted: readers recognise their formats by content.
[[nodiscard]] Result<std::string> decode_data_url(std::string_view url);

}  // namespace druse::svg
