add_subdirectory(writer)

find_package(nlohmann_json REQUIRED)

inferlap_add_library(runtime)
target_link_libraries(inferlap_runtime
  PUBLIC inferlap::writer fmt::fmt
  PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json> Threads::Threads)
