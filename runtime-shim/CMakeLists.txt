add_subdirectory(writer)

find_package(nlohmann_json REQUIRED)

inferlap_add_library(runtime)
target_link_libraries(inferlap_runtime
  PUBLIC inferlap::writer fmt::fmt
  PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json> Threads::Threads)
# GCC vectorises the workloads' loops only from -O3 on.
target_compile_options(inferlap_runtime PRIVATE $<$<CONFIG:Release>:-O3>)
