inferlap_add_library(model)
target_link_libraries(inferlap_model PUBLIC inferlap::decoder PRIVATE fmt::fmt Threads::Threads)
