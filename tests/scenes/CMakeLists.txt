druse_program_tests(scenes)
