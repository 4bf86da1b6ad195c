# What `cmake --install` and CPack ship: the program with its manual, and the libraries' package.
include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/inferlap)
get_property(libraries GLOBAL PROPERTY INFERLAP_LIBRARIES)
get_property(header_folders GLOBAL PROPERTY INFERLAP_HEADER_FOLDERS)
install(TARGETS ${libraries} EXPORT inferlapTargets)
install(DIRECTORY ${header_folders} TYPE INCLUDE PATTERN internal EXCLUDE)
install(EXPORT inferlapTargets NAMESPACE inferlap:: DESTINATION ${package_folder})
write_basic_package_version_file(inferlapConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/inferlapConfig.cmake cmake/FindZstd.cmake
  ${PROJECT_BINARY_DIR}/inferlapConfigVersion.cmake DESTINATION ${package_folder})

install(FILES README.md LICENSE TYPE DOC)
install(DIRECTORY docs TYPE DOC PATTERN schemas EXCLUDE)
install(DIRECTORY docs/schemas DESTINATION ${CMAKE_INSTALL_DATADIR}/inferlap)

if(INFERLAP_STATIC_SOURCES)
  include(InferlapStatic)
  install(TARGETS inferlap_static)
  install(DIRECTORY ${INFERLAP_STATIC_SOURCES}/licences TYPE DOC)
elseif(INFERLAP_BUILD_CLI)
  install(TARGETS inferlap)
endif()

# The program writes its own man page and completions, so they cannot fall behind its options.
add_custom_target(inferlap_manuals ALL)
if(INFERLAP_BUILD_CLI AND (NOT CMAKE_CROSSCOMPILING OR CMAKE_CROSSCOMPILING_EMULATOR))
  function(inferlap_install_manual kind path)
    cmake_path(GET path FILENAME name)
    cmake_path(GET path PARENT_PATH folder)
    set(file ${PROJECT_BINARY_DIR}/manual/${name})
    add_custom_command(OUTPUT ${file} DEPENDS inferlap
      COMMAND ${CMAKE_COMMAND} -E make_directory ${PROJECT_BINARY_DIR}/manual
      COMMAND inferlap manual ${kind} -o ${file})
    add_custom_target(inferlap_manual_${kind} DEPENDS ${file})
    add_dependencies(inferlap_manuals inferlap_manual_${kind})
    install(FILES ${file} DESTINATION ${folder})
  endfunction()
  inferlap_install_manual(man ${CMAKE_INSTALL_MANDIR}/man1/inferlap.1)
  inferlap_install_manual(bash ${CMAKE_INSTALL_DATADIR}/bash-completion/completions/inferlap)
  inferlap_install_manual(zsh ${CMAKE_INSTALL_DATADIR}/zsh/site-functions/_inferlap)
  # Under /usr, Debian's zsh searches this folder instead.
  install(FILES ${PROJECT_BINARY_DIR}/manual/_inferlap
    DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions)
  inferlap_install_manual(fish ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d/inferlap.fish)
endif()

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The inferlap authors")
set(CPACK_PACKAGE_FILE_NAME inferlap-${PROJECT_VERSION}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS
  "libfmt-dev, libsimdjson-dev, libsqlite3-dev, libzstd-dev, zlib1g-dev")
if(INFERLAP_STATIC_SOURCES)
  find_package(Python3 REQUIRED)
  list(APPEND CPACK_GENERATOR External)
  set(CPACK_EXTERNAL_ENABLE_STAGING ON)
  set(CPACK_EXTERNAL_PACKAGE_SCRIPT ${PROJECT_SOURCE_DIR}/cmake/PackWheel.cmake)
  set(CPACK_INFERLAP_PROCESSOR ${CMAKE_SYSTEM_PROCESSOR})
  set(CPACK_INFERLAP_PYTHON ${Python3_EXECUTABLE})
else()
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
endif()
include(CPack)
