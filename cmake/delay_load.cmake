# Start-up. Loading all of Druse's shared libraries takes longer than drawing an icon, so the program and the Python
# module load each when they first call it. This is all in how they are linked: with the option off, as on any other
# platform, the same objects link in the ordinary way.

include(${CMAKE_CURRENT_LIST_DIR}/elf_tools.cmake)
include(CMakeDependentOption)
cmake_dependent_option(DRUSE_DELAY_LOAD "Load each shared library when it is first called" ON
                       "LINUX;CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64;NOT DRUSE_SANITIZE" OFF)

set(DRUSE_LINKING_FILES scripts/linking/elf.py scripts/linking/stubs.py src/delay_load/stubs_x86_64.s)
list(TRANSFORM DRUSE_LINKING_FILES PREPEND ${PROJECT_SOURCE_DIR}/)

# druse_add_binder(TARGET) compiles what the stubs call.
function(druse_add_binder target)
  add_library(${target} OBJECT EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/src/delay_load/delay_load.cc)
  set_target_properties(${target} PROPERTIES CXX_VISIBILITY_PRESET hidden)
  druse_warnings(${target})
endfunction()

if(DRUSE_DELAY_LOAD)
  druse_add_binder(druse_delay_load)
endif()

# Every document needs libxml2 and Highway, which would bring ICU and the shared C++ runtime with them. Copies in
# DRUSE_LEAN_DIR load those on first use too. What pip builds has no such folder, and Python's start hides the time.
if(DRUSE_DELAY_LOAD AND DRUSE_CONDA_PREFIX AND NOT SKBUILD)
  block()
    druse_add_binder(druse_stand_in_binder)
    target_compile_options(druse_stand_in_binder PRIVATE -fno-exceptions)
    set(originals libxml2.so libhwy.so libavif.so)
    list(TRANSFORM originals PREPEND ${DRUSE_CONDA_PREFIX}/lib/)
    set(script ${PROJECT_SOURCE_DIR}/scripts/make_lean_libraries.py)
    add_custom_command(
      OUTPUT ${DRUSE_LEAN_DIR}/libdruse_stand_in.so
      COMMAND ${CMAKE_COMMAND} -E rm -rf ${DRUSE_LEAN_DIR}
      COMMAND ${DRUSE_ELF_SCRIPT} ${script} --compiler ${CMAKE_C_COMPILER}
              --runtime $<TARGET_OBJECTS:druse_stand_in_binder> --output ${DRUSE_LEAN_DIR} ${originals}
      DEPENDS ${script} ${DRUSE_LINKING_FILES} ${originals} $<TARGET_OBJECTS:druse_stand_in_binder>
      COMMENT "Making lean copies of libraries"
      VERBATIM)
    add_custom_target(druse_lean_libraries DEPENDS ${DRUSE_LEAN_DIR}/libdruse_stand_in.so)
  endblock()
endif()

# Links a program or a module so that it starts with the C library alone.
function(druse_delay_load target)
  if(NOT DRUSE_DELAY_LOAD)
    return()
  endif()
  set(script ${PROJECT_SOURCE_DIR}/scripts/link_with_stubs.py)
  set_property(TARGET ${target} PROPERTY CXX_LINKER_LAUNCHER ${DRUSE_ELF_SCRIPT} ${script})
  set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS ${script} ${DRUSE_LINKING_FILES})
  target_link_libraries(${target} PRIVATE druse_delay_load ${CMAKE_DL_LIBS})
  # libgcc_s stays shared, since a process should have one unwinder.
  target_link_options(${target} PRIVATE -static-libstdc++ LINKER:--as-needed,--hash-style=gnu,-O1)
  if(TARGET druse_lean_libraries)
    add_dependencies(${target} druse_lean_libraries)
    target_link_options(${target} PRIVATE LINKER:-rpath,${DRUSE_LEAN_DIR})
  endif()
endfunction()
