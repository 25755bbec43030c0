#include "svg/dom/html_names.h"

#include "css/ascii.h"

namespace druse::svg {
namespace {

constexpr std::string_view kMixedCaseNames =
    "animateColor animateMotion animateTransform clipPath feBlend feColorMatrix feComponentTransfer "
    "feComposite feConvolveMatrix feDiffuseLighting feDisplacementMap feDistantLight feDropShadow feFlood "
    "feFuncA feFuncB feFuncG feFuncR feGaussianBlur feImage feMerge feMergeNode feMorphology feOffset "
    "fePointLight feSpecularLighting feSpotLight feTile feTurbulence foreignObject linearGradient "
    "radialGradient textPath baseFrequency clipPathUnits diffuseConstant edgeMode filterUnits "
    "gradientTransform gradientUnits kernelMatrix kernelUnitLength lengthAdjust limitingConeAngle "
    "markerHeight markerUnits markerWidth maskContentUnits maskUnits numOctaves pathLength "
    "patternContentUnits patternTransform patternUnits pointsAtX pointsAtY pointsAtZ preserveAlpha "
    "preserveAspectRatio primitiveUnits refX refY requiredExtensions specularConstant specularExponent "
    "spreadMethod startOffset stdDeviation stitchTiles surfaceScale systemLanguage tableValues targetX "
    "targetY textLength viewBox xChannelSelector yChannelSelector";

}  // namespace

std::string_view with_svg_case(std::string_view name) {
  for (std::string_view names = kMixedCaseNames; !names.empty();) {
    if (const std::string_view known = css::take_word(names); css::equals_ignoring_case(known, name))
      return known;
  }
  return name;
}

}  // namespace druse::svg
