add_executable(own_shader main.cc)
target_link_libraries(own_shader PRIVATE druse::druse)
druse_warnings(own_shader)
add_test(NAME own_shader COMMAND own_shader ${CMAKE_CURRENT_SOURCE_DIR}/ripple.wgsl own_shader.png)
