# Finds protozero, which is headers alone and ships no CMake package. Sets Protozero_INCLUDE_DIR.
find_path(Protozero_INCLUDE_DIR protozero/pbf_writer.hpp)
include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(Protozero REQUIRED_VARS Protozero_INCLUDE_DIR)
