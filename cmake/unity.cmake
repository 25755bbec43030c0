# Unity builds, a folder at a time. Most of a source's build time goes into instantiating the same templates as
# its neighbours. The names in a folder's unnamed namespaces must therefore differ.

option(DRUSE_UNITY_BUILD "Compile each folder's sources together" ON)

# Groups the sources of `target` by folder. Those that it borrows from outside its own folder stay out, and
# CMake leaves out those with options of their own.
function(druse_unity_build target)
  if(NOT DRUSE_UNITY_BUILD)
    return()
  endif()
  get_target_property(root ${target} SOURCE_DIR)
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources INCLUDE REGEX "\\.cc$")
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY ${root} NORMALIZE)
    cmake_path(IS_PREFIX root ${source} is_inside)
    if(is_inside)
      cmake_path(RELATIVE_PATH source BASE_DIRECTORY ${root} OUTPUT_VARIABLE relative)
      cmake_path(GET relative PARENT_PATH folder)
      string(MAKE_C_IDENTIFIER "${target}/${folder}" group)
      string(REGEX REPLACE "_$" "" group ${group})
      list(APPEND groups ${group})
      list(APPEND ${group}_sources ${source})
    endif()
  endforeach()

  list(REMOVE_DUPLICATES groups)
  foreach(group IN LISTS groups)
    list(LENGTH ${group}_sources count)
    if(count LESS 2)
      continue()
    endif()
    foreach(source IN LISTS ${group}_sources)
      # A large folder is halved by name, not by count, so that a new source leaves the other half as it was.
      set(half "")
      if(count GREATER 10 AND source MATCHES "/[a-l][^/]*$")
        set(half _a_to_l)
      elseif(count GREATER 10)
        set(half _m_to_z)
      endif()
      set_source_files_properties(${source} TARGET_DIRECTORY ${target} PROPERTIES UNITY_GROUP ${group}${half})
    endforeach()
    # Relocatable unity files (CMake 4.0) name no checkout, so ccache shares them. They put the top source folder
    # on the include path, where a parent project's files could hide the headers that Druse means.
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP
                                               UNITY_BUILD_RELOCATABLE ${PROJECT_IS_TOP_LEVEL})
    # GCC takes an included source for a header, whose types should not use an unnamed namespace.
    target_compile_options(${target} PRIVATE $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-subobject-linkage>)
  endforeach()
endfunction()
