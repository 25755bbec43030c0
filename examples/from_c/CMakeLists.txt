druse_c_program(from_c main.c)
add_test(NAME from_c COMMAND from_c ${PROJECT_SOURCE_DIR}/tests/scenes/fills.svg from_c.png path)
