#include "svg/style/unit_font.h"

#include <optional>
#include <utility>

#include "svg/text/fonts.h"

namespace druse::svg {
namespace {

class StyleFont final : public css::UnitFont {
 public:
  StyleFont(Converter& converter, const Dom& dom, const Style& style, std::shared_ptr<const UnitFont> root)
      : converter_(converter),
        dom_(dom),
        text_(style),
        size_(style.units.font_size),
        root_(std::move(root)) {}

  css::FontRatios ratios() const override {
    if (ratios_) return *ratios_;
    Style style;
    static_cast<InheritedTextStyle&>(style) = text_;
    style.units.font_size = size_;
    const text::UnitMetrics metrics = font_unit_metrics(converter_, dom_.root(), style);
    const LineHeight line = text_.line_height.value_or(LineHeight{metrics.line_height, true});
    return ratios_.emplace(metrics.x_height, metrics.zero_advance, metrics.cap_height,
                           metrics.ideograph_advance,
                           line.is_factor || size_ == 0 ? line.value : line.value / size_);
  }

  const UnitFont& root() const override { return root_ ? *root_ : *this; }

 private:
  Converter& converter_;
  const Dom& dom_;
  InheritedTextStyle text_;
  double size_;
  std::shared_ptr<const UnitFont> root_;
  mutable std::optional<css::FontRatios> ratios_;
};

}  // namespace

std::shared_ptr<const css::UnitFont> make_unit_font(Converter& converter, const Dom& dom, const Style& style,
                                                    std::shared_ptr<const css::UnitFont> root) {
  return std::make_shared<const StyleFont>(converter, dom, style, std::move(root));
}

}  // namespace druse::svg
