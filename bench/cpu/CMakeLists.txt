add_executable(cpu_bench cpu_bench.cc)
set_target_properties(cpu_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench)
target_link_libraries(cpu_bench PRIVATE druse::druse)
druse_warnings(cpu_bench)
