#pragma once

#include <array>
#include <string_view>

/// Each target takes any bytes, and must return: a crash, a hang or a failed require() is a finding.
namespace druse::fuzz {

void path_data(std::string_view input);
void css(std::string_view input);
void attribute_values(std::string_view input);
void declarations(std::string_view input);
void document(std::string_view input);
void image(std::string_view input);
void html(std::string_view input);
void stroker(std::string_view input);
void wgsl(std::string_view input);

struct Target {
  std::string_view name;  ///< Also that of its folder in fuzz/findings.
  void (*run)(std::string_view input);
};

inline constexpr auto kTargets = std::to_array<Target>({
    {"path_data", path_data},
    {"css", css},
    {"attribute_values", attribute_values},
    {"declarations", declarations},
    {"document", document},
    {"image", image},
    {"html", html},
    {"stroker", stroker},
    {"wgsl", wgsl},
});

}  // namespace druse::fuzz
