find_package(GTest REQUIRED)
include(GoogleTest)

function(inferlap_set_test_flags target)
  inferlap_set_flags(${target})
  # Optimising test bodies costs minutes of build and saves no time.
  target_compile_options(${target} PRIVATE -O0)
  target_link_libraries(${target} PRIVATE fmt::fmt GTest::gmock GTest::gtest_main)
endfunction()

# The headers that every test program includes are compiled once.
file(CONFIGURE OUTPUT empty.cpp CONTENT "")
add_library(test_headers OBJECT ${CMAKE_CURRENT_BINARY_DIR}/empty.cpp)
inferlap_set_test_flags(test_headers)
target_precompile_headers(test_headers PRIVATE
  <algorithm> <filesystem> <fstream> <random> <span> <thread> <fmt/ranges.h> <gmock/gmock.h>)

# Declares the GoogleTest program <name>_tests from the sources below the folder `name`. The
# libraries that it tests follow.
function(inferlap_add_tests name)
  inferlap_find_sources(sources ${name})
  if(NOT sources)
    return()
  endif()
  add_executable(${name}_tests ${sources})
  inferlap_set_test_flags(${name}_tests)
  target_precompile_headers(${name}_tests REUSE_FROM test_headers)
  target_include_directories(${name}_tests PRIVATE .)
  target_compile_definitions(${name}_tests PRIVATE INFERLAP_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_link_libraries(${name}_tests PRIVATE ${ARGN})
  set(properties LABELS ${name} ENVIRONMENT "RC_PARAMS=seed=1 max_success=30")
  if(CMAKE_CXX_FLAGS MATCHES -fsanitize)
    # Such a program takes longer to start than most of its tests take, so it runs them all at once.
    add_test(NAME ${name} COMMAND ${name}_tests --gtest_brief=1)
    set_tests_properties(${name} PROPERTIES ${properties})
  else()
    gtest_discover_tests(${name}_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
      PROPERTIES ${properties})
  endif()
endfunction()

inferlap_add_tests(decoder inferlap::decoder)
# Byte order and alignment are the decoder's business, so its tests are those that cross over.
if(CMAKE_CROSSCOMPILING)
  return()
endif()

find_package(nlohmann_json REQUIRED)
find_package(rapidcheck REQUIRED)
inferlap_add_tests(collector inferlap::decoder Threads::Threads)
inferlap_add_tests(model inferlap::model nlohmann_json::nlohmann_json rapidcheck)
inferlap_add_tests(exporters inferlap::exporters nlohmann_json::nlohmann_json)
inferlap_add_tests(writer inferlap::writer inferlap::model Threads::Threads)
inferlap_add_tests(threads inferlap::writer inferlap::model)
inferlap_add_tests(runtime-shim inferlap::runtime inferlap::model rapidcheck)
inferlap_add_tests(release inferlap::exporters inferlap::runtime)

if(INFERLAP_BUILD_CLI)
  # The program is tested from outside, with pytest. Each file is one CTest test.
  find_program(PYTEST NAMES pytest-3 pytest REQUIRED)
  function(inferlap_add_pytest name marks)
    add_test(NAME cli.${name} COMMAND ${PYTEST} -q -ra -m ${marks} ${ARGN})
    # One that ran nothing shows as skipped. COST starts these long tests before the short ones.
    set_tests_properties(cli.${name} PROPERTIES LABELS cli COST 100
      SKIP_REGULAR_EXPRESSION "\n[0-9]+ (skipped|deselected)(, [0-9]+ deselected)? in "
      ENVIRONMENT "INFERLAP_BUILD=${PROJECT_BINARY_DIR};PYTHONDONTWRITEBYTECODE=1;PYTEST_DISABLE_PLUGIN_AUTOLOAD=1")
  endfunction()
  file(GLOB scripts CONFIGURE_DEPENDS */test_*.py)
  foreach(script IN LISTS scripts)
    cmake_path(GET script STEM name)
    inferlap_add_pytest(${name} "not public" ${script})
  endforeach()
  inferlap_add_pytest(public_files public ${scripts})
  # Arm NN knows only one name for its socket.
  set_tests_properties(cli.test_record PROPERTIES RESOURCE_LOCK armnn_socket)
endif()

# Real Arm NN is needed by tests alone: as a producer of captures, and as the workloads' reference.
if(DEFINED ENV{CI} AND NOT CMAKE_DISABLE_FIND_PACKAGE_ArmNN)
  find_package(ArmNN REQUIRED)
else()
  find_package(ArmNN)
endif()
if(ArmNN_FOUND)
  add_executable(armnn_client tools/armnn_client.cpp)
  target_compile_features(armnn_client PRIVATE cxx_std_17)
  target_compile_options(armnn_client PRIVATE -O0)
  set_target_properties(armnn_client PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
  target_link_libraries(armnn_client PRIVATE ArmNN::ArmNN Threads::Threads)
  target_link_libraries(runtime-shim_tests PRIVATE ArmNN::ArmNN)
else()
  message(STATUS "Without Arm NN, the workloads are not compared with it")
  inferlap_find_sources(sources runtime-shim/armnn)
  set_source_files_properties(${sources} PROPERTIES HEADER_FILE_ONLY ON)
endif()

find_package(benchmark QUIET)
if(benchmark_FOUND)
  add_executable(writer_bench EXCLUDE_FROM_ALL bench/writer.cpp)
  inferlap_set_flags(writer_bench)
  target_link_libraries(writer_bench PRIVATE inferlap::writer benchmark::benchmark_main)
endif()

if(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  add_subdirectory(fuzz)
endif()
