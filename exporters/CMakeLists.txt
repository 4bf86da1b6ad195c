find_package(Protozero REQUIRED)

inferlap_add_library(exporters)
target_link_libraries(inferlap_exporters PUBLIC inferlap::model PRIVATE fmt::fmt)
target_include_directories(inferlap_exporters SYSTEM PRIVATE "${Protozero_INCLUDE_DIR}")

file(GLOB_RECURSE page_sources CONFIGURE_DEPENDS page/*.html page/*.css page/*.js)
set(embed_page "${PROJECT_SOURCE_DIR}/cmake/EmbedPage.cmake")
set(page_template "${CMAKE_CURRENT_BINARY_DIR}/page_template.cpp")
add_custom_command(OUTPUT "${page_template}"
  COMMAND "${CMAKE_COMMAND}" "-DSOURCE=${CMAKE_CURRENT_SOURCE_DIR}/page"
          "-DOUTPUT=${page_template}" -P "${embed_page}"
  DEPENDS ${page_sources} "${embed_page}"
  COMMENT "Embedding the page"
  VERBATIM)
# Without a target of its own it would wait for the model to be built, and so would all that follows.
add_custom_target(inferlap_page DEPENDS "${page_template}")
add_dependencies(inferlap_exporters inferlap_page)
target_sources(inferlap_exporters PRIVATE "${page_template}")
set_source_files_properties("${page_template}" PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
