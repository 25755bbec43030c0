// The guarantees of WGSL that Druse adds to users' shaders.

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "effects/webgpu/device_rig.h"

namespace druse::effects {
namespace {

/// Runs `statements` in each thread, which then writes `result` as its red.
ShaderCode counting(const std::string& declarations, const std::string& statements,
                    const std::string& parameters = "@builtin(global_invocation_id) id: vec3u",
                    const std::string& size = "1, 1") {
  return {"test.wgsl",
          declarations + "\n@compute @workgroup_size(" + size + ") fn main(" + parameters +
              ") {\n  var result = 0u;\n" + statements +
              "\n  textureStore(output, id.xy, vec4f(f32(result) / 255.0, 0.0, 0.0, 1.0));\n}\n"};
}

Result<Image> run_shader(const ShaderCode& code) {
  Graph graph = new_graph();
  must(graph.set_output(graph.add_shader(code)));
  return graph.render().and_then([&](const FrameReport& /*report*/) { return graph.read(); });
}

void expect_red(const ShaderCode& code, std::uint8_t red) {
  EXPECT_EQ(must(run_shader(code)).pixels, flat_image({red, 0, 0, 255}).pixels) << code.text;
}

TEST(ShaderGuarantees, WorkgroupMemoryOfEveryTypeStartsAtZeroInEachGroup) {
  const std::string declarations = R"(
    const kRows = 3;
    override columns = 50;
    alias Counter = atomic<u32>;
    struct Cell { hits: Counter, tints: array<vec3<f32>, (kRows >> 1) + 1>, flag: bool }
    struct Ids { @builtin(global_invocation_id) global: vec3u, @builtin(local_invocation_index) local: u32 }
    var<workgroup> cells: array<array<Cell, 7>, kRows>;
    var<workgroup> wide: array<i32, columns>;
    var<workgroup> turn: mat2x2f;
    var<workgroup> total: atomic<i32>;
    fn stain() -> u32 {
      var sum = u32(turn[1].y) + u32(wide[49]);
      for (var i = 0; i < 21; i++) {
        let cell = &cells[i / 7][i % 7];
        sum += atomicLoad(&(*cell).hits) + u32((*cell).tints[1].z) + u32((*cell).flag);
      }
      workgroupBarrier();
      for (var i = 0; i < 21; i++) {
        let cell = &cells[i / 7][i % 7];
        atomicStore(&(*cell).hits, 1u);
        (*cell).tints[1].z = 1.0;
        (*cell).flag = true;
      }
      turn[1].y = 1.0;
      wide[49] = 1;
      return sum;
    })";
  const std::string count = "atomicAdd(&total, 1); result = stain(); result += u32(atomicLoad(&total));";
  expect_red(counting(declarations, count, "@builtin(global_invocation_id) id: vec3u", "4, 2"), 8);
  expect_red(counting(declarations, "let id = ids.global;" + count, "ids: Ids", "2, 2, kRows"), 12);
  expect_red(counting(declarations, count,
                      "@builtin(local_invocation_index) i: u32, @builtin(global_invocation_id) id: vec3u,"),
             1);
}

TEST(ShaderGuarantees, ARightSideRunsOnlyIfItMattersInEveryKindOfStatement) {
  const std::string declarations = R"(
    var<private> calls: u32;
    var<private> druse0_skipping: u32;
    fn t(weight: u32) -> bool { calls += weight; return true; }
    fn f(weight: u32) -> bool { return !t(weight); }
    fn both(weight: u32) -> bool { return f(weight) && t(100u); }
    fn bump(to: ptr<function, u32>) -> vec2<u32> { *to += 1u; return vec2(*to); })";
  const std::vector<std::pair<std::string, int>> cases = {
      {"_ = no && t(1u); _ = !no || t(2u); _ = !no && t(4u); _ = no || f(8u);", 12},
      {"_ = t(1u) && f(2u) && t(4u); _ = f(8u) || t(16u) || t(32u);", 27},
      {"_ = (no && (f(1u) || t(2u))) || (t(4u) && (t(8u) || t(16u)) && f(32u));", 44},
      {"_ = no && t(1u) || t(2u) && f(4u) || t(8u) || t(16u);", 14},
      {"if no && t(1u) { calls += 2u; } else if(!no) || t(4u) { calls += 8u; }", 8},
      {"for (var i = 0; i < 3 && t(1u); i += i32(!no || t(64u))) { continue; }", 3},
      {"var i = 0; while i < 5 && t(1u) { i++; } loop { i--; continuing { break if i == 0 || f(10u); } }",
       45},
      {"switch u32(no && t(1u)) { case 0u: { calls += 2u; } default: {} }", 2},
      {"let list = array<bool, 2>(t(1u), no && t(2u)); _ = select(t(4u), no && t(8u), list[0] || t(16u));",
       5},
      {"_ = both(1u) || both(2u); _ = no && both(4u);", 3},
      {"let seen = calls + u32(!no && t(7u)) + calls; calls += seen;", 15},
      {"var n = 0u; _ = no && bump(&n).x > 0u; var b: bool = !no; b &= !no && bump(&n).y == 1u; calls = n + "
       "u32(b);",
       2},
  };
  for (const auto& [statements, calls] : cases)
    expect_red(counting(declarations, "let no = id.z > 0u;" + statements + "result = calls;"), calls);
}

