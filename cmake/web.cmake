# The build under Emscripten: the layers, and the npm package's module. `./dev web` runs it.

set(DRUSE_WEB_PREFIX "" CACHE PATH "Where the other libraries are installed, built for WebAssembly")
list(PREPEND CMAKE_FIND_ROOT_PATH ${DRUSE_WEB_PREFIX})
set(ENV{PKG_CONFIG_PATH} "")
set(ENV{PKG_CONFIG_LIBDIR} ${DRUSE_WEB_PREFIX}/lib/pkgconfig:${DRUSE_WEB_PREFIX}/share/pkgconfig)
set(PKG_CONFIG_USE_CMAKE_PREFIX_PATH OFF)

include_directories(SYSTEM ${DRUSE_WEB_PREFIX}/include)
set(CMAKE_POSITION_INDEPENDENT_CODE OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_CXX_FLAGS_RELEASE -DNDEBUG)
set(features -fwasm-exceptions -sSUPPORT_LONGJMP=wasm -msimd128)
add_compile_options(${features})
add_compile_definitions(FMT_OPTIMIZE_SIZE=2)
add_link_options(${features})
