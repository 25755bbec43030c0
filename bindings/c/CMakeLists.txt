druse_sources(sources)
add_library(druse_c_wrappers STATIC EXCLUDE_FROM_ALL ${sources})
target_link_libraries(druse_c_wrappers PRIVATE druse::druse)
druse_warnings(druse_c_wrappers)

# One file that holds all of Druse, and exports only the C functions.
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
add_library(druse_c SHARED $<TARGET_OBJECTS:druse_c_wrappers>)
add_library(druse::c ALIAS druse_c)
target_link_libraries(druse_c PRIVATE druse::druse
                      INTERFACE $<BUILD_INTERFACE:druse_headers> $<BUILD_INTERFACE:${WGPU_NATIVE_LIBRARY}>)
target_link_options(druse_c PRIVATE LINKER:--version-script=${exports})
set_target_properties(druse_c PROPERTIES LINK_DEPENDS ${exports})
# Its interface only grows, so the name that programs load it by stays.
druse_shared_library(druse_c c 0 "Druse's C API")
