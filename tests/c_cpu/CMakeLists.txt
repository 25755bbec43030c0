druse_c_program(c_cpu_tests cpu_test.c)
set_target_properties(c_cpu_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
target_compile_definitions(c_cpu_tests PRIVATE DRUSE_NO_WEBGPU)
add_test(NAME c_cpu COMMAND c_cpu_tests)
