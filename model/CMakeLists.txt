find_package(SQLite3 REQUIRED)

inferlap_add_library(model)
target_link_libraries(inferlap_model
  PUBLIC inferlap::decoder PRIVATE fmt::fmt SQLite::SQLite3 Threads::Threads)

# These two are only headers, so nothing that links the model needs them.
find_package(Boost CONFIG REQUIRED)
find_package(nlohmann_json REQUIRED)
target_link_libraries(inferlap_model PRIVATE
  $<BUILD_INTERFACE:Boost::headers> $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
# It takes as long to compile as all the rest, and never changes.
set_source_files_properties(src/gate/student.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
