// What the rewritten shaders compute is tested in tests/effects/webgpu/graph_guarantees_test.cc.

#include "shader_source/guarantees.h"

#include <gtest/gtest.h>

#include <string>

#include "base/format.h"

namespace druse::shader_source {
namespace {

TEST(Guarantees, AShaderThatDependsOnNeitherIsLeftAsItIs) {
  const std::string text = R"(
    var<workgroup> unused: array<f32, 100000>;
    var<private> count: u32;
    fn pure(x: f32) -> bool { return x > 0 && sin(x) < 1; }
    fn bump() -> bool { count++; return true; }
    @compute @workgroup_size(8) fn main() {
      // false && bump()
      let a = bump() && pure(1) || /* && bump() */ count > 2;
      let b = select(a && a, bump(), a) & bump();
    })";
  EXPECT_EQ(with_wgsl_guarantees(text).value(), text);
}

TEST(Guarantees, AChainIsRewrittenInPlaceAndKeepsItsLinesAndComments) {
  const std::string text =
      "fn f() -> bool { loop {} }\n"
      "fn g() { let x = array<bool, 2>()[0] // first\n"
      "&& 1 < 2 && f(); }";
  EXPECT_TRUE(with_wgsl_guarantees(text).value().starts_with(
      "fn f() -> bool { loop {} }\n"
      "fn g() { let x =  druse0_resume( druse0_first_and(array<bool, 2>()[0]) // first\n"
      "&&  druse0_next_and(1 < 2) && druse0_guarded_f()); }\n"));
}

TEST(Guarantees, ATypeThatContainsItselfOrDoublesAtEachLevelIsRefusedAtItsVariable) {
  std::string doubling = "struct S40 { a: u32 }";
  for (int i = 0; i < 40; ++i) doubling += formatted("struct S{0} {{ a: S{1}, b: S{1} }}", i, i + 1);
  for (const std::string& types : {std::string("struct S0 { a: S0 }"), doubling}) {
    const auto result =
        with_wgsl_guarantees(types + "\nvar<workgroup> v: S0;\n@workgroup_size(1) fn main() { _ = v; }");
    ASSERT_FALSE(result);
    EXPECT_EQ(result.error().location.line, 2);
  }
}

}  // namespace
}  // namespace druse::shader_source
