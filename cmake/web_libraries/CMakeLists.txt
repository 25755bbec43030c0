# Druse's third-party libraries, compiled to WebAssembly. `./dev web` builds this project before Druse's own.
# Each recipe lists only the sources that Druse needs, which is several times quicker than the library's own build.
#
#   SOURCES      has a folder for each entry of sources.toml
#   NAME_version is the version of each
#   ENVIRONMENT  is the conda environment, which has the libraries that are only headers
#   INSTALL_DIR  receives headers, archives, and files for pkg-config and CMake

cmake_minimum_required(VERSION 3.28)
project(DruseWebLibraries LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${INSTALL_DIR}/lib)
add_compile_options(-w -DNDEBUG $<$<COMPILE_LANGUAGE:CXX>:-fno-rtti>)
include_directories(${INSTALL_DIR}/include)

# library(NAME FROM folder SOURCES glob... [EXCLUDE regex] [INCLUDES folder...] [OPTIONS option...]) makes libNAME.a.
# Paths are relative to SOURCES/folder. It is optimised for size, unless an option says otherwise.
function(library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "FROM;EXCLUDE" "SOURCES;INCLUDES;OPTIONS")
  list(TRANSFORM arg_SOURCES PREPEND ${SOURCES}/${arg_FROM}/)
  list(TRANSFORM arg_INCLUDES PREPEND ${SOURCES}/${arg_FROM}/)
  file(GLOB files ${arg_SOURCES})
  if(arg_EXCLUDE)
    list(FILTER files EXCLUDE REGEX "(${arg_EXCLUDE})[^/]*$")
  endif()
  add_library(${name} STATIC ${files})
  target_include_directories(${name} BEFORE PRIVATE ${CMAKE_BINARY_DIR}/${name} ${arg_INCLUDES})
  target_compile_options(${name} PRIVATE -Oz ${arg_OPTIONS})
endfunction()

# headers(FOLDER glob...) copies files of SOURCES to INSTALL_DIR/include/FOLDER.
function(headers folder)
  list(TRANSFORM ARGN PREPEND ${SOURCES}/)
  file(GLOB files ${ARGN})
  file(COPY ${files} DESTINATION ${INSTALL_DIR}/include/${folder})
endfunction()

# pkg_config(NAME VERSION [LIBRARIES name...] [OPTIONS option...])
function(pkg_config name version)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "LIBRARIES;OPTIONS")
  list(TRANSFORM arg_LIBRARIES PREPEND -l)
  list(JOIN arg_LIBRARIES " " libraries)
  list(JOIN arg_OPTIONS " " options)
  file(CONFIGURE OUTPUT ${INSTALL_DIR}/lib/pkgconfig/${name}.pc @ONLY CONTENT "Name: @name@
Description: For WebAssembly
Version: @version@
Libs: -L@INSTALL_DIR@/lib @libraries@
Cflags: -I@INSTALL_DIR@/include @options@
")
endfunction()

# HarfBuzz is one long compilation, so it starts first.
include(text.cmake)
include(headers_only.cmake)
include(xml.cmake)
include(images.cmake)
include(avif.cmake)
