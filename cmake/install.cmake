# What `cmake --install` writes. Nothing in it names its own prefix, so it can be moved.

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(staged ${PROJECT_BINARY_DIR}/package)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/Druse)
set(pkgconfig_dir ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
cmake_path(GET WGPU_NATIVE_LIBRARY PARENT_PATH wgpu_library_dir)
file(RELATIVE_PATH lib_to_include ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
# Dependencies are found where they were linked. One path serves before and after installing, because the room
# that CMake would leave for a second makes the loader search the working folder.
set(search_path INSTALL_RPATH_USE_LINK_PATH ON BUILD_WITH_INSTALL_RPATH ON)

get_property(libraries GLOBAL PROPERTY DRUSE_SHARED_LIBRARIES)
foreach(library IN LISTS libraries)
  set_target_properties(${library} PROPERTIES INSTALL_RPATH $ORIGIN ${search_path})
  target_link_libraries(${library} INTERFACE $<INSTALL_INTERFACE:druse::webgpu>)

  get_target_property(file ${library} OUTPUT_NAME)
  get_target_property(description ${library} DRUSE_DESCRIPTION)
  get_target_property(requires ${library} INTERFACE_LINK_LIBRARIES)
  list(FILTER requires INCLUDE REGEX "^druse_.*_shared$")
  list(TRANSFORM requires REPLACE "^druse_(.*)_shared$" "druse-\\1")
  list(JOIN requires ", " requires)
  string(REPLACE _ - module ${file})
  configure_file(${CMAKE_CURRENT_LIST_DIR}/library.pc.in ${staged}/${module}.pc @ONLY)
  install(FILES ${staged}/${module}.pc DESTINATION ${pkgconfig_dir})
endforeach()
install(TARGETS ${libraries} EXPORT DruseTargets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/druse TYPE INCLUDE)

configure_file(${CMAKE_CURRENT_LIST_DIR}/DruseConfig.cmake.in ${staged}/DruseConfig.cmake @ONLY)
write_basic_package_version_file(${staged}/DruseConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(EXPORT DruseTargets NAMESPACE druse:: DESTINATION ${package_dir})
install(FILES ${staged}/DruseConfig.cmake ${staged}/DruseConfigVersion.cmake DESTINATION ${package_dir})

# All that is installed, without the tests.
add_custom_target(druse_package)
add_dependencies(druse_package ${libraries})
if(TARGET druse_cli)
  add_dependencies(druse_package druse_cli)
  set_target_properties(druse_cli PROPERTIES ${search_path})
  install(TARGETS druse_cli)
endif()

set(licenses_dir ${CMAKE_INSTALL_DATADIR}/licenses/druse)
install(FILES LICENSE-APACHE LICENSE-MIT DESTINATION ${licenses_dir})
install(DIRECTORY licenses/ DESTINATION ${licenses_dir})
