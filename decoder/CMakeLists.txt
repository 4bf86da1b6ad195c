find_package(simdjson REQUIRED)
find_package(ZLIB REQUIRED)
find_package(Zstd REQUIRED)

inferlap_add_library(decoder)
target_link_libraries(inferlap_decoder PRIVATE
  fmt::fmt simdjson::simdjson ZLIB::ZLIB Zstd::Zstd Threads::Threads)
# simdjson's header is slow to compile, and only this file needs it.
set_source_files_properties(src/chrome/event_parser.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# The wire definitions alone, for code that writes captures and reads none.
add_library(inferlap_wire INTERFACE)
add_library(inferlap::wire ALIAS inferlap_wire)
set_target_properties(inferlap_wire PROPERTIES EXPORT_NAME wire)
target_include_directories(inferlap_wire INTERFACE
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
set_property(GLOBAL APPEND PROPERTY INFERLAP_LIBRARIES inferlap_wire)
