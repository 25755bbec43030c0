# Turns shaders into headers. src/shaders/README.md describes the files and what is made of them.

function(druse_check_python accepted program)
  execute_process(COMMAND ${program} -c "import sys; sys.exit(sys.version_info < (3, 13))" RESULT_VARIABLE refused)
  if(refused)
    set(${accepted} FALSE PARENT_SCOPE)
  endif()
endfunction()

# find_package(Python) would share its targets and cache entries with a parent project, which may want another version.
find_program(DRUSE_PYTHON_3_13 NAMES python3 python3.13 VALIDATOR druse_check_python REQUIRED
             DOC "Python 3.13 or later, which links the shaders")

set(DRUSE_GENERATED_DIR ${PROJECT_BINARY_DIR}/generated)

# The target druse_shaders makes a header of each shader and each layout under src/, and shaders.json, which
# holds the text of every variant. A header is rewritten only when it changes.
block()
  set(sources ${PROJECT_SOURCE_DIR}/src)
  set(script ${PROJECT_SOURCE_DIR}/scripts/build_shaders.py)
  file(GLOB script_parts CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/scripts/shader_build/*.py)
  file(GLOB_RECURSE inputs CONFIGURE_DEPENDS RELATIVE ${sources} ${sources}/*.wgsl ${sources}/*.layout)

  set(outputs ${inputs})
  list(FILTER outputs EXCLUDE REGEX "(^shaders|/modules)/[^/]+\\.wgsl$")
  list(TRANSFORM outputs REPLACE ".+" "${DRUSE_GENERATED_DIR}/\\0.h")
  list(TRANSFORM inputs PREPEND ${sources}/)
  set(stamp ${DRUSE_GENERATED_DIR}/shaders.stamp)
  add_custom_command(
    OUTPUT ${stamp}
    BYPRODUCTS ${outputs} ${DRUSE_GENERATED_DIR}/shaders.json
    COMMAND ${DRUSE_PYTHON_3_13} -B ${script} ${sources} ${DRUSE_GENERATED_DIR}
    COMMAND ${CMAKE_COMMAND} -E touch ${stamp}
    DEPENDS ${inputs} ${script} ${script_parts}
    COMMENT "Linking shaders"
    VERBATIM)
  add_custom_target(druse_shaders DEPENDS ${stamp})
endblock()

# Lets a layer, and whatever depends on it, include those headers.
function(druse_use_shaders target)
  add_dependencies(${target} druse_shaders)
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${DRUSE_GENERATED_DIR}>)
endfunction()

# Embeds each file under the current folder that matches one of the patterns, as it is. With the prefix `tilted_map`,
# #include "tilted_map/tower.wgsl.h" defines `druse::wgsl::kTower`, a std::string_view.
function(druse_embed target prefix)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${ARGN})
  foreach(file IN LISTS files)
    set(header ${PROJECT_BINARY_DIR}/embedded/${prefix}/${file}.h)
    add_custom_command(
      OUTPUT ${header}
      COMMAND ${CMAKE_COMMAND} -DINPUT=${CMAKE_CURRENT_SOURCE_DIR}/${file} -DOUTPUT=${header}
              -P ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
      DEPENDS ${file} ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
      VERBATIM)
    target_sources(${target} PRIVATE ${header})
  endforeach()
  target_include_directories(${target} PRIVATE ${PROJECT_BINARY_DIR}/embedded)
endfunction()

# For programs whose shaders import nothing, as the examples' do.
function(druse_embed_shaders target prefix)
  druse_embed(${target} ${prefix} *.wgsl)
endfunction()
