#include "druse/filter.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numbers>

namespace druse::fe {
namespace {

using Matrix3 = std::array<float, 9>;

constexpr Matrix3 kIdentity = {1, 0, 0, 0, 1, 0, 0, 0, 1};

constexpr Matrix3 equal_rows(float red, float green, float blue) {
  return {red, green, blue, red, green, blue, red, green, blue};
}

Matrix3 mixed(Matrix3 from, const Matrix3& to, float amount) {
  for (std::size_t i = 0; i < from.size(); ++i) from[i] += (to[i] - from[i]) * amount;
  return from;
}

ColorMatrix on_color(const Matrix3& matrix) {
  ColorMatrix result;
  for (std::size_t i = 0; i < matrix.size(); ++i) result.values[i / 3 * 5 + i % 3] = matrix[i];
  return result;
}

ColorMatrix linear(float slope, float intercept) {
  return {{slope, 0, 0, 0, intercept, 0, slope, 0, 0, intercept, 0, 0, slope, 0, intercept, 0, 0, 0, 1, 0}};
}

float fraction(float amount) { return std::clamp(amount, 0.0F, 1.0F); }

}  // namespace

// The coefficients are those of Filter Effects, which rounds them differently from one use to the next.

ColorMatrix ColorMatrix::luminance_to_alpha() {
  return {{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0.2126F, 0.7152F, 0.0722F, 0, 0}};
}

ColorMatrix ColorMatrix::brightness(float amount) { return linear(amount, 0); }

ColorMatrix ColorMatrix::contrast(float amount) { return linear(amount, (1 - amount) / 2); }

ColorMatrix ColorMatrix::grayscale(float amount) {
  return on_color(mixed(kIdentity, equal_rows(0.2126F, 0.7152F, 0.0722F), fraction(amount)));
}

ColorMatrix ColorMatrix::hue_rotate(float degrees) {
  constexpr Matrix3 kQuarterTurn = {-0.213F, -0.715F, 0.928F, 0.143F, 0.140F,
                                    -0.283F, -0.787F, 0.715F, 0.072F};
  const float radians = degrees * std::numbers::pi_v<float> / 180;
  Matrix3 matrix = mixed(equal_rows(0.213F, 0.715F, 0.072F), kIdentity, std::cos(radians));
  for (std::size_t i = 0; i < matrix.size(); ++i) matrix[i] += kQuarterTurn[i] * std::sin(radians);
  return on_color(matrix);
}

ColorMatrix ColorMatrix::invert(float amount) { return linear(1 - 2 * fraction(amount), fraction(amount)); }

ColorMatrix ColorMatrix::opacity(float amount) {
  ColorMatrix result;
  result.values[18] = fraction(amount);
  return result;
}

ColorMatrix ColorMatrix::saturate(float amount) {
  return on_color(mixed(equal_rows(0.213F, 0.715F, 0.072F), kIdentity, amount));
}

ColorMatrix ColorMatrix::sepia(float amount) {
  constexpr Matrix3 kSepia = {0.393F, 0.769F, 0.189F, 0.349F, 0.686F, 0.168F, 0.272F, 0.534F, 0.131F};
  return on_color(mixed(kIdentity, kSepia, fraction(amount)));
}

}  // namespace druse::fe
