find_package(Python REQUIRED COMPONENTS Interpreter)
add_test(NAME shader_build COMMAND Python::Interpreter -m pytest -q ${CMAKE_CURRENT_SOURCE_DIR})

# `./dev test` installs the npm packages that this needs.
add_test(NAME shaders_in_dawn COMMAND node --test ${CMAKE_CURRENT_SOURCE_DIR}/dawn.test.ts)
set_tests_properties(shaders_in_dawn PROPERTIES ENVIRONMENT DRUSE_SHADERS=${DRUSE_GENERATED_DIR}/shaders.json)
