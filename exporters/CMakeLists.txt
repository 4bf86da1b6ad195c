inferlap_add_library(exporters)
target_link_libraries(inferlap_exporters PUBLIC inferlap::model PRIVATE fmt::fmt)
