# Precompiled headers. They hold no header of the project, so an edit never rebuilds them, and the file
# that CMake writes for them names no path, so ccache shares GCC's between checkouts.

# Where GCC cannot use them, it reads the headers as text instead.
set(CMAKE_PCH_WARN_INVALID OFF)

# druse_precompile(TARGET [HEADER...]) precompiles the common standard headers, and those named.
# Every header here slows every source a little, so one that few sources include does not belong.
function(druse_precompile target)
  set(headers algorithm array bit charconv cmath cstddef cstdint cstring expected filesystem format functional
              limits map memory numbers numeric optional span string string_view unordered_map utility variant
              vector ${ARGN})
  list(TRANSFORM headers REPLACE ".+" "<\\0>")
  set(source ${PROJECT_BINARY_DIR}/${target}.cc)
  file(CONFIGURE OUTPUT ${source} CONTENT "")
  add_library(${target} OBJECT ${source})
  target_precompile_headers(${target} PRIVATE ${headers})
  # Clang's name the build folder that they were made in, and fail to load once it is gone. ccache would hand
  # them to other checkouts. It still keeps the objects that use them, by the headers' bytes.
  if(CMAKE_CXX_COMPILER_ID MATCHES "Clang")
    set_target_properties(${target} PROPERTIES CXX_COMPILER_LAUNCHER "")
  endif()
endfunction()

# Clang refuses headers that were precompiled at another level of optimisation, which a source's options may set.
function(druse_skip_precompiled_for_own_options target folder)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY ${folder})
    get_source_file_property(options ${source} DIRECTORY ${folder} COMPILE_OPTIONS)
    if(options)
      set_source_files_properties(${source} DIRECTORY ${folder} PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
    endif()
  endforeach()
endfunction()

# Gives the headers that `provider` precompiles to each library and program declared in `folder`.
function(druse_reuse_precompiled folder provider)
  get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_target_property(type ${target} TYPE)
    if(type MATCHES "EXECUTABLE|STATIC_LIBRARY")
      target_precompile_headers(${target} REUSE_FROM ${provider})
      # GCC would not use them with the -fPIE that CMake gives to programs.
      target_compile_options(${target} PRIVATE -fPIC)
      druse_skip_precompiled_for_own_options(${target} ${folder})
    endif()
  endforeach()
endfunction()