TEST(ShaderGuarantees, ASkippedAtomicOrDiscardDoesNotHappen) {
  const std::string declarations =
      "struct Bin { n: array<atomic<u32>, 2> }\nvar<workgroup> bins: array<Bin, 2>;";
  expect_red(counting(declarations, R"(
    let no = id.z > 0u;
    _ = no && atomicAdd(&bins[1].n[id.z], 1) == 0u;
    _ = !no || atomicExchange(&bins[i32(no || !no)].n[0], 2u) == 0u;
    let first = no || atomicAdd(&bins[1].n[0], 4) == 0u;
    _ = no && atomicCompareExchangeWeak(&bins[1].n[0], 4u, 8u).exchanged;
    result = atomicLoad(&bins[1].n[0]) + u32(first);)"),
             5);
  expect_red(fragment("vec4f(f32(uv.x < 2.0 || drop()), 0.0, 0.0, 1.0)",
                      "fn drop() -> bool { if true { discard; } return false; }"),
             255);
}

TEST(ShaderGuarantees, AnAtomicMayStandInParenthesesAndShareItsNameWithALetOutOfScope) {
  expect_red(counting("var<workgroup> c: array<atomic<u32>, 4>;", R"(
    { let c = 1u; }
    for (let c = 0u; c > 0u;) {}
    _ = id.z == 0u && atomicAdd(&(c[0]), 1u) < 99u;
    _ = id.z == 0u && atomicAdd((&(c)[0]), 2u) < 99u;
    _ = id.z > 0u && atomicAdd(&(*(&c))[0], 4u) < 99u;
    let c = u32(id.z > 0u && atomicAdd(&c[0], 8u) < 99u) + atomicLoad(&c[0]);
    result = c;)"),
             3);
  const auto refused =
      run_shader(counting("var<workgroup> a: array<atomic<u32>, 1>; var<workgroup> b: array<atomic<u32>, 1>;",
                          "let a = &b; { _ = id.z > 0u && atomicAdd(&a[0], 1u) == 0u; }"));
  ASSERT_FALSE(refused);
  EXPECT_TRUE(refused.error().message.contains("if statement"));
}

TEST(ShaderGuarantees, AnAtomicBehindAPointerIsRefusedOnlyWhereItMayBeSkipped) {
  const std::string declaration = "var<workgroup> count: atomic<u32>;";
  expect_red(counting(declaration, "let p = &count; result = u32(atomicAdd(p, 1u) == 0u && id.z == 0u);"), 1);
  const auto refused =
      run_shader(counting(declaration, "let p = &count;\n_ = id.z > 0u && atomicAdd(p, 1u) == 0u;"));
  ASSERT_FALSE(refused);
  EXPECT_TRUE(to_string(refused.error()).starts_with("test.wgsl:5: this atomicAdd"))
      << to_string(refused.error());
  EXPECT_TRUE(refused.error().message.contains("if statement"));
}

TEST(ShaderGuarantees, AnErrorInARewrittenLineHasItsOwnPlaceAndText) {
  const auto refused = run_shader(counting("var<workgroup> n: u32;\nfn f() -> bool { n++; return true; }",
                                           "_ = id.z > 0u && f() && nothing;"));
  ASSERT_FALSE(refused);
  EXPECT_TRUE(to_string(refused.error()).starts_with("test.wgsl:5:25:")) << to_string(refused.error());
  EXPECT_FALSE(refused.error().message.contains("druse"));
}

}  // namespace
}  // namespace druse::effects
