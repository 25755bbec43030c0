# Sources are compiled a folder at a time. Most of a source's build time goes into instantiating the same
# templates as its neighbours, so this is several times quicker. The names in a folder's unnamed namespaces
# must therefore differ. Unlike CMake's unity builds, the joined files name no path and seldom change when a
# source is added, so ccache shares them between checkouts.

option(DRUSE_JOIN_SOURCES "Compile each folder's sources together" ON)

# Joins the sources of `target`, which is declared in `folder`, but for those with options of their own.
function(druse_join_sources target folder)
  get_target_property(sources ${target} SOURCES)
  get_target_property(binary_dir ${target} BINARY_DIR)
  list(FILTER sources INCLUDE REGEX "\\.cc$")
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY ${folder})
    cmake_path(IS_PREFIX folder ${source} is_inside)
    get_source_file_property(options ${source} DIRECTORY ${folder} COMPILE_OPTIONS)
    get_source_file_property(definitions ${source} DIRECTORY ${folder} COMPILE_DEFINITIONS)
    if(is_inside AND NOT options AND NOT definitions)
      cmake_path(RELATIVE_PATH source BASE_DIRECTORY ${folder})
      cmake_path(GET source PARENT_PATH parent)
      string(MAKE_C_IDENTIFIER "in_${parent}" group)
      list(APPEND groups ${group})
      list(APPEND ${group} ${source})
    endif()
  endforeach()

  list(REMOVE_DUPLICATES groups)
  foreach(group IN LISTS groups)
    list(LENGTH ${group} count)
    set(parts ".")
    if(count GREATER 10)
      set(parts "[a-l]" "[^a-l]")
    endif()
    foreach(initial IN LISTS parts)
      set(members ${${group}})
      list(FILTER members INCLUDE REGEX "(^|/)${initial}[^/]*$")
      list(LENGTH members count)
      if(count LESS 2)
        continue()
      endif()
      list(FIND parts "${initial}" part)
      set(joined ${binary_dir}/${target}_joined/${group}_${part}.cc)
      list(TRANSFORM members REPLACE ".+" "#include \"\\0\"\n" OUTPUT_VARIABLE lines)
      list(JOIN lines "" lines)
      file(CONFIGURE OUTPUT ${joined} CONTENT "${lines}")
      target_sources(${target} PRIVATE ${joined})
      list(TRANSFORM members PREPEND ${folder}/)
      set_source_files_properties(${members} DIRECTORY ${folder} PROPERTIES HEADER_FILE_ONLY ON)
      # GCC takes an included source for a header, whose types should not use an unnamed namespace.
      set_source_files_properties(
        ${joined} DIRECTORY ${folder}
        PROPERTIES COMPILE_OPTIONS "-iquote${folder};$<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>")
    endforeach()
  endforeach()
endfunction()
