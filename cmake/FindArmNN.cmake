# Finds Arm NN as Debian packages it, with no CMake files of its own. Defines ArmNN::ArmNN.

find_path(ArmNN_INCLUDE_DIR armnn/ArmNN.hpp)
find_library(ArmNN_LIBRARY armnn)
mark_as_advanced(ArmNN_INCLUDE_DIR ArmNN_LIBRARY)

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(ArmNN REQUIRED_VARS ArmNN_LIBRARY ArmNN_INCLUDE_DIR)

if(ArmNN_FOUND AND NOT TARGET ArmNN::ArmNN)
  add_library(ArmNN::ArmNN UNKNOWN IMPORTED)
  set_target_properties(ArmNN::ArmNN PROPERTIES
    IMPORTED_LOCATION "${ArmNN_LIBRARY}"
    INTERFACE_INCLUDE_DIRECTORIES "${ArmNN_INCLUDE_DIR}"
    # 23.08 deprecates calls for which 20.08 has no other.
    INTERFACE_COMPILE_OPTIONS -Wno-deprecated-declarations)
endif()
