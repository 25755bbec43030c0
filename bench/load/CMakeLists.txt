add_executable(load_bench load_bench.cc)
set_target_properties(load_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench)
target_link_libraries(load_bench PRIVATE druse_svg)
druse_warnings(load_bench)
