# What `cmake --install` writes. Nothing in it names its own prefix, so it can be moved. Libraries that come from a
# conda environment are copied to lib/druse, so that it does not name that either.

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(staged ${PROJECT_BINARY_DIR}/package)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/Druse)
set(pkgconfig_dir ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
set(private_dir ${CMAKE_INSTALL_LIBDIR}/druse)
set(licenses_dir ${CMAKE_INSTALL_DATADIR}/licenses/druse)
file(RELATIVE_PATH lib_to_include ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
# Other dependencies are found where they were linked. One path serves before and after installing, because the room
# that CMake would leave for a second makes the loader search the working folder.
set(search_path INSTALL_RPATH_USE_LINK_PATH ON BUILD_WITH_INSTALL_RPATH ON)

# What pkg-config gives for the dependencies.
set(dependency_cflags "")
set(dependency_libs "")
if(DRUSE_CONDA_PREFIX)
  set(dependency_libs [[-Wl,-rpath-link,${libdir}/druse]])
  if(DRUSE_WITH_WEBGPU)
    set(dependency_cflags [[-I${includedir}/druse/webgpu]])
    string(APPEND dependency_libs [[ -L${libdir}/druse -lwgpu_native -Wl,-rpath,${libdir}/druse]])
    install(FILES ${WEBGPU_INCLUDE_DIR}/webgpu.h DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/druse/webgpu)
  endif()
elseif(DRUSE_WITH_WEBGPU)
  set(dependency_libs -lwgpu_native)
endif()

get_property(libraries GLOBAL PROPERTY DRUSE_SHARED_LIBRARIES)
foreach(library IN LISTS libraries)
  set_target_properties(${library} PROPERTIES INSTALL_RPATH $ORIGIN ${search_path})
  if(DRUSE_WITH_WEBGPU)
    target_link_libraries(${library} INTERFACE $<INSTALL_INTERFACE:druse::webgpu>)
  endif()
  target_link_options(${library} INTERFACE
                      "$<INSTALL_INTERFACE:LINKER:-rpath-link,$<INSTALL_PREFIX>/${private_dir}>")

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

install(FILES LICENSE-APACHE LICENSE-MIT DESTINATION ${licenses_dir})
install(DIRECTORY licenses/ DESTINATION ${licenses_dir})

if(DRUSE_CONDA_PREFIX)
  block()
    if(TARGET druse_lean_libraries)
      add_dependencies(druse_package druse_lean_libraries)
    endif()
    set(to [[$ENV{DESTDIR}${prefix}]])
    foreach(library IN LISTS libraries)
      list(APPEND binaries $<TARGET_FILE:${library}> ${to}/${CMAKE_INSTALL_LIBDIR}/$<TARGET_FILE_NAME:${library}>)
    endforeach()
    if(TARGET druse_cli)
      list(APPEND binaries $<TARGET_FILE:druse_cli> ${to}/${CMAKE_INSTALL_BINDIR}/druse)
    endif()
    set(command ${DRUSE_PACK} install --library-dir ${to}/${private_dir} --license-dir ${to}/${licenses_dir}/bundled
                ${binaries})
    list(JOIN command [[" "]] command)
    install(CODE "
      cmake_path(ABSOLUTE_PATH CMAKE_INSTALL_PREFIX OUTPUT_VARIABLE prefix)
      if(CMAKE_INSTALL_DO_STRIP)
        set(strip --strip)
      endif()
      execute_process(COMMAND \"${command}\" \${strip} COMMAND_ERROR_IS_FATAL ANY)")
  endblock()
endif()
