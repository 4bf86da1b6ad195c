inferlap_add_library(writer)
target_compile_definitions(inferlap_writer PRIVATE INFERLAP_VERSION="${PROJECT_VERSION}")
target_link_libraries(inferlap_writer PUBLIC inferlap::wire PRIVATE Threads::Threads)
