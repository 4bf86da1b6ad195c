# How every target of ours is declared. All flags are private, so none reaches a consumer.

function(inferlap_set_flags target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF UNITY_BUILD_BATCH_SIZE 0)
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion
    -Wno-missing-field-initializers
    # GCC 12 warns falsely about its own std::string.
    $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>
    # It takes the sources of a unity build for headers.
    $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>
    $<$<BOOL:${INFERLAP_WERROR}>:-Werror>)
endfunction()

# Sets `variable` to every C++ source below the folders that follow.
function(inferlap_find_sources variable)
  list(TRANSFORM ARGN APPEND "/*.cpp" OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
  set(${variable} ${sources} PARENT_SCOPE)
endfunction()

# Declares inferlap::<name> from this folder: include/ is its public face and src/ its inside.
# A library sees another's headers only by linking it, which enforces the arrows between folders.
function(inferlap_add_library name)
  inferlap_find_sources(sources src)
  add_library(inferlap_${name} STATIC ${sources})
  add_library(inferlap::${name} ALIAS inferlap_${name})
  inferlap_set_flags(inferlap_${name})
  set_target_properties(inferlap_${name} PROPERTIES
    EXPORT_NAME ${name} POSITION_INDEPENDENT_CODE ON VISIBILITY_INLINES_HIDDEN ON)
  target_compile_options(inferlap_${name} PRIVATE -fno-semantic-interposition)
  target_include_directories(inferlap_${name}
    PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
           $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
    PRIVATE src)
  set_property(GLOBAL APPEND PROPERTY INFERLAP_LIBRARIES inferlap_${name})
  set_property(GLOBAL APPEND PROPERTY INFERLAP_HEADER_FOLDERS ${CMAKE_CURRENT_SOURCE_DIR}/include/)
endfunction()
