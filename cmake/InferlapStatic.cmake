# Declares inferlap_static: the program's own objects, linked again so that it needs no library.
#
# Debian has no static fmt or simdjson, so they are compiled here. INFERLAP_STATIC_SOURCES holds
# fmt/ and simdjson/, the sources of the installed versions, and licences/, the notices of all that
# the program then contains. `./dev package` fills it.
set(third_party fmt/src/format.cc simdjson/src/simdjson.cpp)
list(TRANSFORM third_party PREPEND ${INFERLAP_STATIC_SOURCES}/)
add_library(inferlap_third_party STATIC ${third_party})
set_target_properties(inferlap_third_party PROPERTIES UNITY_BUILD OFF)
target_compile_features(inferlap_third_party PRIVATE cxx_std_20)
target_include_directories(inferlap_third_party SYSTEM PRIVATE
  ${INFERLAP_STATIC_SOURCES}/fmt/include ${INFERLAP_STATIC_SOURCES}/simdjson/include
  ${INFERLAP_STATIC_SOURCES}/simdjson/src)

add_executable(inferlap_static $<TARGET_OBJECTS:inferlap>)
add_dependencies(inferlap_static inferlap)
set_target_properties(inferlap_static PROPERTIES
  LINKER_LANGUAGE CXX OUTPUT_NAME inferlap RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/static)
# Our libraries are named by file, since their targets would bring the shared ones along.
set(archives exporters model decoder runtime writer)
list(TRANSFORM archives REPLACE ".+" "$<TARGET_FILE:inferlap_\\0>")
target_link_libraries(inferlap_static PRIVATE ${archives} inferlap_third_party sqlite3 zstd z)
# The linker warns that SQLite can call dlopen. That is for extensions, which inferlap never loads.
target_link_options(inferlap_static PRIVATE -static -pthread LINKER:--gc-sections)
