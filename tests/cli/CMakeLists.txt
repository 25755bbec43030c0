druse_program_tests(cli)
