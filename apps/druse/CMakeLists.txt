find_package(CLI11 REQUIRED)
find_package(glfw3 REQUIRED)
find_package(nlohmann_json REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cc)
add_executable(druse_cli ${sources})
set_target_properties(druse_cli PROPERTIES OUTPUT_NAME druse)
target_link_libraries(druse_cli PRIVATE druse::druse druse_allocation_counter CLI11::CLI11 glfw
                                        nlohmann_json::nlohmann_json)
target_include_directories(druse_cli PRIVATE .)
target_compile_definitions(druse_cli PRIVATE DRUSE_VERSION="${PROJECT_VERSION}")
# These two only expand header-only libraries and run once, so optimising them would be wasted build time.
set_source_files_properties(command_line.cc json.cc PROPERTIES COMPILE_OPTIONS "-O0;-U_FORTIFY_SOURCE")
druse_warnings(druse_cli)
