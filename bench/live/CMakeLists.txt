add_executable(live_bench live_bench.cc)
set_target_properties(live_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench)
target_link_libraries(live_bench PRIVATE druse::druse)
druse_warnings(live_bench)
