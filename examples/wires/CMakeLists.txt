add_executable(wires main.cc)
target_link_libraries(wires PRIVATE druse::druse)
druse_warnings(wires)
add_test(NAME wires COMMAND wires wires.png 3)
