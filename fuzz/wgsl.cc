// The input is a user's shader.

#include <algorithm>
#include <string>
#include <vector>

#include "checks.h"
#include "shader_source/guarantees.h"
#include "shader_source/tokens.h"
#include "targets.h"

namespace druse::fuzz {

void wgsl(std::string_view input) {
  const auto lines_of = [](std::string_view text) { return 1 + std::ranges::count(text, '\n'); };
  const std::vector<shader_source::Token> before = shader_source::tokens_of(input);
  const Result<std::string> rewritten = shader_source::with_wgsl_guarantees(input);
  if (!rewritten) {
    const std::uint32_t line = rewritten.error().location.line;
    require(line >= 1 && line <= lines_of(input), "a refusal names a line of the shader");
    return;
  }
  require(input.contains("&&") || input.contains("||") || input.contains("workgroup") || *rewritten == input,
          "a shader that needs no guarantee is left alone");

  const std::vector<shader_source::Token> after = shader_source::tokens_of(*rewritten);
  auto next = after.begin();
  for (const shader_source::Token& token : before) {
    if (token.text != ";") continue;
    next = std::find_if(next, after.end(), [&](const shader_source::Token& other) {
      return other.text == ";" && other.line == token.line;
    });
    require(next != after.end(), "each statement stays on its line");
    ++next;
  }
}

}  // namespace druse::fuzz
