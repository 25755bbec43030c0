add_executable(growth_bench growth_bench.cc)
set_target_properties(growth_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench)
target_link_libraries(growth_bench PRIVATE druse_svg)
druse_warnings(growth_bench)

# The text tests' fonts, among which is a variable one.
find_package(Python REQUIRED COMPONENTS Interpreter)
set(fonts ${CMAKE_CURRENT_BINARY_DIR}/fonts)
set(script ${PROJECT_SOURCE_DIR}/tests/text/make_fonts.py)
add_custom_command(
  OUTPUT ${fonts}.stamp
  COMMAND ${CMAKE_COMMAND} -E make_directory ${fonts}
  COMMAND Python::Interpreter ${script} ${fonts}
  COMMAND ${CMAKE_COMMAND} -E touch ${fonts}.stamp
  DEPENDS ${script}
  VERBATIM)
target_sources(growth_bench PRIVATE ${fonts}.stamp)
target_compile_definitions(growth_bench PRIVATE DRUSE_BENCH_FONTS="${fonts}/installed")
