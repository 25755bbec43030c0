# Highway, for the layers that are vectorised. They compile their kernels once for each instruction set, and choose
# when the program runs.

pkg_check_modules(druse_hwy REQUIRED IMPORTED_TARGET libhwy>=1.4)
add_library(druse_highway INTERFACE)
target_link_libraries(druse_highway INTERFACE PkgConfig::druse_hwy)

block()
  # Each one costs build time and size. On x86 there remain AVX3, AVX2 and the SSE2 baseline. On Arm only
  # NEON remains, since a vector of SVE cannot be a member of a struct.
  set(disabled HWY_SSSE3 HWY_SSE4 HWY_AVX3_DL HWY_AVX3_ZEN4 HWY_AVX3_SPR HWY_AVX10_2 HWY_NEON_BF16 HWY_SVE HWY_SVE2
               HWY_SVE_256 HWY_SVE2_128 HWY_RVV)
  if(CMAKE_BUILD_TYPE STREQUAL Debug)
    list(APPEND disabled HWY_AVX2)
  endif()
  list(JOIN disabled "|" disabled)
  target_compile_definitions(druse_highway INTERFACE "HWY_DISABLED_TARGETS=(${disabled})")
  # The portable path, which has one lane under GCC, is for tests to compare the others with.
  if(DRUSE_BUILD_TESTS)
    target_compile_definitions(druse_highway INTERFACE HWY_COMPILE_ALL_ATTAINABLE)
  endif()
endblock()

# druse_simd_sources(FILE...) marks the sources of the current folder that include hwy/foreach_target.h. Options of
# their own keep them out of unity builds. Without inlining every lane-wise operation is a call, which makes a debug
# build too slow to test with.
function(druse_simd_sources)
  list(REMOVE_ITEM ARGN FILES)
  set_source_files_properties(${ARGN} PROPERTIES COMPILE_OPTIONS "-fno-math-errno;$<$<CONFIG:Debug>:-O1>")
endfunction()
