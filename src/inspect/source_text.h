#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "druse/document.h"
#include "druse/profile/report.h"

namespace druse::inspect {

/// The text of the file that a document was loaded from.
class SourceText {
 public:
  /// `document` must outlive it.
  explicit SourceText(const Document& document);

  /// The lines around an element's start tag. One from a linked file has a place and no lines, and one that
  /// an edit has added has neither.
  profile::SourceLines around(const svg::Element& element) const;

 private:
  svg::Editor& editor_;
  std::string text_;  ///< In UTF-8.
};

/// About `most_bytes` of UTF-8 from `start` on, in whole characters, with an ellipsis for what is left out.
std::string shortened(std::string_view text, std::size_t most_bytes, std::size_t start = 0);

}  // namespace druse::inspect
