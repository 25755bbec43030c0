if(DRUSE_BUILD_PYTHON)
  druse_program_tests(python)
  set_property(TEST python APPEND PROPERTY ENVIRONMENT PYTHONPATH=${PROJECT_BINARY_DIR}/python)
endif()
