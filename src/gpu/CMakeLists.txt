find_library(WGPU_NATIVE_LIBRARY wgpu_native REQUIRED)
find_path(WGPU_NATIVE_INCLUDE_DIR wgpu.h REQUIRED)

druse_layer(gpu DEPENDS base)
# Public, because the API passes webgpu.h handles to and from its host.
target_link_libraries(druse_gpu PUBLIC ${WGPU_NATIVE_LIBRARY})
target_include_directories(druse_gpu SYSTEM PUBLIC $<BUILD_INTERFACE:${WGPU_NATIVE_INCLUDE_DIR}>)
