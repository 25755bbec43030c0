druse_layer(gpu DEPENDS base)

if(EMSCRIPTEN)
  # wasm/ defines the header's functions. It is copied, because its neighbours are the native libraries' headers.
  find_file(DRUSE_WEBGPU_HEADER webgpu.h HINTS ${PROJECT_SOURCE_DIR}/.env/include NO_CMAKE_FIND_ROOT_PATH REQUIRED)
  configure_file(${DRUSE_WEBGPU_HEADER} include/webgpu.h COPYONLY)
  target_include_directories(druse_gpu SYSTEM PUBLIC ${CMAKE_CURRENT_BINARY_DIR}/include)
  return()
endif()

find_library(WGPU_NATIVE_LIBRARY wgpu_native REQUIRED)
find_path(WGPU_NATIVE_INCLUDE_DIR wgpu.h REQUIRED)
# Public, because the API passes webgpu.h handles to and from its host.
target_link_libraries(druse_gpu PUBLIC ${WGPU_NATIVE_LIBRARY})
target_include_directories(druse_gpu SYSTEM PUBLIC $<BUILD_INTERFACE:${WGPU_NATIVE_INCLUDE_DIR}>)
