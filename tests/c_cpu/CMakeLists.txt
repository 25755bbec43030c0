function(druse_c_cpu_tests name source)
  druse_c_program(${name}_tests ${source})
  set_target_properties(${name}_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  target_compile_definitions(${name}_tests PRIVATE DRUSE_NO_WEBGPU)
  add_test(NAME ${name} COMMAND ${name}_tests)
endfunction()

druse_c_cpu_tests(c_cpu cpu_test.c)
druse_c_cpu_tests(c_subject subject_test.c)
