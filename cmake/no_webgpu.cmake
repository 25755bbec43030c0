# The build with DRUSE_WITH_WEBGPU off: the layers that know no device, and their tests.

# Wherever WebGPU is installed beside another dependency, these hide it.
foreach(header webgpu.h wgpu.h)
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/no_webgpu/${header} CONTENT "#error \"This build has no WebGPU\"\n")
endforeach()
include_directories(BEFORE ${PROJECT_BINARY_DIR}/no_webgpu)

set(layers base cpu_filter css display encoding filter geometry image render scene shader_source streaming svg text)
druse_precompile(druse_precompiled)
druse_add_folders(src druse_precompiled ${layers})
list(TRANSFORM layers PREPEND druse_ OUTPUT_VARIABLE archives)
set_target_properties(${archives} PROPERTIES EXCLUDE_FROM_ALL OFF)

if(DRUSE_BUILD_TESTS)
  druse_add_folders(apps druse_precompiled allocation_counter)
  druse_add_tests(${layers} animation edit fuzz)
endif()
