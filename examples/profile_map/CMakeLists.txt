add_executable(profile_map main.cc map_painter.cc)
target_link_libraries(profile_map PRIVATE druse::profile)
druse_embed_shaders(profile_map profile_map)
druse_warnings(profile_map)
