find_package(GTest REQUIRED)
include(GoogleTest)

# Declares the GoogleTest program <name>_tests from the sources below the folder `name`.
function(inferlap_add_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "LIBRARIES;PROPERTIES")
  inferlap_find_sources(sources ${name})
  if(NOT sources)
    return()
  endif()
  add_executable(${name}_tests ${sources})
  inferlap_set_flags(${name}_tests)
  # Optimising test bodies costs minutes of build and saves no time.
  target_compile_options(${name}_tests PRIVATE -O0)
  target_include_directories(${name}_tests PRIVATE .)
  target_compile_definitions(${name}_tests PRIVATE INFERLAP_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_link_libraries(${name}_tests PRIVATE
    ${arg_LIBRARIES} fmt::fmt GTest::gmock GTest::gtest_main)
  gtest_discover_tests(${name}_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
    PROPERTIES LABELS ${name} ENVIRONMENT "RC_PARAMS=seed=1 max_success=30" ${arg_PROPERTIES})
endfunction()

inferlap_add_tests(decoder LIBRARIES inferlap::decoder)
# Byte order and alignment are the decoder's business, so its tests are those that cross over.
if(CMAKE_CROSSCOMPILING)
  return()
endif()

find_package(nlohmann_json REQUIRED)
find_package(rapidcheck REQUIRED)
inferlap_add_tests(collector LIBRARIES inferlap::decoder Threads::Threads)
inferlap_add_tests(model LIBRARIES inferlap::model nlohmann_json::nlohmann_json rapidcheck)
inferlap_add_tests(exporters LIBRARIES inferlap::exporters nlohmann_json::nlohmann_json)
inferlap_add_tests(writer LIBRARIES inferlap::writer inferlap::model Threads::Threads)
inferlap_add_tests(threads LIBRARIES inferlap::writer inferlap::model)
inferlap_add_tests(runtime-shim LIBRARIES inferlap::runtime inferlap::model rapidcheck)
inferlap_add_tests(release LIBRARIES inferlap::exporters inferlap::runtime)

if(INFERLAP_BUILD_CLI)
  # The program is tested from outside, with pytest. Each file is one CTest test.
  find_program(PYTEST NAMES pytest-3 pytest REQUIRED)
  function(inferlap_add_pytest name marks)
    add_test(NAME cli.${name} COMMAND ${PYTEST} -q -ra -m ${marks} ${ARGN})
    # One that ran nothing shows as skipped. COST starts these long tests before the short ones.
    set_tests_properties(cli.${name} PROPERTIES LABELS cli COST 100
      SKIP_REGULAR_EXPRESSION "\n[0-9]+ (skipped|deselected)(, [0-9]+ deselected)? in "
      ENVIRONMENT "INFERLAP_BUILD=${PROJECT_BINARY_DIR};PYTHONDONTWRITEBYTECODE=1")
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
