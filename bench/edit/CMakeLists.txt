add_executable(edit_bench edit_bench.cc)
set_target_properties(edit_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench)
target_link_libraries(edit_bench PRIVATE druse_svg)
druse_warnings(edit_bench)
