# The libraries that users link. In a build each is its layers' archives, and once installed it is a shared
# library, which needs none of Druse's dependencies to be found again. Both show only the public headers.

add_library(druse_headers INTERFACE)
target_include_directories(druse_headers INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_include_directories(druse_headers SYSTEM INTERFACE $<BUILD_INTERFACE:${WEBGPU_INCLUDE_DIR}>)

# Declares the shared library `target`, which is installed as druse::NAME, with a file for pkg-config.
function(druse_shared_library target name soversion description)
  string(REGEX REPLACE "^druse_druse$" druse file druse_${name})
  set_target_properties(
    ${target} PROPERTIES OUTPUT_NAME ${file} EXPORT_NAME ${name} DRUSE_DESCRIPTION "${description}"
                         VERSION ${PROJECT_VERSION} SOVERSION ${soversion} LINKER_LANGUAGE CXX
                         LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
                         EXCLUDE_FROM_ALL $<NOT:$<BOOL:${DRUSE_INSTALL}>>)
  target_link_options(${target} PRIVATE LINKER:--as-needed LINKER:-Bsymbolic-functions)
  # Conda's linker looks for a shared library's own dependencies only under its sysroot, unless it is told.
  if(DRUSE_CONDA_PREFIX)
    target_link_options(${target} INTERFACE "$<BUILD_INTERFACE:LINKER:-rpath-link,${DRUSE_CONDA_PREFIX}/lib>")
  endif()
  set_property(GLOBAL APPEND PROPERTY DRUSE_SHARED_LIBRARIES ${target})
endfunction()

# druse_library(NAME [USES library...] LAYERS layer... DESCRIPTION text) declares druse::NAME.
function(druse_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "DESCRIPTION" "USES;LAYERS")
  list(TRANSFORM arg_LAYERS PREPEND druse_ OUTPUT_VARIABLE archives)

  set(api druse_${name}_api)
  add_library(${api} INTERFACE)
  add_library(druse::${name} ALIAS ${api})
  target_compile_features(${api} INTERFACE cxx_std_23)
  list(TRANSFORM archives REPLACE ".+" "$<LINK_ONLY:\\0>" OUTPUT_VARIABLE links)
  target_link_libraries(${api} INTERFACE druse_headers ${links})
  if(NOT DRUSE_INSTALL)
    return()
  endif()

  set(shared druse_${name}_shared)
  list(TRANSFORM archives REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE objects)
  add_library(${shared} SHARED ${objects})
  target_compile_features(${shared} INTERFACE cxx_std_23)
  # The archives bring their dependencies. They come last, so the linker takes no second copy of their code.
  list(TRANSFORM arg_USES REPLACE ".+" "druse_\\0_shared" OUTPUT_VARIABLE below)
  target_link_libraries(${shared} PUBLIC ${below} PRIVATE ${archives})
  druse_shared_library(${shared} ${name} ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR} "${arg_DESCRIPTION}")
endfunction()
