find_package(Python 3.13 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS core/*.cc)
nanobind_add_module(druse_python NOMINSIZE PROTECT_STACK NB_SUPPRESS_WARNINGS ${sources})
# This code only passes calls on, so optimising it further would be wasted build time. The name of nanobind's own
# library depends on its version.
get_target_property(runtime druse_python LINK_LIBRARIES)
list(FILTER runtime INCLUDE REGEX "^nanobind")
target_compile_options(${runtime} PUBLIC -Og)
target_link_libraries(druse_python PRIVATE druse::druse)
# Clang refuses headers that were precompiled at another level of optimisation.
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  target_precompile_headers(druse_python REUSE_FROM druse_precompiled)
endif()
# The library's symbols stay private, so that another copy of it in the process is not mixed with this one.
target_link_options(druse_python PRIVATE LINKER:--exclude-libs,ALL)
druse_warnings(druse_python)
druse_unity_build(druse_python)

# The package can be imported from python/ in the build tree. There and in a wheel, the module finds its
# dependencies where they were linked, even from a virtual environment.
set(package ${PROJECT_BINARY_DIR}/python/druse)
set_target_properties(druse_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package}
                                              INSTALL_RPATH_USE_LINK_PATH ON BUILD_WITH_INSTALL_RPATH ON)
if(SKBUILD)
  install(TARGETS druse_python LIBRARY DESTINATION druse)
else()
  file(MAKE_DIRECTORY ${package})
  file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/druse druse/*.*)
  foreach(file IN LISTS files)
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/druse/${file} ${package}/${file} SYMBOLIC)
  endforeach()
endif()
