druse_program_tests(shader_build)

# `./dev test` installs the npm packages that this needs.
add_test(NAME shaders_in_dawn COMMAND node --test ${CMAKE_CURRENT_SOURCE_DIR}/dawn.test.ts)
set_tests_properties(shaders_in_dawn PROPERTIES ENVIRONMENT DRUSE_SHADERS=${DRUSE_GENERATED_DIR}/shaders.json)
