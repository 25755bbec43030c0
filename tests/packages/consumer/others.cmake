# A program for each library but druse::druse.
enable_language(C)

add_executable(c_app main.c)
target_link_libraries(c_app PRIVATE druse::c)
add_executable(effects_app effects.cc)
target_link_libraries(effects_app PRIVATE druse::effects)
add_executable(profile_app profile.cc)
target_link_libraries(profile_app PRIVATE druse::profile)
