cmake_minimum_required(VERSION 3.28)
project(Druse VERSION 0.1.0 LANGUAGES C CXX)

option(DRUSE_BUILD_TESTS "Build the tests and examples" ${PROJECT_IS_TOP_LEVEL})
option(DRUSE_WARNINGS_AS_ERRORS "Treat compiler warnings as errors" OFF)

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

find_package(PkgConfig REQUIRED)
include(cmake/layers.cmake)

# The whole library as its users see it: every layer adds its code, and none its private headers.
find_path(WEBGPU_INCLUDE_DIR webgpu.h REQUIRED)
add_library(druse_api INTERFACE)
add_library(druse::druse ALIAS druse_api)
target_compile_features(druse_api INTERFACE cxx_std_23)
target_include_directories(druse_api INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_include_directories(druse_api SYSTEM INTERFACE $<BUILD_INTERFACE:${WEBGPU_INCLUDE_DIR}>)

druse_add_folders(src)
druse_add_folders(apps)
if(DRUSE_BUILD_TESTS)
  enable_testing()
  find_package(GTest REQUIRED)
  druse_add_folders(tests)
  druse_add_folders(examples)
  druse_add_folders(bench)
endif()
