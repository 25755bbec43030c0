druse_program_tests(dev)
