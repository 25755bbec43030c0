# Functions that declare the project's layers, programs and tests.

include(${CMAKE_CURRENT_LIST_DIR}/precompiled.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/unity.cmake)

# Optimising test bodies triples their build time and gains nothing.
set(DRUSE_TEST_OPTIONS -O0 -U_FORTIFY_SOURCE)

# Adds each folder under `parent` that has a CMakeLists.txt, or only those named after the two arguments, with
# the headers of the target `precompiled`.
function(druse_add_folders parent precompiled)
  file(GLOB lists CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${parent}/*/CMakeLists.txt)
  if(ARGN)
    list(JOIN ARGN "|" names)
    list(FILTER lists INCLUDE REGEX "/(${names})/CMakeLists.txt$")
  endif()
  foreach(list IN LISTS lists)
    cmake_path(GET list PARENT_PATH folder)
    add_subdirectory(${folder})
    get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
    foreach(target IN LISTS targets)
      get_target_property(type ${target} TYPE)
      if(type MATCHES "EXECUTABLE|STATIC_LIBRARY")
        druse_unity_build(${target})
      endif()
    endforeach()
    if(precompiled)
      druse_reuse_precompiled(${folder} ${precompiled})
    endif()
  endforeach()
endfunction()

# Adds the fuzzers and each folder of tests, or only those named. It is a macro for enable_testing()'s sake.
macro(druse_add_tests)
  enable_testing()
  find_package(GTest REQUIRED)
  druse_precompile(druse_precompiled_for_tests random gtest/gtest.h)
  target_link_libraries(druse_precompiled_for_tests PRIVATE GTest::gtest)
  target_compile_options(druse_precompiled_for_tests PRIVATE ${DRUSE_TEST_OPTIONS})
  # Not in build/fuzz, which is the folder of the fuzz preset.
  add_subdirectory(fuzz tests/fuzz_targets)
  druse_reuse_precompiled(fuzz druse_precompiled)
  druse_add_folders(tests druse_precompiled_for_tests ${ARGN})
endmacro()

function(druse_warnings target)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow -Wno-missing-field-initializers
                         $<$<BOOL:${DRUSE_WARNINGS_AS_ERRORS}>:-Werror>)
endfunction()

# Lists the sources under the current folder. Those in webgpu/ are built only with WebGPU, and those in no_webgpu/
# only without. Those in wasm/ are built only under Emscripten, and those in native/ only elsewhere.
function(druse_sources list)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cc)
  if(DRUSE_WITH_WEBGPU)
    list(FILTER sources EXCLUDE REGEX "^no_webgpu/")
  else()
    list(FILTER sources EXCLUDE REGEX "^webgpu/")
  endif()
  if(EMSCRIPTEN)
    list(FILTER sources EXCLUDE REGEX "^native/")
  else()
    list(FILTER sources EXCLUDE REGEX "^wasm/")
  endif()
  set(${list} ${sources} PARENT_SCOPE)
endfunction()

# druse_layer(NAME [DEPENDS layer...] [WEBGPU_DEPENDS layer...] [LIBRARIES target...]) builds the current folder
# as druse_NAME.
# A layer sees the private headers of the layers it depends on and no others: each exports an include
# folder that holds only a link to itself.
function(druse_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "DEPENDS;WEBGPU_DEPENDS;LIBRARIES")
  set(target druse_${name})
  druse_sources(sources)
  if(DRUSE_WITH_WEBGPU)
    list(APPEND arg_DEPENDS ${arg_WEBGPU_DEPENDS})
  endif()
  add_library(${target} STATIC EXCLUDE_FROM_ALL ${sources})
  set_property(GLOBAL APPEND PROPERTY DRUSE_LAYERS ${name})

  set(headers ${PROJECT_BINARY_DIR}/layers/${name})
  file(MAKE_DIRECTORY ${headers})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${headers}/${name} SYMBOLIC)
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                              $<BUILD_INTERFACE:${headers}>)

  list(TRANSFORM arg_DEPENDS PREPEND druse_)
  target_link_libraries(${target} PUBLIC ${arg_DEPENDS} PRIVATE ${arg_LIBRARIES})
  druse_use_shaders(${target})
  druse_warnings(${target})
endfunction()

# druse_tests(NAME DEPENDS target...) builds the current folder as the test program NAME_tests.
function(druse_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "DEPENDS")
  set(target ${name}_tests)
  druse_sources(sources)
  add_executable(${target} ${sources})
  set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(${target} PRIVATE ${arg_DEPENDS} GTest::gtest_main)
  target_compile_options(${target} PRIVATE ${DRUSE_TEST_OPTIONS})
  druse_warnings(${target})
  add_test(NAME ${name} COMMAND ${target} --gtest_brief=1 WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endfunction()

# druse_c_program(TARGET SOURCE...) builds a strict C99 program on the C API.
function(druse_c_program target)
  add_executable(${target} ${ARGN})
  set_target_properties(${target} PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF DISABLE_PRECOMPILE_HEADERS ON)
  target_compile_options(${target} PRIVATE -Wpedantic)
  target_link_libraries(${target} PRIVATE druse::c)
  druse_warnings(${target})
endfunction()

# druse_program_tests(NAME) runs the current folder's Python tests on the `druse` program.
function(druse_program_tests name)
  find_package(Python REQUIRED COMPONENTS Interpreter)
  add_test(NAME ${name} COMMAND Python::Interpreter -m pytest -q ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT DRUSE_PROGRAM=$<TARGET_FILE:druse_cli>)
endfunction()

# druse_test_files(NAME SCRIPT) runs a Python script that fills a folder, before NAME_tests is built.
# The tests know the folder as DRUSE_TEST_FILES.
function(druse_test_files name script)
  find_package(Python REQUIRED COMPONENTS Interpreter)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/files)
  add_custom_command(
    OUTPUT ${folder}.stamp
    COMMAND ${CMAKE_COMMAND} -E make_directory ${folder}
    COMMAND Python::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/${script} ${folder}
    COMMAND ${CMAKE_COMMAND} -E touch ${folder}.stamp
    DEPENDS ${script}
    VERBATIM)
  target_sources(${name}_tests PRIVATE ${folder}.stamp)
  target_compile_definitions(${name}_tests PRIVATE DRUSE_TEST_FILES="${folder}")
endfunction()
