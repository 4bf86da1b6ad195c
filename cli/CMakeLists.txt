find_package(CLI11 REQUIRED)
find_package(spdlog REQUIRED)
find_package(ZLIB REQUIRED)

inferlap_find_sources(sources .)
add_executable(inferlap ${sources})
inferlap_set_flags(inferlap)
set_target_properties(inferlap PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
target_include_directories(inferlap PRIVATE .)
target_compile_definitions(inferlap PRIVATE INFERLAP_VERSION="${PROJECT_VERSION}" ZLIB_CONST)
target_link_libraries(inferlap PRIVATE
  inferlap::exporters inferlap::runtime
  CLI11::CLI11 fmt::fmt spdlog::spdlog_header_only Threads::Threads ZLIB::ZLIB)
