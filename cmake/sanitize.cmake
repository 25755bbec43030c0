# Instruments all targets with the sanitizers, and for the fuzzers with coverage too.

set(DRUSE_SANITIZERS address,undefined CACHE STRING "With DRUSE_SANITIZE, the value of -fsanitize")
set(ignored ${CMAKE_CURRENT_LIST_DIR}/sanitize.ignore)
add_compile_options(-fsanitize=${DRUSE_SANITIZERS} -fno-sanitize-recover=all -fsanitize-ignorelist=${ignored})
if(DRUSE_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link -fsanitize-coverage-ignorelist=${ignored})
endif()
add_link_options(-fsanitize=${DRUSE_SANITIZERS})
# The library's own checks catch an index that is out of range but still inside an allocation.
add_compile_definitions(_GLIBCXX_ASSERTIONS)
# Without its sources' times in it, Clang's precompiled header has the same bytes whenever it is made, so ccache
# finds the objects that use it.
add_compile_options("SHELL:-Xclang -fno-pch-timestamp")
