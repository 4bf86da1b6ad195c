# Gives inferlap::decoder, ::model, ::exporters, ::runtime and ::writer. They are static libraries,
# so what they link must be found too.
include(CMakeFindDependencyMacro)
find_dependency(Threads)
find_dependency(fmt)
find_dependency(simdjson)
find_dependency(SQLite3)
find_dependency(ZLIB)
list(PREPEND CMAKE_MODULE_PATH "${CMAKE_CURRENT_LIST_DIR}")
find_dependency(Zstd)
list(POP_FRONT CMAKE_MODULE_PATH)

include("${CMAKE_CURRENT_LIST_DIR}/inferlapTargets.cmake")
