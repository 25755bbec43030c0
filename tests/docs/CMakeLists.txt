# The manual's C and C++ samples are compiled here, and test_samples.py runs those that are whole programs.
find_package(Python REQUIRED COMPONENTS Interpreter)
file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/docs/*.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${pages} samples.py)
execute_process(COMMAND ${Python_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/samples.py ${CMAKE_CURRENT_BINARY_DIR}
                OUTPUT_VARIABLE sources COMMAND_ERROR_IS_FATAL ANY)

add_custom_target(doc_samples)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  set(target doc_${name})
  if(name STREQUAL "fragments")
    add_library(${target} STATIC ${source})
    target_include_directories(${target} PRIVATE .)
  else()
    add_executable(${target} ${source})
    set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
    # A program has to include all that it uses.
    set_target_properties(${target} PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
    druse_warnings(${target})
  endif()
  if(source MATCHES "\\.c$")
    target_link_libraries(${target} PRIVATE druse::c)
  else()
    target_link_libraries(${target} PRIVATE druse::druse)
  endif()
  target_compile_options(${target} PRIVATE ${DRUSE_TEST_OPTIONS})
  # The samples leave out some checks of results, to be short.
  target_compile_options(${target} PRIVATE -Wno-unused-result)
  add_dependencies(doc_samples ${target})
endforeach()

druse_program_tests(docs)
