cmake_minimum_required(VERSION 3.22)
project(inferlap
  VERSION 0.1.0
  DESCRIPTION "Shows which layer of a neural network is slow, why, and whether a build got slower"
  LANGUAGES CXX)

# A project that embeds inferlap gets the libraries alone.
option(INFERLAP_BUILD_CLI "Build the inferlap program" ${PROJECT_IS_TOP_LEVEL})
option(INFERLAP_BUILD_TESTS "Build the tests and benchmarks" OFF)
option(INFERLAP_WERROR "Treat compiler warnings as errors" OFF)
set(INFERLAP_STATIC_SOURCES "" CACHE PATH "Install a static program: see InferlapStatic.cmake")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Kind of build" FORCE)
endif()

list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")
include(GNUInstallDirs)
include(InferlapTargets)

find_package(Threads REQUIRED)
find_package(fmt REQUIRED)

add_subdirectory(decoder)
add_subdirectory(model)
add_subdirectory(exporters)
add_subdirectory(runtime-shim)
if(INFERLAP_BUILD_CLI)
  add_subdirectory(cli)
endif()
if(INFERLAP_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(PROJECT_IS_TOP_LEVEL)
  include(InferlapInstall)
endif()
