#include "svg/syntax/number_list.h"

#include <gtest/gtest.h>

#include <cmath>
#include <random>
#include <string>

namespace druse::svg {
namespace {

TEST(NumberScanner, ReadsExactlyWhatTheCssParserDoes) {
  constexpr std::string_view kCharacters = "00001234567891234567899999..-+eE";
  std::mt19937 random(3);
  for (int round = 0; round < 50'000; ++round) {
    std::string text(random() % 22, ' ');
    for (char& character : text) character = kCharacters[random() % kCharacters.size()];
    std::string_view rest = text;
    const std::optional<double> expected = css::take_number(rest);
    NumberScanner scanner(text);
    const std::optional<double> actual = scanner.number();
    ASSERT_EQ(actual, expected) << text;
    ASSERT_EQ(std::signbit(actual.value_or(0)), std::signbit(expected.value_or(0))) << text;
    ASSERT_EQ(scanner.rest(), rest) << text;
  }
}

}  // namespace
}  // namespace druse::svg
