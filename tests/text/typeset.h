#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "svg/loaded.h"

namespace druse::svg {

using Rects = std::vector<Rect>;
using Numbers = std::vector<double>;

inline std::filesystem::path test_file(std::string_view name) {
  return std::filesystem::path(DRUSE_TEST_FILES) / name;
}

/// The fonts of make_fonts.py and no others, with Boxes as the default.
inline FontOptions box_fonts() {
  return {.system_fonts = false, .dirs = {test_file("installed")}, .serif_family = "Boxes"};
}

/// A document in those fonts at 10 px: small letters and spaces are 5 px wide, and capitals 10 px.
class Typeset : public Loaded {
 public:
  explicit Typeset(std::string_view body, std::shared_ptr<Fonts> fonts = std::make_shared<Fonts>(box_fonts()))
      : Loaded(body, {.font_size = 10, .fonts = std::move(fonts), .resources_dir = test_file("")}) {}

  /// The bounds of each shape, in paint order.
  Rects boxes() const {
    Rects rects;
    for (const Node shape : shapes()) rects.push_back(bounds(shape));
    return rects;
  }
  Numbers lefts() const {
    return each([](const Rect& box) { return box.x; });
  }
  Numbers widths() const {
    return each([](const Rect& box) { return box.width; });
  }
  /// For upright glyphs, their baselines.
  Numbers bottoms() const {
    return each([](const Rect& box) { return box.bottom(); });
  }

 private:
  Numbers each(double (*measure)(const Rect&)) const {
    Numbers numbers;
    for (const Rect& box : boxes()) numbers.push_back(measure(box));
    return numbers;
  }
};

}  // namespace druse::svg
