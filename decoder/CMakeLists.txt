find_package(simdjson REQUIRED)
find_package(ZLIB REQUIRED)
find_package(Zstd REQUIRED)

inferlap_add_library(decoder)
target_link_libraries(inferlap_decoder PRIVATE
  fmt::fmt simdjson::simdjson ZLIB::ZLIB Zstd::Zstd Threads::Threads)

# These are only headers, so nothing that links the decoder needs them.
find_package(FlatBuffers CONFIG REQUIRED NAMES FlatBuffers flatbuffers)
find_package(nlohmann_json REQUIRED)
find_package(Protozero REQUIRED)
target_link_libraries(inferlap_decoder PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
target_include_directories(inferlap_decoder SYSTEM PRIVATE "${Protozero_INCLUDE_DIR}"
  $<TARGET_PROPERTY:flatbuffers::flatbuffers,INTERFACE_INCLUDE_DIRECTORIES>)

# The wire definitions alone, for code that writes captures and reads none.
add_library(inferlap_wire INTERFACE)
add_library(inferlap::wire ALIAS inferlap_wire)
set_target_properties(inferlap_wire PROPERTIES EXPORT_NAME wire)
target_include_directories(inferlap_wire INTERFACE
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
set_property(GLOBAL APPEND PROPERTY INFERLAP_LIBRARIES inferlap_wire)
