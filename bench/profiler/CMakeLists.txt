# It knows nothing of Druse.
add_executable(webgpu_map programs/map.c)
set_target_properties(webgpu_map PROPERTIES C_STANDARD 99 DISABLE_PRECOMPILE_HEADERS ON)
target_include_directories(webgpu_map SYSTEM PRIVATE ${WGPU_NATIVE_INCLUDE_DIR})
target_link_libraries(webgpu_map PRIVATE ${WGPU_NATIVE_LIBRARY})
druse_warnings(webgpu_map)
