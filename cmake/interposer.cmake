# The library that `druse weigh` loads into another program. It needs the C library alone, and exports only what it
# replaces. It lies where an installation has it, as seen from the program.

include(GNUInstallDirs)
file(RELATIVE_PATH from_program ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/druse)

set(headers ${PROJECT_BINARY_DIR}/layers/interposer)
file(MAKE_DIRECTORY ${headers})
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/src/interposer ${headers}/interposer SYMBOLIC)
target_include_directories(druse_cli PRIVATE ${headers})
target_compile_definitions(druse_cli PRIVATE DRUSE_PRIVATE_FOLDER="${from_program}")

if(NOT LINUX OR NOT CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64 OR DRUSE_SANITIZE)
  return()
endif()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/interposer/*.cc)
add_library(druse_interposer MODULE ${sources})
set_target_properties(druse_interposer PROPERTIES PREFIX "" SKIP_BUILD_RPATH ON
                                                  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin/${from_program})
target_include_directories(druse_interposer PRIVATE ${headers})
target_include_directories(druse_interposer SYSTEM PRIVATE ${WGPU_NATIVE_INCLUDE_DIR})
target_link_libraries(druse_interposer PRIVATE druse_probe druse_shader_source ${CMAKE_DL_LIBS})
set(exports ${PROJECT_SOURCE_DIR}/src/interposer/exports.map)
target_link_options(druse_interposer PRIVATE -static-libstdc++ -static-libgcc
                    LINKER:--as-needed,--gc-sections,--no-undefined,--version-script=${exports})
set_property(TARGET druse_interposer APPEND PROPERTY LINK_DEPENDS ${exports})
target_precompile_headers(druse_interposer REUSE_FROM druse_precompiled)
druse_unity_build(druse_interposer)
druse_warnings(druse_interposer)
add_dependencies(druse_cli druse_interposer)
